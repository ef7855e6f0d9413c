// Debugging journals in the page, and reading their rules.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { cantrip, folder, start } from "./browser.js";
import { eventually, isAccessible, MENAGERIE, open, PHONE, shows, write } from "./support.js";

/** Makes a journal of some commands, from a position. */
function record(name, pack, position, commands) {
  const flags = ["--games", "1", "--position", write(`${name}.position`, position), "--record", name];
  try {
    cantrip(["simulate", pack, ...flags]);
  } catch (error) {
    assert.equal(error.status, 1, "only a fault in the rules is expected");
  }
  const script = [...commands.map((command) => `play ${command}`), `save journal ${name}.journal`].join("\n");
  cantrip(["debug", `${name}/seed0-game000001.journal`], script);
  return join(folder, `${name}.journal`);
}

const eventsOf = (journal) =>
  cantrip(["replay", journal, "--json"])
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const inspector = (page) => page.getByRole("region", { name: "Inspector" });
const place = (page) => page.locator(".place");
const value = (page, name) => page.locator(`[data-value="${name}"]`);

const duel = record("tremor", "duel", "p1 { hand [pommel] } p2 { trauma 60; hand [thrust] }", [
  "p1 play pommel",
  "p1 end_turn",
  "p2 play thrust",
  "p2 play tremor",
]);
const gained = eventsOf(duel).find(({ type }) => type === "condition_gained");
const debug = await start(["debug", duel, "--web"]);
const home = new URL(debug.url).origin;
after(() => debug.stop());

async function drop(page, name, text) {
  await page.evaluate(
    ([file, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], file));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
}

test("scrubbing goes back from a cancelled play to its cause", async () => {
  const page = await open(debug.url);
  const timeline = page.getByRole("slider", { name: "Timeline" });
  const { x, y, width, height } = await timeline.boundingBox();
  await page.mouse.move(x + width * 0.9, y + height / 2);
  await page.mouse.down();
  await shows(place(page), /Command 4: p2 play tremor#3/);
  await page.mouse.move(x + width * 0.7, y + height / 2);
  await page.mouse.up();
  await shows(place(page), /Command 3: p2 play thrust#1/);
  await page.getByRole("treeitem", { name: /on_play_cancelled/ }).click();
  await shows(inspector(page), /Stopped by tremor\.block on tremor#3.*tag in event\.card\.tags tag = precision/i);
  await inspector(page)
    .getByRole("button", { name: /moved tremor#3 none → p2\.hand/ })
    .first()
    .click();
  await shows(place(page), /Command 1: p1 play pommel#1/);
  await shows(
    inspector(page).getByRole("region", { name: "Caused by" }),
    /condition_gained.*changed p2\.trauma 60 → 75.*on_hit_attempt.*on_play .*command 1: p1 play pommel#1/,
  );
  await inspector(page)
    .getByRole("button", { name: /changed p2\.trauma/ })
    .click();
  await shows(value(page, "p2.trauma"), /75/);
  assert.equal(await timeline.inputValue(), "1");
  await timeline.press("Home");
  await shows(value(page, "p2.trauma"), /60/);
});

test("a link names an event, whose rule, values and hearers are shown", async () => {
  const page = await open(`${debug.url}?event=${gained.seq}`, { colorScheme: "dark" });
  await shows(
    inspector(page).getByRole("region", { name: "Emitted by" }),
    /player\.gain_trembling on p2 std\/conditions\.rules.*event\.new > level event\.new = 75 level = 70/,
  );
  await shows(inspector(page).getByRole("region", { name: "Fired", exact: true }), /tremor\.inject on tremor#2/);
  await shows(
    inspector(page).getByRole("region", { name: "Did not fire" }),
    /tremor\.inject on tremor#1 event\.agent == owner was false/,
  );
  await isAccessible(page);
  await page.getByRole("tree").press("ArrowDown");
  await eventually(() => assert.equal(page.url(), `${debug.url}?event=${gained.seq + 1}`));
  await page.goto(`${debug.url}?event=99999`);
  await shows(page.getByRole("status"), /There is no event 99999/);
});

test("layers, guards, lenders and picks are explained", async (context) => {
  const position = "game { active p1 } p1 { table [pup, banner, miner { muted yes }] } p2 { table [wage, wage] }";
  const commands = ["p1 shrink pup", "p1 shape banner", "p1 end_turn", "p2 answer wage#2"];
  const journal = record("menagerie", MENAGERIE, position, commands);
  const events = eventsOf(journal);
  const other = await start(["debug", journal, "--web"]);
  context.after(() => other.stop());
  const page = await open(`${other.url}?event=${events.find(({ type }) => type === "turn_ended").seq}`);
  await shows(inspector(page), /miner\.turn_ended on banner#1, lent by shaped#1.*on miner#1 it was suppressed/);
  await inspector(page).getByText("it was suppressed").click();
  await shows(inspector(page), /suppressed while muted or damage > 2.*muted = (yes|true)/);
  await page.goto(`${other.url}?event=${events.find(({ rule }) => rule === "wage.turn_started").seq}`);
  await shows(inspector(page), /on wage#2.*Ordered by p2, who chose it to come next/);
  await page.goto(`${other.url}?step=1`);
  await page.locator("[data-card=pup]").click();
  await inspector(page).getByRole("button", { name: /power/ }).click();
  await shows(inspector(page), /= 1 gives 1, in layer 0.*in command 1: p1 shrink pup#1.*\+= 1 gives 2, in layer 1/);
  await isAccessible(page);
});

test("a value shows its modifiers, and an expression is watched", async () => {
  const page = await open(`${debug.url}?step=1`);
  await value(page, "p2.conditions").click();
  await shows(
    inspector(page),
    /value \[unsteady, trembling\] base \[\].*player\.hold_trembling on p2 \+= \[trembling\].*level = 70/,
  );
  await shows(inspector(page), /player\.hold_reeling on p2 does not apply/);
  await page.getByLabel("Expression to watch").fill("count(p2.hand)");
  await page.keyboard.press("Enter");
  await shows(inspector(page).locator("output"), /^= 2$/);
  await page.getByRole("button", { name: "Go to the start" }).click();
  await shows(inspector(page).locator("output"), /^= 1$/);
  await shows(inspector(page), /value \[unsteady\]/);
});

test("any rule says why it did not fire in a command, and Back undoes a link", async () => {
  const page = await open(`${debug.url}?step=2`);
  await page.getByRole("combobox", { name: "Ask about a rule" }).selectOption("tremor.block");
  await shows(inspector(page), /In command 2: p1 end_turn.*its trigger is on_play_attempt, and there was no such/);
  await page.getByRole("button", { name: "On one command" }).click();
  await shows(inspector(page).getByRole("region", { name: "Fired", exact: true }), /tremor\.block on tremor#3/);
  await isAccessible(page);
  await page.locator("[data-card=tremor]:visible").click();
  await inspector(page).getByRole("button", { name: "tremor.inject" }).click();
  await shows(inspector(page), /its trigger is condition_gained/);

  await page.getByRole("treeitem", { name: /on_play_cancelled/ }).click();
  await eventually(() => assert.match(page.url(), /event=/));
  await inspector(page)
    .getByRole("button", { name: /moved tremor#3/ })
    .first()
    .click();
  await shows(place(page), /Command 1/);
  await page.goBack();
  await shows(place(page), /Command 3/);
});

test("a saved test expects the condition in the box", async () => {
  const page = await open(`${debug.url}?step=1`);
  const save = async (condition) => {
    await page.getByLabel("Expression to watch").fill(condition);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save test" }).click(),
    ]);
    const file = write("found.rules", readFileSync(await download.path(), "utf8"));
    return () => cantrip(["test", "duel", "--with", file, "--only", "after command 1"]);
  };
  assert.match((await save("tremor in p2.hand"))(), /^1 passed/m);
  assert.throws(await save("tremor not in p2.hand"), { status: 1 });
});

test("a rule is judged on the event that it fired on, though another with its trigger came first", async () => {
  const journal = record("twice", "duel", "p1 { hand [slash] } p2 { pain 25; trauma 65 }", ["p1 play slash"]);
  const gains = eventsOf(journal).filter(({ type }) => type === "condition_gained");
  const { seq } = gains.find(({ fields }) => fields.condition === "trembling");
  assert.equal(gains[0].fields.condition, "distracted");
  const page = await open(home);
  await drop(page, "twice.journal", readFileSync(journal, "utf8"));
  await page.getByRole("button", { name: /p1 play slash/ }).click();
  await page.getByRole("combobox", { name: "Ask about a rule" }).selectOption("tremor.inject");
  await shows(inspector(page), RegExp(`2 events had its trigger\\. It fired on ${seq}\\.`));
  await shows(inspector(page).getByRole("region", { name: "Judged on" }), RegExp(`${seq}.*condition_gained`));
  await shows(inspector(page).getByRole("region", { name: "Fired", exact: true }), /tremor\.inject on tremor#2/);
  await isAccessible(page);
  await inspector(page)
    .getByRole("button", { name: `Event ${seq}` })
    .click();
  await shows(inspector(page), RegExp(`^Event ${seq} `));
});

for (const pack of ["duel", "innovation", "tower", "arena"]) {
  test(`the page's questions deny no firing in a whole match of ${pack}`, async (context) => {
    cantrip(["simulate", pack, "--games", "1", "--record", `whole-${pack}`]);
    const served = await start(["debug", `whole-${pack}/seed0-game000001.journal`, "--web"]);
    context.after(() => served.stop());
    const page = await open(served.url);
    const { asked, denied } = await page.evaluate(
      async (journal) => {
        const { Travel } = await import(new URL("debug/travel.js", document.querySelector("script[src]").src).href);
        const travel = new Travel(journal);
        const { input: last } = await travel.ask({ input: 0, then: "goto end" }, []);
        const result = { asked: 0, denied: [] };
        // The unit tests ask about every one of the arena's thousands of ticks.
        for (let input = 0; input <= last; input += Math.ceil(last / 400)) {
          const [{ events }] = (await travel.ask({ input }, ["events"])).answers;
          const rules = [...new Set(events.flatMap(({ rule }) => rule ?? []))];
          while (rules.length > 0) {
            const requests = rules.splice(0, 7).map((rule) => `why not ${rule}`);
            const { answers } = await travel.ask({ input }, requests);
            result.asked += answers.length;
            result.denied.push(...answers.filter(({ fired }) => !fired).map(({ rule }) => `${input} ${rule}`));
          }
        }
        return result;
      },
      /[0-9a-f]{32}/.exec(served.url)[0],
    );
    assert.ok(asked > 20);
    assert.deepEqual(denied, []);
    await page.close();
  });
}

test("a test that is saved in mid-command passes, if its condition holds there", async () => {
  const { seq } = eventsOf(duel).find(({ type }) => type === "on_hit_attempt");
  const page = await open(`${debug.url}?event=${seq}`);
  await page.getByLabel("Expression to watch").fill("p2.trauma == 60");
  await page.keyboard.press("Enter");
  await shows(inspector(page).locator("output"), /^= (yes|true)$/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save test" }).click(),
  ]);
  const file = write("midway.rules", readFileSync(await download.path(), "utf8"));
  assert.match(cantrip(["test", "duel", "--with", file, "--only", "in command 1"]), /^1 passed/m);
});

test("the table is seen as all, or as one seat", async () => {
  const page = await open(`${debug.url}?step=1`, PHONE);
  await page.getByRole("button", { name: "Table", exact: true }).tap();
  await shows(page.getByRole("region", { name: "Player 2" }), /Thrust#1.*Tremor#3/);
  await isAccessible(page);
  await page.getByRole("combobox", { name: "See as" }).selectOption("Player 1");
  await shows(page.getByRole("region", { name: "Player 2" }), /hand 2 hidden ×2/i);
  await eventually(() => assert.match(page.url(), /step=1&as=p1$/));
});

test("keys that are pressed faster than the server answers all count", async () => {
  const first = eventsOf(duel).find(({ type }) => type === "on_play_attempt").seq;
  const page = await open(`${debug.url}?event=${first}`);
  const pressAtOnce = (...keys) =>
    page.getByRole("tree").evaluate((tree, all) => {
      all.forEach((key) => tree.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true })));
    }, keys);
  await pressAtOnce("j", "j", "j", "j", "k");
  await shows(inspector(page), RegExp(`^Event ${first + 3} `));
  const rows = await page.locator(".tree .seq").allInnerTexts();
  await pressAtOnce("ArrowDown", "ArrowDown", "ArrowDown");
  await shows(inspector(page), RegExp(`^Event ${rows[rows.indexOf(String(first + 3)) + 3]} `));
  await page.getByRole("slider").focus();
  await page.keyboard.press("Home");
  await shows(inspector(page), /^After the start/);
  await page.keyboard.press("j");
  await shows(inspector(page), RegExp(`^Event ${first} `));
  await pressAtOnce("End", "Home", "j");
  await shows(inspector(page), RegExp(`^Event ${first} `));
});

test("events are filtered in the tree, and found across the journal", async () => {
  const page = await open(`${debug.url}?step=1`);
  const level = () => page.getByRole("treeitem", { name: /condition_gained/ }).getAttribute("aria-level");
  assert.equal(await level(), "5");
  await page.getByLabel("Changes").uncheck();
  await eventually(async () => assert.equal(await level(), "4"));
  assert.equal(await page.getByRole("treeitem", { name: /changed/ }).count(), 0);
  const wanted = eventsOf(duel).filter(
    ({ type, fields }) => type === "moved" && fields.entity === "tremor#3" && fields.from,
  );
  await page.getByLabel("Find events").fill("Moved entity=Tremor#3 -from=none");
  await eventually(async () =>
    assert.deepEqual(
      await page.locator(".found .seq").allInnerTexts(),
      wanted.map(({ seq }) => String(seq)),
    ),
  );
});

test("a dropped journal opens, and a damaged one says where", async () => {
  const text = readFileSync(duel, "utf8");
  const page = await open(home);
  await drop(page, "edited.journal", text.replace("p1 end_turn", "p2 end_turn"));
  await shows(
    page.getByRole("status"),
    RegExp(`edited\\.journal:${text.split("\n").findIndex((line) => line.startsWith("p1 end_turn")) + 1}`),
  );
  await drop(page, "cut.journal", `\ufeff${text.replaceAll("\n", "\r\n").slice(0, -9)}`);
  await shows(page.locator(".totals"), /^3 commands/);
  await shows(page.getByRole("status"), /cut off/);
  await page.goto(`${home}/#/debug/${"0".repeat(32)}`);
  await shows(page.getByRole("alert"), /This journal is not open/);
  await page.getByLabel("Journal", { exact: true }).setInputFiles(duel);
  await shows(page.locator(".totals"), /^4 commands/);
  assert.equal(page.url(), debug.url);
});

test("a fault shows its chain, and its undone events have links", async () => {
  const rules = write(
    "faulty.rules",
    `pack faulty { players 1 }
extend player { field coins: int = 3; field friends: int }
action share(agent: player from players) { do agent.coins -= 1 }
action rest(agent: player from players) { do finish(agent) }
event ticket(agent: player) from host
rule divide { trigger on_share; do event.agent.coins = 6 / event.agent.friends }`,
  );
  const page = await open(home);
  await drop(
    page,
    "faulty.journal",
    readFileSync(record("faulty", rules, "", ["p1 share", "host ticket p1", "p1 rest"]), "utf8"),
  );
  await page.getByRole("button", { name: /p1 share fault/ }).click();
  await shows(inspector(page), /Fault: .*division by zero.*Faulted in game\.divide.*Caused by.*on_share/i);
  await page.getByRole("treeitem", { name: /coins/ }).click();
  await eventually(() => assert.match(page.url(), /step=1&event=\d+$/));
  await page.reload();
  await shows(inspector(page), /changed.*is undone.*old 3 new 2/);
  await page.getByRole("button", { name: /host ticket p1/ }).click();
  await shows(place(page), /Command 2: host ticket p1/);
});

test("an endless chain, and a command that spends its events, can be looked into", async (context) => {
  const rules = write(
    "endless.rules",
    `pack endless { players 1 }
extend player { field coins: int }
event echo(agent: player)
action shout(agent: player from players) { do emit echo(agent) }
action hoard(agent: player from players) { do { while true { agent.coins += 1 } } }
action rest(agent: player from players) { do finish(agent) }
rule again { trigger echo; do emit echo(event.agent) }`,
  );
  const endless = await start(["debug", record("endless", rules, "", ["p1 shout", "p1 hoard", "p1 rest"]), "--web"]);
  context.after(() => endless.stop());
  const page = await open(`${endless.url}?step=1`);
  await shows(
    inspector(page),
    /Fault: .*Faulted in game\.again.*Caused by.*199\d{3} more, and then command 1: p1 shout/i,
  );
  await page.getByRole("button", { name: /p1 hoard fault/ }).click();
  await shows(inspector(page), /Fault: .*p1 hoard/i);
  await page.getByRole("button", { name: /^199,\d+ later events/ }).click();
  await shows(inspector(page), /changed.*is undone/);
  await page.close();
});

test("a whole arena match is scrubbed without its events being fetched", async (context) => {
  cantrip(["simulate", "arena", "--games", "1", "--seed", "3", "--record", "long"]);
  const long = await start(["debug", "long/seed3-game000001.journal", "--web"]);
  context.after(() => long.stop());
  let fetched = 0;
  const count = ({ payload }) => (fetched += payload.split('"cause":').length - 1);
  const page = await open(long.url, {}, (each) => each.on("websocket", (socket) => socket.on("framereceived", count)));
  const [, ticks, events] = /([\d,]+) ticks · ([\d,]+) events/
    .exec(await page.locator(".totals").innerText())
    .map((digits) => Number(digits.replaceAll(",", "")));
  assert.ok(ticks >= 3600 && events > 50000, "the match goes its full three minutes");
  const { x, y, width, height } = await page.getByRole("slider").boundingBox();
  await page.mouse.move(x + 1, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 5, y + height / 2, { steps: 25 });
  await shows(place(page), RegExp(`Tick ${ticks} `));
  await page.mouse.move(x - 5, y + height / 2, { steps: 25 });
  await page.mouse.up();
  await shows(place(page), /The start/);
  await page.getByLabel("Find events").fill("changed");
  await shows(page.locator(".tally").first(), /\d,\d{3} events in the journal/);
  assert.ok(fetched > 0 && fetched < events / 20, `${fetched} of ${events} events were fetched`);
  await page.close();
});

test("a journal from the explorer opens at its finding, and shows a leak's two worlds", async () => {
  const flawed = fileURLToPath(new URL("../unit/packs/flawed.rules", import.meta.url));
  assert.throws(() => cantrip(["explore", flawed, "--games", "64", "--out", "found"]), { status: 1 });
  const name = readdirSync(join(folder, "found")).find((file) => /^leak.*journal$/.test(file));
  const page = await open(debug.url);
  await shows(place(page), /start/i);
  await drop(page, name, readFileSync(join(folder, "found", name), "utf8"));
  await shows(page.locator(".finding summary"), /The explorer found: leak/);
  await shows(inspector(page), /peeked/);
  const heard = await page.locator(".finding figure mark", { hasText: "hears" }).allInnerTexts();
  assert.deepEqual(heard.map((line) => /worth=(\d)/.exec(line)[1]).sort(), ["1", "2"]);
  await isAccessible(page);
  await page.getByRole("button", { name: "Go to the start" }).click();
  await eventually(async () => assert.match(page.url(), /step=0/));
  await page.reload();
  await shows(place(page), /start/i);
  await page.getByRole("button", { name: "Go to the finding" }).click();
  await shows(place(page), /Command 1: p\d end_turn/);
  await page.close();
});

test("the rules are searched, and a card's graph shows what triggers what", async () => {
  const page = await open(`${home}/#/rules/duel`);
  const column = (name) => page.getByRole("group", { name, exact: true });
  await page.getByRole("combobox", { name: "Around" }).selectOption("tremor");
  await shows(column("Its rules"), /tremor\.inject do in limbo tremor\.block veto in hand/);
  await shows(column("Trigger"), /condition_gained condition is trembling/);
  await shows(column("Can come from"), /player\.gain_trembling/);
  await shows(column("Can emit"), /on_play_cancelled/);
  await column("Its rules")
    .getByRole("button", { name: /tremor\.block/ })
    .click();
  await shows(
    page.getByRole("region", { name: "Source" }),
    /duel\/duds\.rules:\d+.*trigger on_play_attempt in hand.*veto reason/,
  );
  for (const [words, rule] of [
    ["on:changed(trauma) gain_trembling", "player.gain_trembling"],
    ["on:played pommel", "pommel.played"],
    ["on:condition_gained is trembling", "tremor.inject"],
  ]) {
    await page.getByLabel("Find rules").fill(words);
    await eventually(async () => assert.deepEqual(await page.getByRole("rowheader").allInnerTexts(), [rule]));
  }
  await isAccessible(page);
  await page.reload();
  await shows(page.getByRole("region", { name: "Source" }), /tremor\.block/);
});
