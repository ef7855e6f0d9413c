// Memory is freed in any order, is used again, and can move; and nothing that has been freed is touched.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { load, memorySize, Replay } from "cantrip";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");
const FREED = { status: "misuse", message: /freed/ };

async function collect() {
  for (let round = 0; round < 2; round++) {
    await setTimeout(1);
    gc();
  }
  await setTimeout(1);
}

async function useEverything() {
  const pack = await load("./toy.rules");
  const match = pack.start();
  const view = match.view(1).follow();
  match.apply(1, "earn");
  view.evaluate(pack.expression("viewer.gold"));
  match.search(1, { playouts: 5 }).run();
  pack.restore(match.save()).imagine(1).clone();
  assert.throws(() => pack.start({ options: { bogus: 1 } }));
  assert.throws(() => pack.expression("bogus"));
  const replay = await Replay.open(match.journal());
  replay.finish().clone().view(2);
  return [pack, replay];
}

async function assertSteady(round) {
  await round();
  await round();
  const size = await memorySize();
  for (let count = 0; count < 6; count++) {
    await round();
  }
  // One round that was never freed would hold over 10 MB.
  assert.ok((await memorySize()) < size + 2 ** 21, `memory grew from ${size} to ${await memorySize()}`);
}

test("freeing a pack or a replay frees all that came from it", async () => {
  await assertSteady(async () => {
    for (let count = 0; count < 30; count++) {
      (await useEverything()).forEach((each) => each.free());
    }
  });
});

test("what is collected is freed", async () => {
  await assertSteady(async () => {
    const kept = [];
    for (let count = 0; count < 30; count++) {
      kept.push(await useEverything());
    }
    kept.length = 0;
    await collect();
  });
});

test("a loop that never yields needs no more memory if it frees its matches", async () => {
  const pack = await load("duel");
  const size = await memorySize();
  for (let count = 0; count < 10_000; count++) {
    const match = pack.start();
    match.view(1);
    match.free();
  }
  assert.equal(await memorySize(), size);
});

test("a value keeps its view, match and pack from being collected", async () => {
  const value = (await load("./toy.rules")).start().view(1).player(1).get("table");
  const copy = (await Replay.open((await load("./toy.rules")).start().journal())).finish().clone();
  await collect();
  (await load("duel")).start();
  assert.equal(value.at(0).get("power").integer, 2);
  assert.deepEqual(copy.apply(1, "earn"), { cancelled: false });
});

test("what has been freed, or read before a step, throws", async () => {
  const pack = await load("./toy.rules");
  const match = pack.start();
  const view = match.view(1).follow();
  for (const moveOn of ["step", "update", "follow", "free"]) {
    const table = view.player(1).get("table");
    const items = table[Symbol.iterator]();
    view[moveOn]();
    for (const read of [() => table.length, () => table.get("x"), () => table.copy(), () => items.next()]) {
      assert.throws(read, FREED);
    }
  }
  const [other, search, expression] = [match.view(2), match.search(1), pack.expression("1")];
  const root = other.root;
  expression[Symbol.dispose]();
  assert.throws(() => other.evaluate(expression), FREED);
  pack.free();
  for (const use of [
    () => match.moves(1),
    () => root.type,
    () => other.step(),
    () => search.best,
    () => pack.start(),
  ]) {
    assert.throws(use, FREED);
  }
  [match, view, search, pack].forEach((each) => each.free());
  assert.ok(match.isFreed);
});

test("values and snapshots outlast the memory's growth", async () => {
  const pack = await load("./toy.rules");
  const match = pack.start();
  const [name, saved] = [match.view(1).player(1).get("table").at(0).get("name"), match.save()];
  const size = await memorySize();
  assert.throws(() => pack.restore(new Uint8Array(size)), { status: "invalid" });
  assert.ok((await memorySize()) > size);
  assert.equal(name.text, "Café 🐕");
  assert.equal(pack.restore(saved).checksum, match.checksum);
});

test("a call that runs out of JavaScript's stack leaves nothing damaged in use", async () => {
  const match = (await load("./toy.rules")).start();
  const nest = () => match.evaluate(`${"(".repeat(60)}1${")".repeat(60)}`);
  assert.equal(nest(), 1);
  const dive = () => {
    try {
      dive();
    } catch {
      nest();
    }
  };
  assert.throws(dive, /the engine has stopped/);
  assert.throws(() => match.moves(1), /the engine has stopped/);
  match.free();
  assert.equal((await load("./toy.rules")).start().evaluate("1 + 1"), 2);
});

test("addresses past 2 GiB work, and running out of memory is an exception", async () => {
  const pack = await load("./toy.rules");
  const blocks = [];
  // These blocks are never written to, so they take no real memory.
  const fill = (size) => {
    for (let block; (block = pack.engine.c.malloc(size));) {
      blocks.push(block);
    }
  };
  [2 ** 28, 2 ** 20, 2 ** 12, 16].forEach(fill);
  assert.throws(() => pack.start(), { status: "no_memory", message: /free\(\)/ });
  pack.engine.c.free(blocks.find((block) => block < 0));
  const match = pack.start();
  assert.ok(match.pointer >>> 0 > 2 ** 31);
  const view = match.view(1).follow();
  assert.ok(match.suggest(1, "eager"));
  match.choose(match.moves(1).find(({ text }) => text === "earn"));
  assert.ok(view.step());
  assert.equal(view.player(1).get("table").at(-1).copy().type, "entity");
  assert.equal(pack.restore(match.save()).journal(), match.journal());
});
