// The exceptions that stand for the library's statuses.
import type { STATUSES } from "./generated/library.js";

export type Status = Exclude<(typeof STATUSES)[keyof typeof STATUSES], "ok" | "cancelled" | "end">;

export class CantripError extends Error {
  override name = "CantripError";

  constructor(
    readonly status: Status,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export interface Diagnostic {
  file: string;
  line: number;
  column: number;
  message: string;
}

/** A pack's rules have errors. */
export class LoadError extends CantripError {
  override name = "LoadError";

  constructor(
    message: string,
    readonly errors: Diagnostic[],
    readonly warnings: Diagnostic[],
  ) {
    super("invalid", message);
  }
}
