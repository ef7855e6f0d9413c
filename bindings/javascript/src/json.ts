// Reads and writes JSON whose integers can need all 64 bits.

/** An integer that a number cannot hold exactly is a bigint. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const MAY_BE_LARGE = /(?:^|[:,[])\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** No key from the engine or the server has a NUL. */
const MARK = "\0digits";

export function exact(integer: bigint): number | bigint {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : integer;
}

export function parse<T>(text: string): T {
  if (!MAY_BE_LARGE.test(text)) {
    return JSON.parse(text);
  }
  const mark = (token: string) => (/^-?\d{16,}$/.test(token) ? JSON.stringify({ [MARK]: token }) : token);
  return JSON.parse(text.replace(STRING_OR_NUMBER, mark), (_, value) =>
    value?.[MARK] ? exact(BigInt(value[MARK])) : value,
  );
}

export function stringify(root: unknown): string {
  const text = JSON.stringify(root, (key, value) => {
    if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
      throw new RangeError(`'${key}' is ${value}, which is not exact; give a large integer as a bigint`);
    }
    return typeof value === "bigint" ? { [MARK]: String(value) } : value;
  });
  return text.replace(/\{"\\u0000digits":"(-?\d+)"\}/g, "$1");
}
