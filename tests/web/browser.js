// Starts the program on loopback and a headless Chromium, for the page's tests and for its screenshot.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

// Unlike `import`, this looks along NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

export const folder = mkdtempSync(join(tmpdir(), "cantrip-page-"));
const running = new Set();

process.on("exit", () => {
  running.forEach((child) => child.kill("SIGKILL"));
  rmSync(folder, { recursive: true, force: true });
});

export function cantrip(words, input = "") {
  return execFileSync(process.env.CANTRIP, words, {
    cwd: folder,
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });
}

/** Runs `serve` or `debug --web`, and returns once it has printed its address. */
export async function start(words, environment = {}) {
  const child = spawn(process.env.CANTRIP, words, { cwd: folder, env: { ...process.env, ...environment } });
  const ended = once(child, "close");
  let log = "";
  running.add(child);
  child.stderr.on("data", (text) => (log += text));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) {
    throw new Error(`the program did not start:\n${log}`);
  }
  return {
    url,
    async call(method, params) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
      const { result, error } = await (await fetch(new URL("/rpc", url), { method: "POST", body })).json();
      if (error) {
        throw Object.assign(new Error(error.message), error);
      }
      return result;
    },
    /** A status of 0 shows that the loop closed, and under a sanitizer that nothing leaked. */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      const [status] = await ended;
      running.delete(child);
      if (signal === "SIGTERM" && status !== 0) {
        throw new Error(`the program ended with status ${status}:\n${log}`);
      }
    },
  };
}

export function launch() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}
