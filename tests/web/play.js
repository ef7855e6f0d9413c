// Playing in the page. Expected figures come from the games' rules, and the positions say where each test starts.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { start } from "./browser.js";
import { complaints, create, eventually, isAccessible, MENAGERIE, open, PHONE, shows } from "./support.js";

const server = await start(["serve", "--listen", "127.0.0.1:0", "--store", ":memory:"]);
after(() => server.stop());

const prompt = (page) => page.getByRole("region", { name: "Your moves" });
const seat = (page, number) => page.getByRole("region", { name: `Player ${number}` });
const card = (page, id) => page.locator(`[data-card=${id}]`);
const value = (page, name) => page.locator(`[data-value="${name}"]`);

const TREMOR = "game { active p1 } p1 { pain 85; hand [pommel] } p2 { trauma 60; hand [thrust] }";
const DEMAND = "game { supply[1] [sailing] } p1 { board[red] [archery] } p2 { hand [tools] }";

test("a duel is played from the lobby to its end, and then debugged", async () => {
  const page = await open(server.url);
  await page.getByRole("button", { name: /The duel/ }).click();
  await page.getByLabel("Seed").fill("11");
  await page.getByRole("button", { name: "Start" }).click();
  await shows(prompt(page), /Your move/);
  const [, , match, token] = new URL(page.url()).hash.split("/");
  const moves = page.locator(".card.playable, .prompt button");
  let view = await server.call("match.view", { match, token });
  while (!view.over) {
    const hand = view.players[0].zones.hand.map(({ name }) => name);
    const { command, game } = view;
    await eventually(async () => {
      assert.deepEqual(await page.locator(".near .hand .card-name").allTextContents(), hand);
      assert.equal(await moves.count(), view.legal.length);
      assert.match(await value(page, "game.turn").textContent(), RegExp(`turn${game.fields.turn}$`));
    });
    await moves.first().click();
    view = await eventually(async () => {
      const next = await server.call("match.view", { match, token });
      assert.ok(next.over || (next.command > command && next.legal.length));
      return next;
    });
  }
  await shows(prompt(page), view.winners[0] === 1 ? /You win/ : /Player 2 won/);
  await page.getByRole("button", { name: "Debug this match" }).click();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await shows(seat(page, view.winners[0]), /won/);
});

test("Tremor blocks a card until it is played, all by keyboard", async () => {
  const { links } = await create(server, "duel", { position: TREMOR });
  const [first, second] = [await open(links[0]), await open(links[1], { colorScheme: "dark" })];
  await card(first, "pommel").focus();
  await first.keyboard.press("Enter");
  await shows(first.locator(":focus"), /End turn/);
  await first.keyboard.press("Enter");
  await shows(card(second, "thrust"), /Tremor: Your hands shake too much\./);
  await shows(value(second, "p2.conditions"), /trembling/);
  await shows(
    second.getByRole("list", { name: "What has happened" }),
    /Player 1: play Pommel.*trauma 60 → 75.*Tremor to Player 2’s hand/,
  );
  await isAccessible(second);
  assert.equal(await card(first, "thrust").count(), 0);
  await second.keyboard.press(await card(second, "tremor").locator("kbd").innerText());
  await shows(card(second, "thrust"), /Play/);
  await card(second, "thrust").click();
  await shows(prompt(second), /You win/);
  await shows(prompt(first), /Player 2 won/);
});

test("the lobby offers undo, and a card comes back to the hand with its cost", async () => {
  const page = await open(server.url);
  await page.getByRole("button", { name: /The duel/ }).click();
  await page.getByLabel("Let the players take moves back").check();
  await page.getByRole("button", { name: "Start" }).click();
  await shows(prompt(page), /Your move/);
  assert.ok(await prompt(page).getByRole("button", { name: "Undo" }).isDisabled());

  const { links } = await create(server, "duel", { position: TREMOR, undo: true });
  const [first, second] = [await open(links[0]), await open(links[1])];
  await card(first, "pommel").click();
  await shows(value(second, "p2.trauma"), /75/);
  await isAccessible(first);
  await prompt(first).getByRole("button", { name: "Undo" }).click();
  await shows(value(second, "p2.trauma"), /60/);
  await shows(second.getByRole("list", { name: "What has happened" }), /Player 1 takes a move back/);
  await shows(value(first, "p1.stamina"), /120/);
  await shows(first.locator(".near .hand"), /Pommel/);
  assert.ok(await prompt(first).getByRole("button", { name: "Undo" }).isDisabled());

  const plain = await open((await create(server, "duel", { position: TREMOR })).links[0]);
  await shows(prompt(plain), /Your move/);
  assert.equal(await plain.getByRole("button", { name: "Undo" }).count(), 0);
});

test("a player backs out at a choice, and the journal is debugged", async () => {
  const position = "p1 { board[yellow] [agriculture]; hand [tools, sailing] }";
  const { links } = await create(server, "innovation", { position, undo: true, share_journal: true });
  const page = await open(links[0]);
  await card(page, "agriculture").click();
  await prompt(page).getByRole("button", { name: "Back out" }).click();
  await shows(prompt(page), /Your move/);
  await shows(value(page, "game.actions_left"), /2/);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Resign" }).click();
  await page.getByRole("button", { name: "Debug this match" }).click();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await shows(seat(page, 2), /won/);
});

test("a player orders cards, and then the rules of one, which has become another", async (context) => {
  const other = await start(["serve", "--pack", MENAGERIE, "--listen", "127.0.0.1:0", "--store", ":memory:"]);
  context.after(() => other.stop());
  const position = "game { active p1 } p1 { table [pup] } p2 { gold 4; table [wage, clerk] }";
  const { match, tokens, links } = await create(other, "menagerie", { position });
  const page = await open(links[1]);
  await shows(prompt(page), /Waiting/);
  await other.call("match.act", { match, token: tokens[0], command: 1, move: "shape pup" });
  await other.call("match.act", { match, token: tokens[0], command: 2, move: "end_turn" });
  await shows(card(page, "miner"), /Miner.*was Pup/);
  for (const name of ["Clerk", "Clerk’s tax", "Wage"]) {
    await prompt(page).getByRole("button", { name, exact: true }).click();
  }
  await shows(value(page, "p2.gold"), /5/);
  await shows(
    page.getByRole("list", { name: "What has happened" }),
    /Player 2 puts Clerk \(tax\) next.*Pup becomes Miner/,
  );
});

test("a second seat answers a demand, across a reload", async () => {
  const { links } = await create(server, "innovation", { position: DEMAND });
  const [first, second] = [await open(links[0]), await open(links[1], PHONE)];
  await card(first, "archery").click();
  await shows(prompt(first), /Player 2 must choose/);
  await shows(prompt(second), /Give up which of your highest cards\? Tools Sailing/);
  await second.reload();
  await shows(prompt(second), /Give up which of your highest cards\? Tools Sailing/);
  await shows(
    second.getByRole("list", { name: "What has happened" }),
    /Player 1: dogma Archery Sailing from supply 1 to Player 2’s hand/,
  );
  await isAccessible(second);
  await prompt(second).getByRole("button", { name: "Sailing" }).tap();
  await shows(seat(first, 1), /Sailing/);
  await shows(seat(first, 2), /hand 1 age 1/i);
});

test("a lost connection resumes in mid-choice, and a move made meanwhile is made once", async (context) => {
  const first = await start(["serve", "--listen", "127.0.0.1:0", "--store", "lost.db"]);
  const { match, tokens, links } = await create(first, "innovation", { position: DEMAND });
  await first.call("match.act", { match, token: tokens[0], command: 1, move: "dogma archery" });
  const page = await open(links[1]);
  await shows(prompt(page), /Give up which/);
  await first.stop("SIGKILL");
  await shows(page.getByRole("alert"), /not answering/);
  await prompt(page).getByRole("button", { name: "Tools" }).dblclick();
  const second = await start(["serve", "--listen", new URL(first.url).host, "--store", "lost.db"]);
  context.after(() => second.stop());
  await shows(
    page.getByRole("list", { name: "What has happened" }),
    /^Player 1: dogma Archery Sailing from [^.]*? Tools from Player 2’s hand to Player 1’s hand/,
  );
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal((await second.call("match.view", { match, token: tokens[1] })).command, 2);
  await page.close();
  // The browser itself logs each try that finds no server.
  complaints.push(...complaints.splice(0).filter((text) => !text.startsWith("WebSocket connection to")));
});

test("a redirect is followed only to a safe address, and only with what was redirected", async () => {
  const { match, tokens, links } = await create(server, "duel");
  const owner = `${server.url.replace("http", "ws")}/rpc?owner`;
  const sent = [];
  let error;
  // The page's own address refuses whatever is about a match, and the owner is the same server under another address.
  const route = (socket) => {
    const far = socket.connectToServer();
    socket.onMessage((text) => {
      const { id, method, params } = JSON.parse(text);
      const isOwner = socket.url().includes("owner");
      sent.push(...(isOwner ? [method] : []));
      return params.match && !isOwner ? socket.send(JSON.stringify({ id, error })) : far.send(text);
    });
  };
  const page = await open(server.url, {}, (each) => each.routeWebSocket(/rpc/, route));
  const ask = () =>
    page.evaluate(async (id) => {
      const connection = new (await import("/rpc.js")).Connection();
      const view = await connection.call("match.view", { match: id }).catch(String);
      await connection.call("pack.list");
      connection.close();
      return view;
    }, match);
  const redirect = (address) => (error = { code: -32008, message: "elsewhere", data: { address } });
  for (const address of [owner.replace("ws:", "http:"), owner.replace("//", "//a:b@"), `${owner}#`, "/rpc?owner", 7]) {
    redirect(address);
    assert.match(await ask(), /not trusted/);
  }
  assert.deepEqual(sent, []);
  redirect(owner);
  assert.equal((await ask()).viewer, -1);
  assert.deepEqual(sent.splice(0), ["match.view"]);

  await page.goto(links[0]);
  await shows(seat(page, 1), /hand/i);
  await server.call("match.resign", { match, token: tokens[1] });
  await shows(page.locator("main"), /you win/i);
  assert.equal(sent[0], "page.subscribe");

  // No server stands behind this address: the route alone answers.
  const secure = await open(server.url, {}, (each) =>
    each.routeWebSocket(/^wss:/, (socket) =>
      socket.onMessage((text) => socket.send(JSON.stringify({ id: JSON.parse(text).id, error }))),
    ),
  );
  const refusal = await secure.evaluate(
    async (home) => {
      const connection = new (await import("/rpc.js")).Connection({ home });
      return connection.call("pack.list").catch(String);
    },
    owner.replace("ws:", "wss:"),
  );
  assert.match(refusal, /not trusted/);
});

test("a seat's link is shared from the match", async () => {
  const page = await open(server.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: /Innovation/ }).click();
  await page.getByRole("combobox", { name: "Players" }).selectOption("3");
  await page.getByRole("combobox", { name: "Player 3" }).selectOption("A person");
  await page.getByLabel("Open piles").check();
  await isAccessible(page);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByRole("button", { name: "Copy the link for Player 3" }).click();
  await shows(page.getByRole("status"), /copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const [, , match, token] = new URL(link).hash.split("/");
  assert.equal((await server.call("match.view", { match, token })).game.fields.open_piles, true);
  const guest = await open(link);
  await shows(seat(guest, 3), /Player 3 you choosing/);
  assert.equal(await guest.getByRole("button", { name: /Copy the link for Player [12]/ }).count(), 0);
  await guest.goto(`${server.url}/#/play/${match}/wrong`);
  await shows(guest.getByRole("alert"), /token is not that of any seat/);
});

test("a splay uncovers its icons for its owner, and their totals for the others", async () => {
  // Oars has castle, crown, none, castle. Archery has castle, bulb, none, castle.
  const uncovered = {
    left: ["castle", "castle"],
    right: ["castle", "crown", "castle", "bulb"],
    up: ["crown", "hex", "castle", "bulb", "hex", "castle"],
  };
  const page = await open(server.url);
  for (const [way, icons] of Object.entries(uncovered)) {
    const { links } = await create(server, "innovation", {
      position: `p1 { board[red] [metalworking, oars, archery]; splay[red] ${way} }`,
    });
    const named = (selector) => page.locator(selector).evaluateAll((all) => all.map((each) => each.ariaLabel));
    await page.goto(links[0]);
    await eventually(async () => assert.deepEqual(await named(`[data-fan=${way}] .edge .emblem`), icons));
    await page.goto(links[1]);
    await shows(seat(page, 2), /you/);
    await shows(page.locator(".pile-caption"), RegExp(`3 cards splay ${way} \\+2`));
    assert.deepEqual(await named(".edge .emblem"), []);
    assert.equal(await page.locator(".edge").count(), 2);
  }
});

test("a unit is deployed in the arena by pointer and by keys, from either end", async () => {
  const { match, tokens, host_key, links } = await create(server, "arena", {
    clock: "host",
    options: { shuffled: false },
  });
  const knights = async () =>
    (await server.call("match.view", { match })).players.map(
      ({ zones }) => zones.units.find(({ definition }) => definition === "knight_unit")?.fields.at,
    );
  await server.call("match.send", { match, host_key, event: "tick 100" });
  const [blue, red] = [await open(links[0]), await open(links[1], PHONE)];
  const pointAt = async (page, across, down) => {
    const { width, height } = await page.locator("canvas").boundingBox();
    await page.locator("canvas").click({ position: { x: (across / 18) * width, y: (down / 32) * height } });
  };
  await card(red, "knight").tap();
  await shows(prompt(red), /Deploy Knight/);
  await pointAt(red, 2.5, 5.5);
  await shows(red.getByRole("status"), /It cannot go there/);
  await pointAt(red, 2.5, 20.5);
  await eventually(async () => assert.deepEqual((await knights())[1], [15500, 20500]));
  await isAccessible(red);

  await card(blue, "knight").click();
  await prompt(blue).getByRole("button", { name: "Cancel" }).press("Enter");
  await shows(prompt(blue), /The clock is running/);
  await card(blue, "knight").click();
  await shows(prompt(blue), /Deploy Knight/);
  await blue.locator(".near .hand .card:not([data-card=knight])").first().press("Enter");
  await shows(prompt(blue), /Deploy (?!Knight)/);
  assert.equal((await server.call("match.view", { match, token: tokens[0] })).command, 1);
  await blue.keyboard.press(await card(blue, "knight").locator("kbd").innerText());
  await shows(prompt(blue), /Deploy Knight/);
  const { x, y, width, height } = await blue.locator("canvas").boundingBox();
  await blue.mouse.move(x + (8.5 / 18) * width, y + (20.5 / 32) * height);
  for (const key of ["ArrowUp", "Shift+ArrowLeft", "Enter"]) {
    await blue.keyboard.press(key);
  }
  await eventually(async () => assert.deepEqual((await knights())[0], [4500, 12500]));
  await blue.getByText("8 on the map").click();
  await shows(blue.locator(".roster"), /Knight.* 1766 \/ 1766/);
  assert.equal((await server.call("match.view", { match, token: tokens[0] })).command, 2);
});

test("the lane shows a spell's damage, and moves between ticks", async () => {
  const position =
    "game { lane [bone_shield { position 5000; hp 50 }] } " +
    "p1 { hp 50; mana 200; hand [spell_fireball, spell_minor_heal] }";
  const { match, host_key, links } = await create(server, "tower", { position, clock: "host" });
  const page = await open(links[0], {}, (each) =>
    each.addInitScript(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      globalThis.painted = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        globalThis.painted.push([text, x]);
        fillText.call(this, text, x, y);
      };
      // Each look at the clock moves it on by the same amount, however slow the machine is.
      let now = 0;
      performance.now = () => (now += 10);
    }),
  );
  const painted = (text) =>
    page.evaluate((wanted) => globalThis.painted.filter(([each]) => each === wanted).map(([, x]) => x), text);
  await card(page, "spell_fireball").click();
  await eventually(async () => assert.ok((await painted("−10")).length));
  await card(page, "spell_minor_heal").click();
  await eventually(async () => assert.ok((await painted("+5")).length));
  await server.call("match.send", { match, host_key, event: "tick 10" });
  await eventually(async () => assert.ok(new Set(await painted("BS")).size > 3));
});

test("a card that was picked while it was blocked is played by the next click", async () => {
  const { match, tokens, links } = await create(server, "duel", {
    position: "game { active p1 } p2 { hand [thrust] }",
  });
  const page = await open(links[1]);
  const thrust = card(page, "thrust").first();
  await thrust.click();
  await server.call("match.act", { match, token: tokens[0], command: 1, move: "end_turn" });
  await shows(thrust, /Play/);
  await thrust.click();
  await shows(page.getByRole("list", { name: "What has happened" }), /Player 2: play Thrust/);
});

test("a seat resigns, and a spectator sees no hand", async () => {
  const { match, links } = await create(server, "duel", { position: TREMOR });
  const [page, spectator] = [await open(links[0]), await open(`${server.url}/#/play/${match}`)];
  await shows(seat(spectator, 1), /hand 1 hidden/i);
  assert.equal(await spectator.locator("[data-card]").count(), 0);
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Resign" }).click();
  await shows(prompt(spectator), /Player 2 won by resignation/);
  await shows(spectator.getByRole("list", { name: "What has happened" }), /^Player 1 resigns/);
  await page.getByRole("link", { name: "New match" }).click();
  await shows(page.getByRole("heading", { level: 1 }), /Start a match/);
});

test("a seat resigns among three, and the others play on", async () => {
  const position = "p1 { board[red] [archery] } p2 {} p3 {}";
  const { links } = await create(server, "innovation", { position });
  const [first, second] = [await open(links[0]), await open(links[1])];
  first.on("dialog", (dialog) => dialog.accept());
  await first.getByRole("button", { name: "Resign" }).click();
  await shows(seat(second, 1), /Player 1 resigned/);
  await shows(second.getByRole("list", { name: "What has happened" }), /Player 1 resigns/);
  await shows(prompt(second), /Your move/);
  await shows(prompt(first), /Watching/);
  assert.equal(await first.getByRole("button", { name: "Resign" }).count(), 0);
});

test("a host key is asked for, and needed", async (context) => {
  const key = "a key of sixteen or more";
  const guarded = await start(["serve", "--listen", "127.0.0.1:0", "--store", ":memory:"], { CANTRIP_HOST_KEY: key });
  context.after(() => guarded.stop());
  const page = await open(guarded.url);
  await page.getByRole("button", { name: "Start" }).click();
  await shows(page.getByRole("alert"), /host key/);
  await page.getByLabel("Host key").fill(key);
  await page.getByRole("button", { name: "Start" }).click();
  await shows(prompt(page), /Your move/);
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Resign" }).click();
  const guest = await open(page.url());
  await page.getByRole("button", { name: "Debug this match" }).click();
  await page.getByRole("slider").waitFor();

  await shows(prompt(guest), /won/);
  assert.equal(await guest.getByRole("button", { name: "Debug this match" }).count(), 0);
  await guest.getByRole("link", { name: "Rules", exact: true }).click();
  await guest.getByLabel("Host key").fill(key);
  await guest.keyboard.press("Enter");
  await guest.getByLabel("Find rules").waitFor();
  await Promise.all([page.close(), guest.close()]);
});
