// What the tests share: the checkout, the program, and servers on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const top = (path) => join(process.env.TOP, path);

/** The checkout's tools, which are no part of the package. */
export const tools = createRequire(top("bindings/javascript/"));

export function run(program, ...words) {
  return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28, timeout: 120_000 });
}

export const cantrip = (...words) => run(process.env.CANTRIP, ...words);

/** A block of the manual's page. */
export const example = (tag) =>
  run("awk", "-v", `tag=${tag}`, "-f", top("tests/docs/extract.awk"), top("doc/javascript.md"));

/** The toy for one player, who can undo since nobody else could have moved. */
export const SOLO = [{ name: "solo.rules", text: readFileSync("toy.rules", "utf8").replace("2..3", "1") }];

export function folderWith(files = {}) {
  const folder = resolve(mkdtempSync("made-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Starts `cantrip serve`, until the test ends. It comes back from a restart with the same port and store. */
export async function serve(context, words = [], environment = {}) {
  const store = join(folderWith(), "matches.db");
  let child, ended;
  const server = {
    port: 0,
    async start() {
      const flags = ["--listen", `127.0.0.1:${server.port}`, "--store", store, ...words];
      const settings = { env: { ...process.env, ...environment }, stdio: ["ignore", "pipe", "ignore"] };
      child = spawn(process.env.CANTRIP, ["serve", ...flags], settings);
      ended = once(child, "close");
      const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
      server.port = Number(/http:\S+:(\d+)/.exec(line)[1]);
      server.url = `ws://127.0.0.1:${server.port}/rpc`;
    },
    async stop(signal = "SIGKILL") {
      child.kill(signal);
      await ended;
    },
    async restart(signal) {
      await server.stop(signal);
      await server.start();
    },
  };
  context.after(() => server.stop());
  await server.start();
  return server;
}
