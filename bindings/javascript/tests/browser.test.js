// The installed package in a page, a web worker and a Node.js worker, with no bundler.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import * as threads from "node:worker_threads";
import * as library from "cantrip";
import { tour } from "./portable.js";
import { example, serve, tools } from "./support.js";

const TYPES = { ".js": "text/javascript", ".html": "text/html", ".wasm": "application/wasm" };
const DIST = "/node_modules/cantrip/dist/";
const ALL = library.SHIPPED_PACKS;

let fetched = [];
const files = createServer(({ url }, response) => {
  fetched.push(url);
  const isFound = extname(url) in TYPES && existsSync(`.${url}`);
  response.writeHead(isFound ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" });
  response.end(isFound ? readFileSync(`.${url}`) : "");
}).listen(0, "127.0.0.1");
await once(files, "listening");
const origin = `http://127.0.0.1:${files.address().port}`;

const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const browser = await tools("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM, args });
after(() => browser.close().then(() => files.close()));

writeFileSync("blank.html", "<!doctype html>");
async function open(path = "/blank.html") {
  const page = await browser.newPage();
  fetched = [];
  await page.goto(origin + path);
  return page;
}

const expected = await tour(library, ALL);

test("under Node.js", () => {
  for (const { ending, checksums } of Object.values(expected.games)) {
    assert.deepEqual([ending, checksums[0]], ["rules", checksums[1]]);
  }
  assert.ok(expected.events.includes("moved"));
  assert.deepEqual([expected.isRandom, expected.nested], [true, [36, "LoadError"]]);
});

test("in a Node.js worker", async () => {
  writeFileSync(
    "thread.js",
    `import * as library from "cantrip"; import { tour } from "./portable.js";
    import { parentPort } from "node:worker_threads";
    parentPort.postMessage(await tour(library, library.SHIPPED_PACKS));`,
  );
  assert.deepEqual(await once(new threads.Worker("./thread.js"), "message"), [expected]);
});

test("in a page", async () => {
  const visit = async ([dist, names]) => (await import("/portable.js")).tour(await import(`${dist}index.js`), names);
  assert.deepEqual(await (await open()).evaluate(visit, [DIST, ALL]), expected);
});

test("in a web worker", async () => {
  writeFileSync(
    "worker.js",
    `import * as library from "${DIST}index.js"; import { tour } from "./portable.js";
    tour(library, library.SHIPPED_PACKS).then(postMessage, (error) => postMessage(String(error)));`,
  );
  const visit = () =>
    new Promise((resolve, reject) => {
      Object.assign(new Worker("/worker.js", { type: "module" }), {
        onmessage: ({ data }) => resolve(data),
        onerror: reject,
      });
    });
  assert.deepEqual(await (await open()).evaluate(visit), expected);
});

test("the manual's page runs, and fetches only the pack that it asks for", async () => {
  writeFileSync("manual.html", example("html"));
  await (await open("/manual.html")).getByText(/Seat 1 has \d+ moves/).waitFor();
  assert.deepEqual(
    fetched.filter((url) => /\.(rules|tests)\.js$|client/.test(url)),
    [`${DIST}generated/duel.rules.js`],
  );
});

test("a module that cannot be fetched is reported, and can be given from elsewhere", async () => {
  const visit = async (dist) => {
    const { load, setWasm } = await import(`${dist}index.js`);
    setWasm("/absent.wasm");
    const failure = await load("duel").catch(String);
    setWasm(await (await fetch(`${dist}cantrip.wasm`)).arrayBuffer());
    return [failure, (await load("duel")).start().phase];
  };
  assert.deepEqual(await (await open()).evaluate(visit, DIST), [
    `Error: cannot fetch ${origin}/absent.wasm: the status is 404`,
    "playing",
  ]);
});

test("the client plays in a page across a kill, and fetches no engine", async (t) => {
  const server = await serve(t, ["--origin", origin]);
  const page = await open();
  await page.exposeFunction("kill", () => server.restart());
  const visit = async ([dist, url]) => {
    const client = new (await import(`${dist}client/index.js`)).Client(url);
    const { match, tokens } = await client.call("match.create", { pack: "duel", bots: [null, "eager"], seed: 1 });
    const seat = client.subscribe({ match, token: tokens[0], after: 0 });
    const heard = [];
    let killed;
    for await (const { events, view } of seat) {
      heard.push(...events);
      if (view.legal.length) {
        killed ??= view.command === 3 ? globalThis.kill() : undefined;
        await seat.act(view.legal.at(-1));
      }
    }
    await killed;
    return [Boolean(killed), heard.every(({ seq }, index) => seq === index + 1), heard.at(-1).type];
  };
  assert.deepEqual(await page.evaluate(visit, [DIST, server.url]), [true, true, "ended"]);
  assert.deepEqual(
    fetched.filter((url) => /wasm|engine|rules/.test(url)),
    [],
  );
});
