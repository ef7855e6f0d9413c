// Follows the server's feed of results.
import type { Notifications, Result } from "../generated/protocol.js";
import { Feed, type Home } from "./feed.js";

/** Gives each result once, in the order that the matches ended. */
export class Results extends Feed<Result> {
  #hostKey: string;
  #cursor: number;
  #waiting: Result[] = [];

  /** @internal */
  constructor(home: Home, hostKey: string, after: number) {
    super(home);
    this.#hostKey = hostKey;
    this.#cursor = after;
  }

  /** @internal */
  protected resume() {
    return { method: "results.read", params: { after: this.#cursor, follow: true, host_key: this.#hostKey } };
  }

  /** @internal */
  protected receive(method: string | null, { results, cursor }: Notifications["results.update"]) {
    if (method === null || method === "results.update") {
      this.#waiting.push(...results.filter((result) => result.cursor > this.#cursor));
      this.#cursor = Math.max(this.#cursor, cursor);
    }
    return undefined;
  }

  /** @internal */
  protected take(): Result | undefined {
    return this.#waiting.shift();
  }
}
