// Turns the server's OpenRPC description into TypeScript.

const KEYWORDS = ["$ref", "oneOf", "enum", "type", "items", "properties", "required"];
const WITHOUT_EFFECT = ["minimum", "maximum", "minLength", "maxLength", "description"];

const lastPart = (reference) => reference.split("/").pop();
const typeName = (name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

function members(list) {
  const lines = list.map(({ name, type, required, summary }) => {
    return `${summary ? `\n/** ${summary} */\n` : ""}${name}${required ? "" : "?"}: ${type};`;
  });
  return list.length ? `{ ${lines.join(" ")} }` : "Record<string, never>";
}

/** A keyword that this does not know is an error, since the types would no longer say what the description does. */
function typeOf(schema) {
  const unknown = Object.keys(schema).find((key) => !KEYWORDS.includes(key) && !WITHOUT_EFFECT.includes(key));
  if (unknown) {
    throw new Error(`openrpc.json has the keyword '${unknown}', which tools/protocol.js cannot translate`);
  }
  if (schema.$ref) {
    return typeName(lastPart(schema.$ref));
  }
  if (schema.oneOf || schema.enum) {
    return (schema.oneOf?.map(typeOf) ?? schema.enum.map((value) => JSON.stringify(value))).join(" | ");
  }
  if (Array.isArray(schema.type)) {
    return schema.type.map((type) => typeOf({ ...schema, type })).join(" | ");
  }
  if (schema.type === "array") {
    return `Array<${typeOf(schema.items ?? {})}>`;
  }
  if (schema.type === "object" && schema.properties) {
    const member = ([name, each]) => ({ name, type: typeOf(each), required: schema.required?.includes(name) });
    return members(Object.entries(schema.properties).map(member));
  }
  return { object: "JsonObject", integer: "number" }[schema.type] ?? schema.type ?? "Json";
}

export function protocolTypes({ methods, components, "x-notifications": notifications }) {
  const parametersOf = (method) =>
    method.params.map((each) => (each.$ref ? components.contentDescriptors[lastPart(each.$ref)] : each));
  const parameter = (each) => ({ ...each, type: typeOf(each.schema) + (each.required ? "" : " | null") });
  const forHosts = methods.filter((method) => parametersOf(method).some(({ name }) => name === "host_key"));
  const codes = Object.entries(components.errors).map(([name, { code }]) => `${name.toUpperCase()}: ${code}`);
  return [
    'import type { Json, JsonObject } from "../json.js";',
    ...Object.entries(components.schemas).map(([name, schema]) => `export type ${typeName(name)} = ${typeOf(schema)};`),
    "export interface Methods {",
    ...methods.map((method) => {
      const params = members(parametersOf(method).map(parameter));
      const result = typeOf(method.result.schema);
      return `/** ${method.summary} */\n"${method.name}": { params: ${params}; result: ${result} };`;
    }),
    "}",
    "export interface Notifications {",
    ...Object.entries(notifications).map(([name, schema]) => `"${name}": ${typeOf(schema)};`),
    "}",
    `export const ErrorCode = { ${codes.join(", ")} } as const;`,
    `export const TAKE_HOST_KEY: readonly string[] = ${JSON.stringify(forHosts.map(({ name }) => name))};`,
  ];
}
