// Starts the packed extension, with its own language client, against the real program. VS Code itself is a stand-in.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const editor = require("./editor.js");

const { CANTRIP, EXTENSION } = process.env;
const manifest = require(path.join(EXTENSION, "package.json"));
const extension = require(path.join(EXTENSION, manifest.main));

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cantrip café "));
const file = path.join(folder, "game.rules");
fs.writeFileSync(file, "pack game { players 2 }\n");
const document = editor.open(
  file,
  "pack game { players 2 }\nquery total(): int = 1\nquery twice(): int = totl() * 2\n",
);

after(async () => {
  await extension.deactivate();
  fs.rmSync(folder, { recursive: true });
});

async function outcomeOf(event, act) {
  const coming = once(editor.news, event, { signal: AbortSignal.timeout(120_000) });
  await act();
  return coming;
}

async function expectServer(act) {
  const [where, [error, ...others]] = await outcomeOf("diagnostics", act);
  assert.deepEqual([where, error.range.start, others], [file, { line: 2, character: 21 }, []]);
  assert.match(error.message, /did you mean 'total'/);
}

test("it has the program's version, and a workspace cannot choose the program", () => {
  assert.equal(`cantrip ${manifest.version}\n`, execFileSync(CANTRIP, ["--version"], { encoding: "utf8" }));
  assert.equal(manifest.contributes.configuration.properties["cantrip.path"].scope, "machine");
});

test("with no program on the PATH, it says so", async () => {
  process.env.PATH = folder;
  const [message] = await outcomeOf("error message", () => extension.activate({ subscriptions: [] }));
  assert.match(message, /^The program 'cantrip' is not on the PATH\. .* set cantrip\.path /);
});

test("it says what is wrong with a path", async () => {
  const old = path.join(folder, "old");
  fs.writeFileSync(old, "#!/bin/sh\nexit 2\n", { mode: 0o755 });
  for (const [program, pattern] of [
    [path.join(folder, "missing"), /^There is no program at '.*missing'/],
    [file, /cannot be run \(EACCES\)/],
    [old, /has no language server/],
    ["./cantrip", /is a relative path/],
  ]) {
    const [message] = await outcomeOf("error message", () => editor.set("cantrip.path", program));
    assert.match(message, pattern);
  }
});

test("once the path is set, an unsaved error is shown", async () => {
  process.env.HOME = folder;
  fs.symlinkSync(CANTRIP, path.join(folder, "cantrip"));
  await expectServer(() => editor.set("cantrip.path", "~/cantrip"));
});

test("it finds the program on the PATH, restarts it, and passes on a request", async () => {
  editor.settings = {};
  await expectServer(editor.commands.get("cantrip.restart"));
  assert.deepEqual([...editor.commands.keys()], ["cantrip.restart", "cantrip.runTests"]);
  const position = { line: 1, character: 7 };
  const token = { isCancellationRequested: false, onCancellationRequested: () => ({ dispose() {} }) };
  const found = await editor.providers.registerReferenceProvider.provideReferences(
    document,
    position,
    { includeDeclaration: true },
    token,
  );
  assert.equal(found.length, 1);
});
