// Each feature of a pack, a match and a view, and their errors.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Bot, CantripError, GAME, HOST, load, LoadError, Replay, SPECTATOR } from "cantrip";
import { folderWith, SOLO } from "./support.js";

const toy = await load("./toy.rules");
const duel = await load("duel");
const gold = (match) => match.evaluate("p1.gold");
const rules = (text) => load([{ name: "mine.rules", text }]);

test("a load error has its file, line and column", async () => {
  const error = await rules("use piles\ncard bad { nonsense 3 }\n").catch((thrown) => thrown);
  assert.ok(error instanceof LoadError && error instanceof CantripError);
  assert.deepEqual(
    [error.status, error.errors[0].file, error.errors[0].line, error.errors[0].column],
    ["invalid", "mine.rules", 2, 12],
  );
  assert.match(error.message, /mine.rules:2:12.*nonsense/);
  await assert.rejects(rules("card a {}\0"), LoadError);
  await assert.rejects(load("dual"), /no pack.*'dual'.*duel/);
  await assert.rejects(load("constructor"), { status: "invalid" });
  await assert.rejects(load("duel", { mods: ["farced"] }), /no mod.*'farced'/);
  await assert.rejects(load("duel", { mod: ["forced"] }), /no setting 'mod'/);
  await assert.rejects(load(folderWith()), /holds no .rules files/);
  await assert.rejects(load(folderWith({ "a.RULES": "" })), /Letter case/);
  await assert.rejects(load([]), TypeError);
});

test("settings", () => {
  const match = toy.start({ players: 3, options: { bonus: 5, lucky: "blue", loud: true } });
  assert.deepEqual(match.evaluate("[count(players), p3.gold]"), [3, 5]);
  assert.deepEqual([match.evaluate("game.lucky"), match.evaluate("game.loud")], ["blue", true]);
  assert.equal(toy.start({ position: match.position() }).checksum, match.checksum);
  assert.throws(() => toy.start({ players: 4 }), /2 to 3 players/);
  assert.throws(() => toy.start({ options: { bogus: 1 } }), /bogus/);
  assert.throws(() => toy.start({ sead: 1 }), /no setting 'sead'/);
  assert.throws(() => toy.start({ journal: false }).journal(), /no journal/);
  assert.match(toy.start({ journal: "hashed" }).journal(), /^sha256 /m);
  assert.equal(toy.create().phase, "new");
});

test("the seed is random unless it is given", () => {
  assert.notEqual(duel.start().checksum, duel.start().checksum);
  assert.equal(duel.start({ seed: 0 }).checksum, duel.start({ seed: 0n }).checksum);
  assert.match(duel.start({ seed: 2n ** 64n - 1n }).journal(), /^seed 18446744073709551615$/m);
});

test("64-bit integers are exact", () => {
  for (const bonus of [2n ** 63n - 1n, -(2n ** 53n) - 1n]) {
    const match = toy.start({ options: { bonus } });
    const field = match.view(1).player(1).get("gold");
    assert.deepEqual([gold(match), field.bigint, field.copy()], [bonus, bonus, bonus]);
    assert.throws(() => field.integer, RangeError);
  }
  assert.equal(gold(toy.start({ options: { bonus: Number.MAX_SAFE_INTEGER } })), Number.MAX_SAFE_INTEGER);
});

test("an argument is never wrapped, rounded or cut short", () => {
  const match = toy.start();
  for (const seed of [-1, 0.5, 2 ** 53, 2n ** 64n, NaN]) {
    assert.throws(() => toy.start({ seed }), RangeError);
  }
  for (const viewer of [2 ** 32 + 1, 1.5, NaN]) {
    assert.throws(() => match.apply(viewer, "earn"), RangeError);
  }
  // Each of these would become 0, which is the host.
  for (const viewer of [undefined, null, "", false]) {
    assert.throws(() => match.view(viewer), TypeError);
    assert.throws(() => match.moves(viewer), TypeError);
  }
  assert.throws(() => match.apply(1, "earn\0ing"), /NUL/);
  assert.throws(() => match.apply(1, null), TypeError);
  assert.throws(() => match.view(9), { status: "misuse" });
  assert.throws(() => match.choose(99), CantripError);
  assert.throws(() => toy.start({ options: { bonus: 2n ** 63n } }), RangeError);
  assert.equal(gold(match), 0);
});

test("moves and their outcomes", () => {
  const match = toy.start();
  const earn = match.moves(1).find(({ text }) => text === "earn");
  assert.equal(earn.seat, 1);
  assert.deepEqual(match.choose(earn.index), { cancelled: false });
  match.apply(1, earn);
  match.apply(HOST, "p1 earn");
  assert.equal(match.countMoves(HOST), 2 * match.moves(2).length);
  const { cancelled, reason } = match.apply(1, "steal");
  assert.ok(cancelled && reason.includes("No stealing."));
  assert.throws(() => match.apply(HOST, "p1 divide"), { status: "fault", message: /zero/ });
  assert.throws(() => match.apply(1, "fly"), { name: "CantripError", status: "refused" });
  assert.deepEqual([gold(match), match.over, match.ending], [3, false, null]);
  match.apply(2, "resign");
  assert.deepEqual([match.phase, match.ending, match.winners, match.resigned], ["over", "resignation", [1], [2]]);
});

test("a move that is out of date is never played", () => {
  const match = toy.start();
  match.keepHistory(8);
  const earning = () => match.moves(1).find(({ text }) => text === "earn");
  const changes = [
    () => match.suggest(2, "random"),
    () => match.moves(2),
    () => match.countMoves(HOST),
    () => match.search(2),
    () => match.apply(2, "earn"),
    () => match.undo(HOST),
  ];
  for (const change of changes) {
    const earn = earning();
    change();
    assert.throws(() => match.choose(earn), { status: "misuse", message: /'earn' is out of date/ });
    assert.throws(() => match.aim(earn, 0, 0), /out of date/);
  }
  const earn = earning();
  assert.throws(() => match.clone().choose(earn), /another match/);
  assert.throws(() => match.choose("earn"), TypeError);
  match.view(2).update();
  match.canUndo(2);
  match.choose(earn);
  assert.throws(() => match.choose(earn), /out of date/);
  assert.deepEqual(match.evaluate("[p1.gold, p2.gold]"), [1, 0]);

  const search = match.search(2, { playouts: 200, seed: 1 });
  search.run();
  match.choose(search.best);
  assert.deepEqual(match.winners, [2]);
});

test("a message says what to do in JavaScript", () => {
  const match = toy.start({ journal: false });
  assert.throws(() => match.view(1).step(), /call view\.follow\(\) first/);
  assert.throws(() => match.save(), /\{journal: true\}, or use match\.saveImage\(\)/);
  assert.throws(() => toy.restore(match.saveImage()), /\{trusted: true\}/);
  for (const call of [() => match.apply(match.moves(1)[0]), () => match.moves(), () => match.undo()]) {
    assert.throws(call, { name: "TypeError", message: /first argument must be a viewer/ });
  }
});

test("ticks, and a move that takes a point", async () => {
  const match = (await load("arena")).start({ seed: 1 });
  assert.deepEqual([match.advance(120), match.clock], [120, 120]);
  const deploy = match.moves(1).find(({ text }) => text.startsWith("deploy"));
  const aimed = match.aim(deploy, 9400, 9600n);
  assert.match(aimed.text, /\(9500,9500\)$/);
  match.choose(aimed);
  assert.match(match.journal(), /^p1 .*\(9500,9500\) ; ok/m);
});

test("a bot's picks follow its seed, and its generator moves on", () => {
  const match = toy.start();
  const picks = (bot) => Array.from({ length: 40 }, () => match.suggest(1, bot).text);
  assert.deepEqual(picks(new Bot("random", 1)), picks(new Bot("random", 1)));
  assert.ok(new Set(picks(new Bot("random", 1))).size > 1);
  assert.throws(() => match.suggest(1, "genius"), /genius/);
  match.apply(1, "gamble");
  assert.equal(match.suggest(2, "eager"), null);
});

test("a search finds the winning move, in slices or at once", () => {
  const match = toy.start();
  const [sliced, whole, timed] = [0, 1, 2].map(() => match.search(1, { playouts: 200, seed: 1 }));
  match.free();
  assert.deepEqual([sliced.playouts, sliced.moves[0].value], [0, null]);
  let slices = 1;
  while (sliced.run(5)) {
    slices++;
  }
  while (timed.runFor(1)) {
    slices++;
  }
  assert.equal(whole.run(), false);
  assert.ok(slices > 2);
  assert.deepEqual([sliced.moves, timed.moves], [whole.moves, whole.moves]);
  assert.deepEqual([whole.best.text, whole.best.value > 0.9], ["win", true]);
});

test("a clone has the hidden cards, and an imagined match deals them afresh", () => {
  const match = duel.start({ seed: 1 });
  const decks = (each) => each.evaluate("p2.deck");
  assert.equal(match.clone().checksum, match.checksum);
  const imagined = match.imagine(1, 2);
  assert.deepEqual(imagined.view(1).root.copy(), match.view(1).root.copy());
  assert.notDeepEqual(decks(imagined), decks(match));
  assert.equal(match.imagine(1, 2).checksum, imagined.checksum);
});

test("undo, and backing out of a choice", async () => {
  const match = (await load(SOLO)).start();
  match.keepHistory(8);
  assert.equal(match.canUndo(1), false);
  assert.throws(() => match.undo(1), { status: "refused" });
  assert.match(match.whyNotUndo(1), /nothing to take back/);
  assert.match(match.whyNotBackOut(1), /nothing to take back/);
  match.apply(1, "earn");
  match.apply(1, "gamble");
  assert.deepEqual([match.phase, gold(match), match.canBackOut(1)], ["asking", 0, true]);
  assert.equal(match.whyNotBackOut(1), null);
  match.backOut(1);
  assert.equal(match.whyNotUndo(1), null);
  assert.deepEqual([gold(match), match.canUndo(1)], [1, true]);
  match.undo(1);
  assert.equal(gold(match), 0);
});

test("a save in mid-choice is restored, and an image only if it is trusted", () => {
  const match = toy.start();
  match.apply(1, "gamble");
  const [saved, image] = [match.save(), match.saveImage()];
  match.free();
  for (const restored of [toy.restore(saved), toy.restore(image, { trusted: true })]) {
    restored.apply(1, "answer yes");
    assert.equal(gold(restored), 9);
  }
  assert.throws(() => toy.restore(image), { status: "invalid" });
  assert.throws(() => toy.restore(image, { trusted: "no" }), { status: "invalid" });
  assert.throws(() => toy.restore(saved.subarray(0, 50)), { status: "invalid" });
  assert.throws(() => duel.restore(saved), { status: "invalid" });
});

test("a restored match can take back what came before the save", () => {
  const match = toy.start();
  ["earn", "earn"].forEach((move) => match.apply(1, move));
  assert.equal(toy.restore(match.save().buffer).canUndo(HOST), false);
  for (const trusted of [false, true]) {
    const restored = toy.restore(match.save(), { history: 5, trusted });
    restored.undo(HOST);
    assert.equal(gold(restored), 1);
  }
  assert.throws(() => toy.restore(match.save(), { history: 1001 }), /1000/);
});

test("a value works with operators, or throws", () => {
  const view = toy.start({ options: { bonus: 5 } }).view(1);
  const [purse, table] = ["gold", "table"].map((name) => view.player(1).get(name));
  const pup = table.at(0);
  assert.deepEqual([purse > 0, purse + 1, "a " + pup.get("name")], [true, 6, "a Café 🐕"]);
  for (const value of [table, pup, view.player(2).get("secret")]) {
    assert.throws(() => value > 0, TypeError);
  }
  assert.deepEqual([view.get(pup.handle).text, view.player(2).handle, table.at(9).handle], ["pup", GAME - 2, 0]);
  assert.throws(() => purse.handle, TypeError);
  assert.throws(() => view.player(1).get("glod"), { name: "RangeError", message: /'glod'/ });
  assert.throws(() => view.explain(pup.handle, "powre"), /'powre'/);
});

test("values and matches print briefly", () => {
  const match = toy.start({ options: { bonus: 5 } });
  const view = match.view(1);
  const [purse, table] = ["gold", "table"].map((name) => view.player(1).get(name));
  assert.equal(`${purse} ${table} ${table.at(9)}`, `5 [pup@${table.at(0).handle}] none`);
  assert.match(String(view.root), /phase: playing/);
  assert.equal(JSON.parse(JSON.stringify({ table })).table[0].members.power, 2);
  const printed = () => [purse, view, match].map((each) => inspect(each));
  assert.deepEqual(printed(), ["Value 5", "View { viewer: 1 }", "Match { phase: 'playing', players: 2 }"]);
  match.free();
  assert.deepEqual(printed(), ["Value (out of date)", "View (freed)", "Match (freed)"]);
});

test("a view has what its viewer sees", () => {
  const match = toy.start();
  const view = match.view(1);
  const [pup] = view.player(1).get("table");
  assert.deepEqual(
    [pup.type, pup.text, pup.get("name").text, pup.get("power").key],
    ["entity", "pup", "Café 🐕", "power"],
  );
  assert.equal(view.get(pup.integer).text, "pup");
  assert.equal(view.player(2).get("hand").at(-1).type, "back");
  assert.equal(view.player(2).get("secret").get("gold").at(3).type, "none");
  assert.equal(match.view(HOST).player(2).get("secret").integer, 7);
  assert.equal(match.view(SPECTATOR).root.get("legal").length, 0);
  assert.deepEqual([view.game.integer, view.root.get("phase").text], [GAME, "playing"]);
  assert.equal(view.root.get("blocked").copy()[0].reason.text, "No stealing.");
  assert.equal(Object.getOwnPropertyDescriptor(view.player(1).copy().members, "__proto__").value, 1);
  assert.throws(() => view.player(0), RangeError);
});

test("steps are polled, and tell of modified values", () => {
  const match = toy.start();
  const view = match.view(2).follow();
  const pup = view.player(1).get("table").at(0).integer;
  assert.equal(view.step(), null);
  match.apply(1, "raise banner");
  const steps = [...view.steps()];
  const banner = [...view.player(1).get("table")].find(({ text }) => text === "banner").integer;
  const find = (sort, handle) => steps.find((step) => step.sort === sort && step.handle === handle);
  assert.deepEqual(find("changed", pup), { sort: "changed", handle: pup, field: "power", old: 2, new: 5 });
  assert.ok(find("renamed", banner).old <= -100);
  assert.deepEqual(find("moved", banner).to, { type: "place", handle: GAME - 1, zone: "table" });
  assert.equal(find("turned", banner).old.type, "back");
  assert.equal(steps.find(({ type }) => type === "moved").fields.entity.definition, "banner");
  assert.equal(view.get(pup).get("power").base.integer, 2);
  assert.deepEqual(view.root.get("table").at(1).get("table").copy(), match.view(2).player(1).get("table").copy());
});

test("tooltips and expressions", () => {
  const match = toy.start();
  match.apply(1, "raise banner");
  const view = match.view(1);
  const pup = view.player(2).get("table").at(0).integer;
  const { base, modifiers, value, complete } = view.explain(pup, "power");
  const [{ source, ...line }] = modifiers;
  assert.deepEqual([base, value, complete, source.definition], [2, 5, true, "banner"]);
  assert.deepEqual(line, { rule: "banner.rally", mechanic: null, operation: "+=", known: true, amount: 3, value: 5 });
  assert.throws(() => view.explain(GAME - 2, "secret"), { status: "refused" });
  assert.equal(view.evaluate(toy.expression("subject.power + count(viewer.table)", "card"), pup), 7);
  assert.throws(() => view.evaluate(toy.expression("p2.secret")), { status: "refused" });
  assert.throws(() => view.evaluate(duel.expression("1")), { status: "misuse" });
  assert.throws(() => view.evaluate(view), TypeError);
  assert.throws(() => toy.expression("viewer.silver"), { status: "invalid", message: /silver/ });
});

test("scenario tests and invariants", () => {
  assert.deepEqual(toy.tests, ["earning", "wishful"]);
  toy.test("earning");
  assert.throws(() => toy.test(1), { status: "failed", message: /toy.rules:\d+/ });
  assert.throws(() => toy.test("absent"), /no test 'absent'/);
  toy.start().check();
  assert.throws(() => toy.start({ options: { bonus: 13 } }).check(), /modest/);
});

test("a replay resumes a game, and finds a wrong checksum", async () => {
  const match = toy.start();
  ["earn", "steal"].forEach((move) => match.apply(1, move));
  const replay = await Replay.open(match.journal());
  assert.deepEqual([...replay].map(Object.values), [
    ["start", "ok"],
    ["p1 earn", "ok"],
    ["p1 steal", "cancelled"],
  ]);
  [match, replay.match].forEach((each) => each.apply(2, "win"));
  assert.equal(replay.match.journal(), match.journal());
  const wrong = await Replay.open(match.journal().replace("\np1 earn ;", "\np2 earn ;"), { name: "wrong.journal" });
  assert.throws(() => wrong.finish(), { status: "failed", message: /wrong.journal:\d+/ });
  assert.match((await Replay.open(match.journal().slice(0, -5))).finish().phase, /playing/);
  await assert.rejects(Replay.open("no journal"), { status: "invalid" });
});

test("a save is carried to new rules", async () => {
  const old = await rules(
    "pack p { version 1; players 1 }\nextend player { field hp: int }\non setup { players[0].hp = 4 }",
  );
  const next = await rules(
    "pack p { version 2; players 1 }\nextend player { field life: int }\n" +
      "migration to 2 { rename field player.hp to life }",
  );
  assert.equal((await Replay.open(old.start().journal())).migrate(next).evaluate("p1.life"), 4);
});
