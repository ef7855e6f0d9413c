// Runs the grammar with VS Code's own engine, and compares its colours with the real lexer's tokens.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { before, test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const { EXTENSION, TOKENS } = process.env;
const ROOT = path.join(__dirname, "../..");
const KEYWORD = /^(keyword\.(control|other|operator\.word)|storage|constant\.language)/;

// Each line, with the pieces of it that have a scope. All else must be plain.
const SAMPLES = [
  [
    'card épée : dud { name "Épée {{1}}" }',
    [
      ["card", "storage.type"],
      ["épée", "entity.name.type"],
      ['"Épée ', "string"],
      ["{{", "constant.character"],
      ["1", "string"],
      ["}}", "constant.character"],
      ['"', "string"],
    ],
  ],
  [
    "  field order: int = 1.5s seen by all @meter(20) // if",
    [
      ["field", "storage.type"],
      ["order", "variable.other"],
      ["int", "support.type"],
      ["=", "keyword.operator"],
      ["1.5s", "constant.numeric"],
      ["seen", "keyword.other"],
      ["by", "keyword.other"],
      ["all", "keyword.operator"],
      ["@meter", "entity.other"],
      ["20", "constant.numeric"],
      ["// if", "comment"],
    ],
  ],
  [
    "  if event.card.zone is hand and iffy2 != spark#2",
    [
      ["if", "keyword.control"],
      ["event", "variable.language"],
      ["is", "keyword.operator"],
      ["and", "keyword.operator"],
      ["!=", "keyword.operator"],
    ],
  ],
  [
    '  veto #hot "{event.card} \\" // \\n\\t',
    [
      ["veto", "keyword.control"],
      ["#hot", "constant.other"],
      ['"', "string"],
      ["{event.card}", "variable.other"],
      [" ", "string"],
      ['\\"', "constant.character"],
      [" // ", "string"],
      ["\\n", "constant.character"],
      ["\\t", "invalid"],
    ],
  ],
  [
    'position "x" { position 1 }',
    [
      ["position", "storage.type"],
      ['"x"', "string"],
      ["1", "constant.numeric"],
    ],
  ],
  [
    "migration to 2 { add card jab * 3",
    [
      ["migration", "storage.type"],
      ["to", "keyword.other"],
      ["2", "constant.numeric"],
      ["add", "storage.modifier"],
      ["*", "keyword.operator"],
      ["3", "constant.numeric"],
    ],
  ],
  [
    "event scorched(target: player) from host",
    [
      ["event", "storage.type"],
      ["scorched", "entity.name.function"],
      ["from", "keyword.other"],
      ["host", "keyword.other"],
    ],
  ],
  [
    "on setup { for i in 1..self.size { cancel_burn; draw(p, i) } }",
    [
      ["on", "keyword.control"],
      ["for", "keyword.control"],
      ["in", "keyword.operator"],
      ["1", "constant.numeric"],
      ["..", "keyword.operator"],
      ["self", "variable.language"],
      ["cancel_burn", "keyword.control"],
      ["draw", "entity.name.function"],
    ],
  ],
];

let grammar;

before(async () => {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const [{ scopeName, path: file }] = require(path.join(EXTENSION, "package.json")).contributes.grammars;
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require(path.join(EXTENSION, file)),
  });
  grammar = await registry.loadGrammar(scopeName);
});

/** Cuts the text into pieces, each with its scopes below the grammar's own, and its place in bytes. */
function colour(text) {
  const pieces = [];
  let state = textmate.INITIAL;
  let offset = 0;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of tokens) {
      const piece = line.slice(startIndex, endIndex);
      pieces.push({ text: piece, scopes: scopes.slice(1), offset });
      offset += Buffer.byteLength(piece);
    }
    state = ruleStack;
    offset++;
  }
  return pieces;
}

function lex(text) {
  const lines = execFileSync(TOKENS, { input: text, encoding: "utf8", maxBuffer: Infinity }).split("\n").slice(0, -1);
  return lines.map((line) => line.split(" ")).map(([kind, at, size]) => ({ kind, start: +at, end: +at + +size }));
}

/** Returns how many pieces it has compared. */
function compare(name, text) {
  const bytes = Buffer.from(text);
  const tokenAt = new Array(bytes.length);
  const tokens = lex(text);
  tokens.forEach((token) => tokenAt.fill(token, token.start, token.end));
  const pieces = colour(text).filter((piece) => piece.text.trim());
  for (const { text: piece, scopes, offset } of pieces) {
    const scope = scopes[0] ?? "";
    const end = offset + Buffer.byteLength(piece);
    const fail = (why) => assert.fail(`${name}, byte ${offset}: '${piece}' is '${scope}', but ${why}`);
    for (let at = offset; at < end; at++) {
      const kind = tokenAt[at]?.kind ?? (bytes[at] <= 32 ? "space" : "comment");
      const wanted = {
        comment: /^comment/,
        string: /^string/,
        number: /^constant\.numeric/,
        label: /^constant\.other/,
      };
      for (const [each, pattern] of Object.entries(wanted)) {
        if (kind !== "space" && (kind === each) !== pattern.test(scope)) {
          fail(`the lexer has a ${kind}`);
        }
      }
      const isMember =
        tokenAt[tokenAt[at]?.start - 1] &&
        /[^.]\.$|@$/.test(bytes.toString("latin1", tokenAt[at].start - 2, tokenAt[at].start));
      if (kind === "reserved" && !isMember && !KEYWORD.test(scope)) {
        fail("the word is reserved");
      }
    }
    if (KEYWORD.test(scope) && (tokenAt[offset].start !== offset || tokenAt[offset].end !== end)) {
      fail("it is not one whole word");
    }
  }
  return pieces.length;
}

test("the shipped packs, standard modules and examples are coloured as the lexer reads them", () => {
  for (const folder of ["rules", "examples"].map((name) => path.join(ROOT, name))) {
    const names = fs.readdirSync(folder, { recursive: true }).filter((name) => /\.(rules|position)$/.test(name));
    const counts = names.map((name) => compare(name, fs.readFileSync(path.join(folder, name), "utf8")));
    assert.ok(counts.length > 0 && !counts.includes(0));
  }
});

test("so are awkward lines", () => {
  const lines = [
    'name "a // b \\" c \\\\" // d " e',
    'if a{"if"}else{ifé éif if_ if2 a.if 1..2 1.5s #if a#2}//if',
    "let e\u0301if = if\u0301 + 火if + if火 + 🔥if + if🔥 + 🔥2 + a🔥#2",
    'x = a / b // "',
  ];
  compare("awkward", lines.join("\n"));
});

test("sample lines have the right scopes", () => {
  for (const [line, expected] of SAMPLES) {
    const found = [];
    for (const { text, scopes } of colour(line).filter((piece) => piece.scopes.length)) {
      const last = found.at(-1);
      if (last?.[1] === scopes.at(-1) && last[1].startsWith("string")) {
        last[0] += text;
      } else {
        found.push([text, scopes.at(-1)]);
      }
    }
    assert.deepEqual(
      found.map(([text, scope], i) => [text, scope.slice(0, expected[i]?.[1].length)]),
      expected,
    );
  }
});
