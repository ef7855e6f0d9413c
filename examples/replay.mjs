// Drives libcantrip as WebAssembly. It verifies journals, and prints each one's number of steps and last checksum.
// usage: node replay.mjs cantrip.wasm JOURNAL...
import { readFileSync } from "node:fs";

const OK = 0, END = 6;
const [modulePath, ...journals] = process.argv.slice(2);

// The C library's snprintf brings in a few imports for files. They are never called, so any function will do.
const unused = new Proxy({}, { get: () => () => 0 });
const { instance } = await WebAssembly.instantiate(readFileSync(modulePath), { wasi_snapshot_preview1: unused });
const library = instance.exports;
library._initialize();

// The memory can move when it grows, so a view of it lasts only until the next call.
const memory = () => new Uint8Array(library.memory.buffer);
const readText = (address) => new TextDecoder().decode(memory().subarray(address, memory().indexOf(0, address)));

function copyIn(bytes) {
  const address = library.malloc(bytes.length);
  memory().set(bytes, address);
  return address;
}

for (const path of journals) {
  const journal = readFileSync(path);
  const name = copyIn(new TextEncoder().encode(path + "\0"));
  const text = copyIn(journal);
  const replay = library.cantrip_replay_new(0, 0);
  let status = library.cantrip_replay_open(replay, name, text, journal.length);
  let steps = 0;
  while (status === OK && (status = library.cantrip_replay_step(replay)) === OK) {
    steps++;
  }
  if (status === END) {
    const checksum = BigInt.asUintN(64, library.cantrip_match_checksum(library.cantrip_replay_match(replay)));
    console.log(path, String(steps), checksum.toString(16).padStart(16, "0"));
  } else {
    console.error(readText(library.cantrip_replay_message(replay)));
    process.exitCode = 1;
  }
  library.cantrip_replay_free(replay);
  library.free(text);
  library.free(name);
}
