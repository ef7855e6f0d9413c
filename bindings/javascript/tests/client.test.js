// The client against the real server, through kills and through a go-between that loses or changes messages.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Client, ErrorCode } from "cantrip/client";
import WebSocket, { WebSocketServer } from "ws";
import { serve, SOLO } from "./support.js";

const TOY = ["--pack", "./toy.rules"];
const HOST_KEY = "a key of sixteen letters or more";

function connect(context, servers, settings = {}) {
  const client = new Client(servers, { firstPause: 5, longestPause: 100, ...settings });
  context.after(() => client.close());
  return client;
}

async function create(client, settings = {}) {
  const { match, tokens } = await client.call("match.create", { pack: "toy", ...settings });
  return tokens.map((token) => ({ match, token }));
}

const goldOf = (view) => view.players[0].fields.gold;

/** Passes messages on to `target`, if there is one. A hook that returns true has dealt with the message itself. */
async function mock(context, target, hooks = {}) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const state = { requests: [], connections: 0, ...hooks };
  server.on("connection", (near) => {
    state.connections++;
    const far = target && new WebSocket(target.url).on("error", () => {});
    const opened = far && once(far, "open").catch(() => {});
    const methods = new Map();
    const ends = {
      cut: () => (near.terminate(), true),
      write: (text) => near.send(text),
      send: (message) => (near.send(JSON.stringify({ jsonrpc: "2.0", ...message })), true),
    };
    near.on("close", () => far?.terminate());
    far?.on("close", ends.cut);
    near.on("message", async (text) => {
      const request = JSON.parse(text);
      const refuse = (code, data) => ends.send({ id: request.id, error: { code, message: "mock", data } });
      state.requests.push(request);
      methods.set(request.id, request.method);
      if (!state.onRequest?.(request, { ...ends, refuse })) {
        await opened;
        far?.send(String(text), () => {});
      }
    });
    far?.on("message", (text) => {
      const message = JSON.parse(text);
      if (!state.onReply?.(message.method ?? methods.get(message.id), message, ends)) {
        near.send(String(text));
      }
    });
  });
  await once(server, "listening");
  state.url = `ws://127.0.0.1:${server.address().port}/rpc`;
  state.close = () => {
    server.clients.forEach((socket) => socket.terminate());
    server.close();
  };
  context.after(state.close);
  return state;
}

async function history(client, seat) {
  const subscription = client.subscribe({ ...seat, after: 0 });
  const { value } = await subscription.next();
  subscription.close();
  return value.events;
}

test("every method takes effect once, though its first reply is lost", async (t) => {
  const server = await serve(t);
  const seen = new Set();
  const between = await mock(t, server, {
    onReply: (method, _, { cut }) => !seen.has(method) && seen.add(method) && cut(),
  });
  const client = connect(t, between.url);
  const text = readFileSync("toy.rules", "utf8") + "event gift() from host\non gift { players[0].gold += 20 }\n";
  await client.call("pack.load", { pack: "toy", files: [{ name: "toy.rules", text: "pack toy {}" }] });
  await client.call("pack.load", { pack: "toy", files: [{ name: "toy.rules", text }] });
  const [seat, other] = await create(client, { undo: true });
  const { match } = seat;
  const creations = between.requests.filter(({ method }) => method === "match.create");
  assert.deepEqual([creations.length, typeof creations[0].params.key], [2, "string"]);
  assert.deepEqual(creations[0].params, creations[1].params);

  await client.call("match.act", { ...seat, command: 1, move: "earn" });
  await client.call("match.send", { match, event: "gift" });
  await client.call("match.send", { match, event: "gift" });
  await client.call("match.undo", { match });
  assert.equal(goldOf(await client.call("match.view", seat)), 21);
  const { token } = await client.call("match.reissue", { match, seat: 2 });
  await assert.rejects(client.call("match.view", other), { name: "ServerError", code: ErrorCode.FORBIDDEN });
  assert.deepEqual((await client.call("match.resign", { match, token })).view.winners, [1]);
  await assert.rejects(client.call("match.resign", { match, token }), { code: ErrorCode.REFUSED });
  assert.match((await client.call("match.journal", { match })).journal, /p1 earn ; ok/);
  assert.deepEqual(await client.call("match.delete", { match }), {});
  await assert.rejects(client.call("match.view", { match }), { code: ErrorCode.NOT_FOUND });
  assert.deepEqual(await client.call("pack.unload", { pack: "toy" }), {});
  await assert.rejects(create(client), { code: ErrorCode.NOT_FOUND });
});

test("calls on a match keep their order when one must be sent again", async (t) => {
  let count = 0;
  const between = await mock(t, await serve(t, TOY), {
    onRequest: (_, { refuse, cut }) => [false, () => refuse(ErrorCode.UNAVAILABLE), false, cut][count++ % 4]?.call?.(),
  });
  const client = connect(t, between.url);
  const [seat] = await create(client);
  const moves = Array.from({ length: 10 }, (_, index) =>
    client.call("match.act", { ...seat, command: index + 1, move: "earn" }),
  );
  assert.deepEqual(
    (await Promise.all(moves)).map(({ view }) => goldOf(view)),
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
  );
});

test("through cuts, kills and restarts, no move or event is lost or doubled", async (t) => {
  const MOVES = 60;
  const server = await serve(t, TOY);
  let messages = 0;
  const cutSome = (...given) => ++messages % 13 === 0 && given.at(-1).cut();
  const client = connect(t, (await mock(t, server, { onRequest: cutSome, onReply: cutSome })).url);
  const seats = await create(client, { options: { bonus: 100 } });
  let restarts = Promise.resolve();
  async function play(seat) {
    const heard = [];
    const subscription = client.subscribe({ ...seat, after: 0 });
    let made = 0;
    for await (const { events, view } of subscription) {
      heard.push(...events);
      if (seat.token && made < MOVES) {
        assert.equal(view.command, ++made);
        if (seat === seats[0] && made % 12 === 0) {
          restarts = restarts.then(() => server.restart(made === 24 ? "SIGTERM" : "SIGKILL"));
        }
        await subscription.act("earn");
      } else if (seat === seats[0] && !view.over && view.players[1].fields.gold === 100 + MOVES) {
        await subscription.act("win");
      }
    }
    return heard;
  }
  const viewers = [...seats, { match: seats[0].match }];
  const heard = await Promise.all(viewers.map(play));
  await restarts;
  assert.deepEqual(heard, await Promise.all(viewers.map((viewer) => history(client, viewer))));
  const { journal } = await client.call("match.journal", { match: seats[0].match });
  assert.deepEqual([journal.match(/^p1 earn /gm).length, journal.match(/^p2 earn /gm).length], [MOVES, MOVES]);
});

test("a subscription mends a drop, a gap, a repeat and a silence", async (t) => {
  const server = await serve(t, TOY);
  const direct = connect(t, server.url);
  const [seat] = await create(direct);
  let isMute = false;
  const mishaps = [
    (_, { send }) => send({ method: "match.dropped", params: { error: { code: ErrorCode.UNAVAILABLE, message: "" } } }),
    (update, { send }) => send({ ...update, params: { ...update.params, events: update.params.events.slice(1) } }),
    (update, { send }) => send(update) && send(update),
    () => (isMute = true),
  ];
  const between = await mock(t, server, {
    onRequest: ({ method }) => (isMute &&= method !== "match.subscribe"),
    onReply: (method, message, ends) => method === "match.update" && mishaps.shift()?.(message, ends),
  });
  const subscription = connect(t, between.url, { timeout: 600 }).subscribe(seat);
  const { view, events: heard } = (await subscription.next()).value;
  assert.deepEqual(heard, []);
  for (let command = 1; command <= 5; command++) {
    await direct.call("match.act", { ...seat, command, move: "earn" });
    for (let gold; gold !== command;) {
      const { value } = await subscription.next();
      heard.push(...value.events);
      gold = goldOf(value.view);
    }
  }
  assert.deepEqual(heard, (await history(direct, seat)).slice(view.seq));
  assert.ok(between.connections >= 4);
});

test("a subscription ends with the cause when its token is reissued, and twins do not disturb each other", async (t) => {
  const client = connect(t, (await serve(t)).url);
  await client.call("pack.load", { pack: "toy", files: SOLO });
  const [seat] = await create(client, { undo: true });
  const twins = [client.subscribe(seat), client.subscribe({ ...seat, events: false })];
  await Promise.all(twins.map((each) => each.next()));
  await Promise.all([twins[0].act("earn"), twins[0].act("earn")]); // A double click is one move.
  await Promise.all([twins[0].act({ text: "earn" }, { queue: true }), twins[0].undo({ queue: true })]);
  assert.equal(goldOf((await twins[0].next()).value.view), 1);
  await assert.rejects(twins[1].act("gamble"), { code: ErrorCode.CONFLICT });
  assert.deepEqual((await twins[1].next()).value.events, []);
  await client.call("match.reissue", { match: seat.match, seat: 1 });
  await assert.rejects(twins[0].next(), { code: ErrorCode.FORBIDDEN });
});

test("views that come as changes are whole, and the reader may alter them", async (t) => {
  const server = await serve(t);
  const sent = [];
  const between = await mock(t, server, { onReply: (_, { params }) => void (params && sent.push(params)) });
  const [direct, client] = [connect(t, server.url), connect(t, between.url)];
  const seats = await create(direct, { pack: "innovation", seed: 1 });
  const subscription = client.subscribe(seats[0]);
  const kept = [];
  for (let turn = 0; turn < 40; turn++) {
    const views = await Promise.all(seats.map((seat) => direct.call("match.view", seat)));
    if (!isDeepStrictEqual(kept.at(-1)?.[1], views[0])) {
      const { view } = (await subscription.next()).value;
      assert.deepEqual(view, views[0]);
      if (turn % 2) {
        view.players.reverse().forEach((player) => delete player.zones);
      }
      kept.push([view, views[0], structuredClone(view)]);
    }
    const mover = views.findIndex((view) => view.legal.length);
    const { command, legal } = views[mover];
    await direct.call("match.act", { ...seats[mover], command, move: legal[turn % legal.length] });
  }
  kept.forEach(([view, , copy]) => assert.deepEqual(view, copy));
  assert.ok(sent.length > 20 && sent.every((update) => update.changes && !update.view));
});

test("a change reaches a field named __proto__, and keeps a large number exact", async (t) => {
  const answers = [
    '{"id":1,"result":{"view":{"seq":0},"events":[]}}',
    '{"method":"match.update","params":{"changes":[{"seq":0,"fields":{"gone":1}}]}}',
    '{"method":"match.update","params":{"changes":{"seq":1,"fields":{"gone":[],"__proto__":[[9007199254740993]]}}}}',
  ];
  const server = await mock(t, null, { onRequest: (_, { write }) => (answers.forEach(write), true) });
  for await (const { view } of connect(t, server.url).subscribe({ match: "m", events: false })) {
    if (view.seq) {
      assert.deepEqual(Object.entries(view.fields), [["__proto__", [9007199254740993n]]]);
      break;
    }
  }
});

test("results are followed across a kill", async (t) => {
  const server = await serve(t, TOY, { CANTRIP_HOST_KEY: HOST_KEY });
  const client = connect(t, server.url, { hostKey: HOST_KEY });
  const results = client.results();
  for (let round = 0; round < 3; round++) {
    const [seat] = await create(client);
    await client.call("match.act", { ...seat, command: 1, move: "win" });
    assert.equal((await results.next()).value.match, seat.match);
    await server.restart();
  }
  assert.throws(() => connect(t, server.url).results(), /needs a host key/);
});

test("a redirect is followed for that match alone, and left when its server goes", async (t) => {
  const server = await serve(t, TOY, { CANTRIP_HOST_KEY: HOST_KEY });
  const owner = await mock(t, server);
  const home = await mock(t, server, {
    onRequest: ({ params }, { refuse }) => params.match && refuse(ErrorCode.ELSEWHERE, { address: owner.url }),
  });
  const client = connect(t, home.url, { hostKey: HOST_KEY });
  const [seat] = await create(client);
  const subscription = client.subscribe(seat);
  await subscription.next();
  await subscription.act("earn");
  await client.call("match.describe", seat);
  for (const token of [undefined, null, ""]) {
    await assert.rejects(client.call("match.journal", { match: seat.match, token }), /the token has no value/);
  }
  await create(client);
  assert.deepEqual(
    home.requests.map(({ method }) => method),
    ["match.create", "match.subscribe", "match.act", "match.create"],
  );
  assert.deepEqual(owner.requests[1].params, home.requests[2].params);
  assert.ok(!JSON.stringify(owner.requests).includes(HOST_KEY));

  // Until the lease ends, clients are still sent to the server that has died.
  owner.close();
  const moved = subscription.act("earn", { queue: true });
  await setTimeout(200);
  home.onRequest = null;
  await moved;
  assert.equal(goldOf((await subscription.next()).value.view), 2);
});

test("a redirect of a request on no match holds for that request alone", async (t) => {
  const server = await serve(t, TOY);
  const owner = await mock(t, server);
  const home = await mock(t, server, {
    onRequest: ({ method }, { refuse }) =>
      method === "match.create" && refuse(ErrorCode.ELSEWHERE, { address: owner.url }),
  });
  const client = connect(t, home.url);
  await create(client);
  await client.call("pack.list");
  assert.deepEqual(
    owner.requests.map(({ params }) => params),
    [home.requests[0].params],
  );
});

test("no secret goes to a place that is not trusted", async (t) => {
  const other = await mock(t, null);
  const seat = { match: "m", token: "secret" };
  const redirecting = (address, code = ErrorCode.ELSEWHERE) =>
    mock(t, null, { onRequest: (_, { refuse }) => refuse(code, { address }) });
  const assertRefused = (client) =>
    assert.rejects(client.call("match.view", seat, { signal: AbortSignal.timeout(10_000) }), {
      name: "ConnectionError",
      message: /not trusted/,
      mayHaveApplied: false,
    });

  for (const address of [
    other.url.replace("ws:", "http:"),
    other.url.replace("//", "//user:word@"),
    `${other.url}#`,
    "/rpc",
    undefined,
  ]) {
    await assertRefused(connect(t, (await redirecting(address)).url));
  }
  const home = await redirecting(other.url);
  await assertRefused(connect(t, home.url, { trust: ({ port }) => port === new URL(home.url).port }));

  // The mock has no TLS, so this class only lets the client think that it has.
  class Secure extends WebSocket {
    constructor(url) {
      super(url.replace("wss:", "ws:"));
    }
  }
  await assertRefused(connect(t, home.url.replace("ws:", "wss:"), { WebSocket: Secure }));

  const web = createServer((_, response) => response.writeHead(307, { location: other.url }).end()).listen(
    0,
    "127.0.0.1",
  );
  t.after(() => web.close());
  await once(web, "listening");
  for (const url of [
    `http://127.0.0.1:${web.address().port}`,
    (await redirecting(other.url, ErrorCode.UNAVAILABLE)).url,
  ]) {
    await assert.rejects(connect(t, url).call("match.view", seat, { signal: AbortSignal.timeout(200) }), /aborted/);
  }
  assert.equal(other.connections, 0);
});

test("pauses double up to the longest, also in a loop of redirects", async (t) => {
  for (const mishap of ["cut", "refuse"]) {
    const home = await mock(t, null, {
      onRequest: (_, ends) => ends[mishap](ErrorCode.ELSEWHERE, { address: home.url }),
    });
    const pauses = [];
    const client = connect(t, home.url, {
      firstPause: 8,
      longestPause: 64,
      onRetry: (_, pause) => pauses.push(pause) === 6 && client.close(),
    });
    await assert.rejects(client.call("match.view", { match: "m" }), {
      message: /closed/,
      mayHaveApplied: mishap === "cut",
    });
    [8, 16, 32, 64, 64, 64].forEach((most, index) => assert.ok(pauses[index] >= most / 2 && pauses[index] <= most));
    assert.equal(home.requests.length, mishap === "cut" ? 6 : 7);
  }
});

test("another server is tried, and a wrong address fails", async (t) => {
  const gone = await serve(t);
  const [mute, server] = [await mock(t, null), await serve(t)];
  await gone.stop();
  const { packs } = await connect(t, [gone.url, mute.url, server.url], { timeout: 500 }).call("pack.list");
  assert.ok(packs.some(({ pack }) => pack === "duel"));
  await assert.rejects(connect(t, gone.url, { timeout: 100 }).call("pack.list"), {
    message: /cannot reach/,
    mayHaveApplied: false,
  });
});

test("an address needs its scheme", () => {
  for (const address of ["ftp://127.0.0.1", "127.0.0.1:41501", "localhost:41501", "127.0.0.1"]) {
    assert.throws(() => new Client(address), { name: "TypeError", message: /starts with ws:/ });
  }
});

test("only a subscription with no token key is a spectator's", async (t) => {
  const client = connect(t, (await serve(t)).url);
  const { match } = await client.call("match.create", { pack: "duel" });
  for (const token of [undefined, null, ""]) {
    assert.throws(() => client.subscribe({ match, token }), { name: "TypeError", message: /token has no value/ });
  }
  assert.deepEqual((await client.subscribe({ match }).next()).value.view.legal, []);
});

test("the server's limits: a rate is waited out, and a message that is too long fails alone", async (t) => {
  const client = connect(t, (await serve(t, [...TOY, "--limit", "rate=50", "--limit", "message=4096"])).url);
  const calls = [client.call("pack.list"), create(client, { position: " ".repeat(5000) }), client.call("pack.list")];
  const outcomes = await Promise.allSettled(calls);
  assert.deepEqual(
    outcomes.map(({ reason }) => reason?.data.limit),
    [undefined, "message", undefined],
  );
  assert.equal((await Promise.all(Array.from({ length: 60 }, () => client.call("pack.list")))).length, 60);
});

test("64-bit integers are exact both ways", async (t) => {
  const client = connect(t, (await serve(t, TOY)).url);
  const [seat] = await create(client, { seed: 2n ** 64n - 1n, options: { bonus: 2n ** 62n } });
  const { view } = await client.call("match.act", { ...seat, command: 1, move: "earn" });
  assert.equal(goldOf(view), 2n ** 62n + 1n);
  await client.call("match.resign", seat);
  assert.match((await client.call("match.journal", { match: seat.match })).journal, /^seed 18446744073709551615$/m);
  await assert.rejects(create(client, { seed: 2 ** 60 }), RangeError);
});
