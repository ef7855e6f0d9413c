// Writes src/generated/ from the sources that it must agree with: cantrip.h, openrpc.json and the shipped packs.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { protocolTypes } from "./protocol.js";

const top = new URL("../../../", import.meta.url);
const generated = new URL("../src/generated/", import.meta.url);
const read = (path) => readFileSync(new URL(path, top), "utf8");
const write = (name, lines) => writeFileSync(new URL(name, generated), [...lines, ""].join("\n"));

function wasmType(declaration) {
  return declaration.includes("*") ? "number" : /int64_t/.test(declaration) ? "bigint" : "number";
}

function libraryTypes(header) {
  const functions = [...header.matchAll(/^CANTRIP_API ([^(;]*?)(cantrip_\w+)\(([^)]*)\);/gm)].map((parts) => {
    const [, result, name, list] = parts;
    const parameters = list === "void" ? [] : list.split(",").map((each, i) => `p${i}: ${wasmType(each)}`);
    return `  ${name}(${parameters.join(", ")}): ${result === "void " ? "void" : wasmType(result)};`;
  });
  const table = (name, members) => {
    const lines = members.map(([, member, value]) => `${value}: "${member.toLowerCase()}"`);
    return `export const ${name} = { ${lines.join(", ")} } as const;`;
  };
  const enums = [...header.matchAll(/typedef enum cantrip_(phase|ending|type|step) \{([^;]*)\} cantrip_/g)];
  return [
    "export interface Functions {",
    ...functions,
    "}",
    table("STATUSES", [...header.matchAll(/X\(CANTRIP_(\w+), (\d+)/g)]),
    ...enums.map(([, name, body]) =>
      table(`${name.toUpperCase()}S`, [...body.matchAll(/CANTRIP_(?:BY_|TYPE_|STEP_)?(\w+) = (\d+)/g)]),
    ),
  ];
}

/** Each pack's rules and its tests are modules of their own, so that a browser fetches only what it asks for. */
function writePacks(paths) {
  const isTest = (path) => /\/tests[/.]/.test(path);
  const names = [...new Set(paths.map((path) => path.split("/")[0]))];
  for (const name of names) {
    for (const part of ["rules", "tests"]) {
      const own = paths.filter((path) => path.startsWith(`${name}/`) && isTest(path) === (part === "tests"));
      const files = Object.fromEntries(own.map((path) => [path, read(`rules/${path}`)]));
      write(`${name}.${part}.ts`, [`export const files: Record<string, string> = ${JSON.stringify(files)};`]);
    }
  }
  const loaders = (name) => `{ rules: () => import("./${name}.rules.js"), tests: () => import("./${name}.tests.js") }`;
  write("packs.ts", ["export const SHIPPED = {", ...names.map((name) => `  ${name}: ${loaders(name)},`), "};"]);
}

rmSync(generated, { recursive: true, force: true });
mkdirSync(generated);
write("library.ts", libraryTypes(read("include/cantrip.h").replace(/\/\*.*?\*\//gs, "")));
write("protocol.ts", protocolTypes(JSON.parse(read("doc/openrpc.json"))));
writePacks(read("rules/packs.am").match(/(?<=rules\/)\S+\.rules/g));
