// The package and the program load the same files, and play and replay the same games.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "cantrip";
import { playToEnd } from "./portable.js";
import { cantrip, folderWith, top } from "./support.js";

const { HOST, load, Replay } = library;

function record(pack, ...flags) {
  const folder = folderWith();
  cantrip("simulate", pack, "--games", "1", "--seed", "5", "--engine", "vm", "--record", folder, ...flags);
  return readFileSync(join(folder, readdirSync(folder)[0]), "utf8");
}

/** Makes a journal's commands again under another pack. Its journal must be the same, byte for byte. */
function assertSameJournal(pack, journal) {
  const match = pack.start({ seed: BigInt(/^seed (\d+)/m.exec(journal)[1]) });
  for (const [, command] of journal.matchAll(/^((?:p\d+|host) .*) ; \w+ \w{16}$/gm)) {
    match.apply(HOST, command);
  }
  assert.equal(match.journal(), journal);
}

test("the shipped packs are the program's", () => {
  assert.deepEqual([...library.SHIPPED_PACKS].sort(), ["arena", "duel", "innovation", "tower"]);
});

for (const name of library.SHIPPED_PACKS) {
  test(`${name}: the program's journal replays here, with the same checksums and files`, async () => {
    const journal = record(name);
    const replay = await Replay.open(journal);
    const commands = [...replay].map(({ command }) => command);
    assert.equal(commands.length, journal.match(/^[^|].* ; \w+ \w{16}$/gm).length);
    assert.equal(replay.match.journal(), journal);
    assertSameJournal(await load(name), journal);
  });

  test(`${name}: a game is played to its end, and the program replays it`, async () => {
    const match = playToEnd(library, (await load(name)).start({ seed: 3 }));
    assert.equal(match.ending, "rules");
    const path = join(folderWith({ "game.journal": match.journal() }), "game.journal");
    assert.match(cantrip("replay", path, "--type", "ended"), /ended/);
  });
}

test("a shipped mod", async () => {
  assertSameJournal(await load("duel", { mods: ["forced"] }), record("duel", "--with", "forced"));
});

test("a folder is read in the program's order, with mods by name and by path", async () => {
  const starter = (name) => readFileSync(top(`examples/starter/${name}`));
  const root = folderWith({
    "mine/game.rules": starter("game.rules"),
    "mine/tests.rules": starter("tests.rules"),
    "mine/a/cards.rules": starter("cards.rules"),
    "mine/a-b.rules": "card dash {}",
    "mine/Z.rules": "card capital {}",
    "mine/\u{1f415}.rules": "card astral {}",
    "mine/\uff5e.rules": "card wide {}",
    "mine/a/mods/kept.rules": "card kept {}",
    "mine/.hidden.rules": "?",
    "mine/#backup.rules": "?",
    "mine/mods/unused.rules": "?",
    "mine/mods/file.rules": "card from_file {}",
    "mine/mods/folder/more.rules": "card from_folder {}",
    "other/mine/Z.rules": "card twin {}",
  });
  symlinkSync(join(root, "mine"), join(root, "mine/a/loop"));
  const mods = ["file", "folder", join(root, "other/mine")];
  const journal = record(join(root, "mine"), ...mods.flatMap((mod) => ["--with", mod]));
  assert.match(journal, /^file mine\/Z.rules \(2\)$/m);
  assertSameJournal(await load(join(root, "mine/"), { mods }), journal);
});

test("a journal that names its rules by hash needs them", async () => {
  const journal = record("duel", "--hash-rules");
  await assert.rejects(Replay.open(journal), { status: "invalid" });
  const replay = await Replay.open(journal, { rules: await load("duel") });
  assert.equal(replay.finish().journal(), record("duel"));
});

test("a shipped pack's scenario tests are the program's, and pass", async () => {
  const pack = await load("duel", { mods: ["forced"], tests: true });
  assert.match(cantrip("test", "duel", "--with", "forced"), new RegExp(`^${pack.tests.length} passed`, "m"));
  pack.tests.forEach((name) => pack.test(name));
  const without = await load("duel");
  assert.throws(() => without.tests, /tests: true/);
});
