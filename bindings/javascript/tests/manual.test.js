// The manual's examples run and have the right types, and the package's types are those of the server's protocol.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "cantrip/client";
import { cantrip, example, run, serve, tools, top } from "./support.js";

const { protocolTypes } = await import(top("bindings/javascript/tools/protocol.js"));

test("the example of play", () => {
  writeFileSync("play.js", example("js play"));
  assert.match(run("node", "play.js"), /stamina[^]*winners: \[/);
});

test("the example of the client", async (t) => {
  writeFileSync("online.js", example("js online"));
  assert.match(run("node", "online.js", (await serve(t)).url), /winners: \[/);
});

test("the package has the program's version", () => {
  const { version } = JSON.parse(readFileSync("node_modules/cantrip/package.json", "utf8"));
  assert.ok(cantrip("--version").split(/\s/).includes(version));
});

test("the types are what the running server describes, and serve a strict project", async (t) => {
  const client = new Client((await serve(t)).url);
  t.after(() => client.close());
  const described = protocolTypes(await client.call("rpc.discover")).join("\n");
  writeFileSync("described.ts", described.replace("../json.js", "cantrip/client"));
  writeFileSync("typed_play.ts", example("js play"));
  writeFileSync("typed_online.ts", `declare const process: { argv: string[] };\n${example("js online")}`);
  const typescript = tools("typescript");
  const files = ["typed.ts", "typed_play.ts", "typed_online.ts"];
  const typeRoots = [top("bindings/javascript/node_modules/@types")];
  const forNode = { module: "nodenext", lib: ["es2022"], types: ["node"], typeRoots };
  for (const resolution of [forNode, { module: "esnext", moduleResolution: "bundler" }]) {
    const settings = { strict: true, target: "es2022", types: [], skipDefaultLibCheck: true, ...resolution };
    const { options } = typescript.convertCompilerOptionsFromJson(settings, ".");
    const problems = typescript.getPreEmitDiagnostics(typescript.createProgram(files, options));
    assert.equal(typescript.formatDiagnostics(problems, typescript.createCompilerHost(options)), "");
  }
});
