// Checks arguments before they reach WebAssembly, which would wrap or truncate them without a word.

/** An integer of up to 64 bits. A number must be a safe integer. */
export type Integer = number | bigint;

function refuse(name: string, value: unknown, wanted: string): never {
  if (typeof value === "number" || typeof value === "bigint") {
    throw new RangeError(`${name} must be ${wanted}, not ${value}`);
  }
  throw new TypeError(`${name} must be ${wanted}, not ${value === null ? "null" : typeof value}`);
}

export function int32(name: string, value: number): number {
  return typeof value === "number" && (value | 0) === value ? value : refuse(name, value, "an integer of 32 bits");
}

export function viewer(value: number): number {
  return typeof value === "number" && (value | 0) === value
    ? value
    : refuse("the first argument", value, "a viewer (a seat from 1, HOST or SPECTATOR)");
}

function widen(name: string, value: Integer, wrap: (bits: number, value: bigint) => bigint, wanted: string): bigint {
  const wide = Number.isSafeInteger(value) ? BigInt(value) : value;
  return typeof wide === "bigint" && wrap(64, wide) === wide ? wide : refuse(name, value, wanted);
}

export function int64(name: string, value: Integer): bigint {
  return widen(name, value, BigInt.asIntN, "a safe integer, or a bigint of 64 bits");
}

export function seedOrRandom(seed: Integer | undefined): bigint {
  return seed === undefined
    ? crypto.getRandomValues(new BigUint64Array(1))[0]
    : widen("a seed", seed, BigInt.asUintN, "a safe integer from 0, or a bigint below 2n ** 64n");
}

export function string(name: string, value: string): string {
  if (typeof value !== "string") {
    throw new TypeError(`${name} must be a string, not ${typeof value}`);
  }
  if (value.includes("\0")) {
    throw new RangeError(`${name} cannot have a NUL in it`);
  }
  return value;
}

/** A misspelt setting must not be passed over. */
export function settings<T extends object>(given: T, known: readonly (keyof T & string)[]): T {
  if (typeof given !== "object" || given === null) {
    throw new TypeError(`the settings must be an object, with any of ${known.join(", ")}`);
  }
  for (const name of Object.keys(given)) {
    if (!(known as readonly string[]).includes(name)) {
      throw new TypeError(`there is no setting '${name}'; there are ${known.join(", ")}`);
    }
  }
  return given;
}
