// What a call to the server can fail with.
import type { JsonObject } from "../json.js";

/** The server has refused a request. doc/protocol.md lists the codes, and `ErrorCode` names them. */
export class ServerError extends Error {
  override name = "ServerError";
  readonly code: number;
  readonly data?: JsonObject;

  constructor(error: { code: number; message: string; data?: JsonObject }) {
    super(error.message);
    this.code = error.code;
    this.data = error.data;
  }
}

/** A request has had no final answer. */
export class ConnectionError extends Error {
  override name = "ConnectionError";

  constructor(
    message: string,
    /** False if the request certainly changed nothing. Otherwise send it again with the same `command` or `key`. */
    readonly mayHaveApplied: boolean,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}
