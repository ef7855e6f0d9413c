// The package under Node.js, where the module and a user's packs are read from disk.
import { readFile } from "node:fs/promises";
import { setWasm } from "../engine.js";
import type { Source } from "../files.js";
import { loadWith, type LoadSettings, type Pack } from "../pack.js";
import { readDisk } from "./folders.js";
import "./random.js";

export * from "../index.js";

setWasm(() => readFile(new URL("../cantrip.wasm", import.meta.url)));

/** Loads a shipped pack by its name, a folder or a file by its path, or files that are given. */
export function load(source: Source, settings: LoadSettings = {}): Promise<Pack> {
  return loadWith(readDisk, source, settings);
}
