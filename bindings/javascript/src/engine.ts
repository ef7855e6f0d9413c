// Loads the WebAssembly module, and moves text and bytes in and out of its memory.
import { CantripError, type Status } from "./errors.js";
import { type Functions, STATUSES } from "./generated/library.js";

/** A URL, a response, bytes, or a compiled WebAssembly.Module. */
export type WasmSource = string | URL | Response | ArrayBuffer | Uint8Array | object;

/** @internal */
interface Exports extends Functions {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
  _initialize(): void;
}

export const OK = 0;
export const CANCELLED = 1;
export const END = 6;
export const NO_MEMORY = 8;
export const TEXT = 0;
export const JSON_FORMAT = 1;

const SHORT_TEXT = 64;
const RECENT_TEXTS = 4096;
const OUT_OF_MEMORY =
  "out of memory. What is no longer used is freed only between tasks, so in a long loop call free() on each match";

/** The library's messages name its C functions. */
const OWN_WORDS: Record<string, string> = {
  "call cantrip_view_follow": "call view.follow()",
  "call cantrip_match_record before the start": "start it with {journal: true}",
  "use cantrip_match_save_image": "use match.saveImage()",
  "use cantrip_match_restore_trusted": "use pack.restore(bytes, {trusted: true})",
};
const C_WORDS = new RegExp(Object.keys(OWN_WORDS).join("|"), "g");

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @internal */
export class Engine {
  readonly c: Exports;

  /** Two words, for what a function gives back through pointers. */
  readonly out: number;

  /** Set once a call has been cut short, after which the library's state cannot be trusted. */
  isBroken = false;

  #cause: unknown;
  #bytes = new Uint8Array();
  #recent = new Array<string>(RECENT_TEXTS).fill("");

  constructor(instance: WebAssembly.Instance) {
    const entries = Object.entries(instance.exports).map(([name, member]) => {
      const changesNothing = typeof member !== "function" || name.startsWith("cantrip_value_");
      return [name, changesNothing ? member : this.#guard(member as (...values: unknown[]) => unknown)];
    });
    this.c = { ...Object.fromEntries(entries) };
    this.c._initialize();
    this.out = this.c.malloc(8);
  }

  #guard(call: (...values: unknown[]) => unknown) {
    return (...values: unknown[]) => {
      if (!this.isBroken) {
        try {
          return call(...values);
        } catch (cause) {
          // The stack may be full, so this comes before any call.
          this.isBroken = true;
          this.#cause = cause;
        }
      }
      const cause = this.#cause;
      throw new CantripError("misuse", `the engine has stopped (${cause}); load the pack again`, { cause });
    };
  }

  /** When the memory grows, earlier arrays over it become empty. So this lasts only until the next call. */
  get bytes(): Uint8Array {
    return this.#bytes.length ? this.#bytes : (this.#bytes = new Uint8Array(this.c.memory.buffer));
  }

  word(index = 0): number {
    const bytes = this.bytes;
    const at = this.out + 4 * index;
    return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
  }

  /** The same few names and moves are read again and again, and comparing one is far quicker than decoding it. */
  text(pointer: number): string {
    const start = this.made(pointer) >>> 0;
    const bytes = this.bytes;
    let hash = 0;
    let length = 0;
    for (; bytes[start + length]; length++) {
      if (length === SHORT_TEXT || bytes[start + length] >= 0x80) {
        return decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
      }
      hash = (Math.imul(hash, 31) + bytes[start + length]) & (RECENT_TEXTS - 1);
    }
    const recent = this.#recent[hash];
    let isSame = recent.length === length;
    for (let at = 0; isSame && at < length; at++) {
      isSame = bytes[start + at] === recent.charCodeAt(at);
    }
    return isSame ? recent : (this.#recent[hash] = decoder.decode(bytes.subarray(start, start + length)));
  }

  /** Lends the library a copy, with a NUL after it. */
  lend<T>(data: string | Uint8Array, use: (pointer: number, length: number) => T): T {
    if (typeof data !== "string" && !(ArrayBuffer.isView(data) && data.BYTES_PER_ELEMENT === 1)) {
      throw new TypeError(`expected a string or a Uint8Array, not ${typeof data}`);
    }
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    const pointer = this.made(bytes.length < 2 ** 31 ? this.c.malloc(bytes.length + 1) : 0) >>> 0;
    try {
      this.bytes.set(bytes, pointer);
      this.bytes[pointer + bytes.length] = 0;
      return use(pointer, bytes.length);
    } finally {
      this.c.free(pointer);
    }
  }

  /** For a function that gives NULL when it is out of memory. */
  made(pointer: number): number {
    if (!pointer) {
      throw this.failure(NO_MEMORY);
    }
    return pointer;
  }

  failure(status: number, message = 0): CantripError {
    const name = STATUSES[status as keyof typeof STATUSES] as Status;
    const text = status === NO_MEMORY ? OUT_OF_MEMORY : (message && this.text(message)) || name;
    return new CantripError(
      name,
      text.replace(C_WORDS, (words) => OWN_WORDS[words]),
    );
  }
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) {
    return compile(await fetch(source));
  }
  if (source instanceof WebAssembly.Module) {
    return source;
  }
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return WebAssembly.compile(source as BufferSource);
  }
  const response = source as Response;
  if (!response.ok) {
    throw new Error(`cannot fetch ${response.url}: the status is ${response.status}`);
  }
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** The C library's snprintf brings in a few imports for files. They are never called. */
const UNUSED = new Proxy({}, { get: () => () => 0 });

let findModule = async (): Promise<WasmSource> => new URL("./cantrip.wasm", import.meta.url);
let compiled: Promise<WebAssembly.Module> | undefined;
let running: Promise<Engine> | undefined;

/** Says where the module is, if a bundler has not kept it beside the package's code. Call it before the first load. */
export function setWasm(source: WasmSource | (() => Promise<WasmSource>)): void {
  if (compiled) {
    throw new CantripError("misuse", "the module has been loaded already");
  }
  findModule = typeof source === "function" ? (source as () => Promise<WasmSource>) : async () => source;
}

async function instantiate(): Promise<Engine> {
  try {
    compiled ??= findModule().then(compile);
    return new Engine(await WebAssembly.instantiate(await compiled, { wasi_snapshot_preview1: UNUSED }));
  } catch (error) {
    compiled = running = undefined;
    throw error;
  }
}

/** @internal All packs share one instance. A load that failed is tried again, and one that has stopped is replaced. */
export async function getEngine(): Promise<Engine> {
  const awaited = (running ??= Promise.resolve().then(instantiate));
  const engine = await awaited;
  if (engine.isBroken && running === awaited) {
    running = undefined;
  }
  return engine.isBroken ? getEngine() : engine;
}

/** The bytes of WebAssembly memory. It is used again once freed, but never shrinks. */
export async function memorySize(): Promise<number> {
  return (await getEngine()).bytes.length;
}
