// The package's public names, for browsers and workers.
import { readNothing, type Source } from "./files.js";
import { loadWith, type LoadSettings, type Pack } from "./pack.js";

export type { Integer } from "./arguments.js";
export { memorySize, setWasm, type WasmSource } from "./engine.js";
export { CantripError, type Diagnostic, LoadError, type Status } from "./errors.js";
export { type RulesFile, SHIPPED_PACKS, type ShippedPack, type Source } from "./files.js";
export type { Json, JsonObject } from "./json.js";
export { Bot, HOST, Match, SPECTATOR } from "./match.js";
export type { Ending, MatchSettings, OptionValue, Outcome, Phase } from "./match.js";
export type { Move } from "./move.js";
export { type Description, Expression, type LoadSettings, Pack, type RestoreSettings } from "./pack.js";
export { Replay, type ReplayStep } from "./replay.js";
export { Search, type SearchedMove } from "./search.js";
export { type Data, type Message, type Place, type Thing, Value, type ValueType } from "./value.js";
export { GAME, type Modifier, ROOT, type Step, type Tooltip, View } from "./view.js";

/** Loads a shipped pack by its name, or files that are given. */
export function load(source: Source, settings: LoadSettings = {}): Promise<Pack> {
  return loadWith(readNothing, source, settings);
}
