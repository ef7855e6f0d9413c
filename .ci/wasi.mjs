// Runs a WASI program that reads files under the current folder. usage: node wasi.mjs PROGRAM ARGUMENT...
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

// With these, some versions of Node.js crash in a WASI call once the memory has grown.
setFlagsFromString("--no-turbo-fast-api-calls");

const wasi = new WASI({ version: "preview1", args: process.argv.slice(2), preopens: { ".": "." }, returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
process.exitCode = wasi.start(instance);
