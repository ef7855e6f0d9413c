// A client for the server. It loads no WebAssembly.
/// <reference lib="esnext.disposable" preserve="true" />
import * as check from "../arguments.js";
import { ErrorCode, type Methods, TAKE_HOST_KEY } from "../generated/protocol.js";
import { type JsonObject, stringify } from "../json.js";
import { Channel, type ChannelSettings } from "./channel.js";
import { ConnectionError, type ServerError } from "./errors.js";
import type { Home } from "./feed.js";
import { Results } from "./results.js";
import { Subscription, type SubscriptionSettings } from "./subscription.js";

export type * from "../generated/protocol.js";
export { ErrorCode } from "../generated/protocol.js";
export type { Json, JsonObject } from "../json.js";
export { ConnectionError, ServerError } from "./errors.js";
export type { WebSocketClass } from "./link.js";
export { Results } from "./results.js";
export { type MoveToMake, Subscription, type SubscriptionSettings, type Update } from "./subscription.js";

export interface ClientSettings extends ChannelSettings {
  /** The server's host key. It goes with each method that takes one, but never with a request that has a token. */
  hostKey?: string;
}

/** Why each method is safe to send again. A method that is added to the protocol must be added here to compile. */
const RETRIES = {
  "match.create": "key",
  "match.send": "key",
  "match.undo": "key",
  "match.act": "numbered",
  "match.resign": "recovered",
  "match.delete": "recovered",
  "match.reissue": "harmless",
  "match.pause": "harmless",
  "match.view": "harmless",
  "match.describe": "harmless",
  "match.journal": "harmless",
  "match.list": "harmless",
  "pack.list": "harmless",
  "pack.describe": "harmless",
  "pack.load": "harmless",
  "pack.unload": "recovered",
  "results.read": "harmless",
  "rpc.discover": "harmless",
  "match.subscribe": null,
  "match.unsubscribe": null,
} as const satisfies Record<keyof Methods, string | null>;

export type Method = Exclude<keyof Methods, "match.subscribe" | "match.unsubscribe">;

/** A seed can also be a bigint. */
export type Params<M extends Method> = M extends "match.create"
  ? Omit<Methods[M]["params"], "seed"> & { seed?: Methods[M]["params"]["seed"] | bigint }
  : Methods[M]["params"];

type Arguments<M extends Method> =
  Record<string, never> extends Params<M>
    ? [params?: Params<M>, settings?: { signal?: AbortSignal }]
    : [params: Params<M>, settings?: { signal?: AbortSignal }];

function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** In a page, an address can be relative. A bare host and port must not pass for one. */
function parseAddress(server: string | URL): URL | null {
  try {
    return /^[^/]*:\d/.test(String(server)) ? null : new URL(server, globalThis.location?.href);
  } catch {
    return null;
  }
}

function addressOf(server: string | URL): string {
  const url = parseAddress(server);
  if (!url || !/^(ws|http)s?:$/.test(url.protocol)) {
    throw new TypeError(`a server's address starts with ws://, wss://, http:// or https://, and '${server}' does not`);
  }
  url.pathname = url.pathname === "/" ? "/rpc" : url.pathname;
  url.hash = "";
  return url.href.replace(/^http/, "ws");
}

function requireToken(params: object): void {
  if ("token" in params && !params.token) {
    throw new TypeError("the token has no value; give a seat's token, or leave the key out if this is for no seat");
  }
}

export class Client {
  #home: Home;
  #channel: Channel;
  #hostKey?: string;
  #isClosed = false;

  /** A server with no host key knows a host by its connection, or else by these, for each match and pack. */
  #ownKeys = new Map<string, string>();

  /** The end of each match's queue. A retry could otherwise fall behind a later request. */
  #turns = new Map<string, Promise<unknown>>();

  /** Give several servers if they share a store. It connects when it first needs to. */
  constructor(servers: string | URL | readonly (string | URL)[], settings: ClientSettings = {}) {
    check.settings(settings, ["hostKey", "timeout", "firstPause", "longestPause", "trust", "onRetry", "WebSocket"]);
    const {
      timeout = 15_000,
      firstPause = 100,
      longestPause = 5000,
      trust = () => true,
      onRetry = () => {},
    } = settings;
    const { WebSocket = globalThis.WebSocket } = settings;
    const addresses = [servers].flat().map(addressOf);
    if (addresses.length === 0 || !WebSocket) {
      throw new TypeError(
        WebSocket ? "a client needs a server's address" : "there is no WebSocket here; give one in the settings",
      );
    }
    if (![timeout, firstPause, longestPause].every((time) => time >= 1 && time <= 2 ** 27)) {
      throw new RangeError(`timeout, firstPause and longestPause must be from 1 to ${2 ** 27} milliseconds`);
    }
    const network = {
      servers: addresses,
      current: 0,
      hasAnswered: false,
      timeout,
      firstPause,
      longestPause,
      trust,
      onRetry,
      WebSocket,
    };
    this.#home = { network, feeds: new Set() };
    this.#channel = new Channel(network);
    this.#hostKey = settings.hostKey;
  }

  /** Adds what makes a request safe to retry, on any connection. */
  #complete(method: Method, given: object): JsonObject {
    const params = { ...given } as JsonObject;
    if (typeof params.seed === "bigint") {
      params.seed = String(params.seed);
    }
    if (RETRIES[method] === "key" && !params.token) {
      params.key ??= randomKey();
    }
    // A player's request that is relayed with no token must not run as the host, by its key or by its socket.
    if ("token" in params) {
      requireToken(params);
      return params;
    }
    const subject =
      method === "pack.load" || method === "pack.unload" ? `pack ${params.pack}` : `match ${params.match}`;
    const key =
      params.host_key ?? this.#hostKey ?? this.#ownKeys.get(subject) ?? (method === "pack.load" && randomKey());
    if (key && TAKE_HOST_KEY.includes(method)) {
      params.host_key = key;
    }
    return params;
  }

  #remember(method: Method, params: JsonObject, result: JsonObject): void {
    if (typeof result?.host_key === "string") {
      this.#ownKeys.set(method === "pack.load" ? `pack ${params.pack}` : `match ${result.match}`, result.host_key);
    } else if (method === "match.delete") {
      this.#ownKeys.delete(`match ${params.match}`);
    }
  }

  /** A second resignation, deletion or unloading is refused even though the first has taken effect. */
  async #recover(method: Method, params: JsonObject, { code }: ServerError, signal?: AbortSignal) {
    if ((method === "match.delete" || method === "pack.unload") && code === ErrorCode.NOT_FOUND) {
      return {};
    }
    if (method === "match.resign" && code === ErrorCode.REFUSED) {
      const accept = (result: Methods["match.view"]["result"]) => result;
      const view = await this.#channel.send({
        method: "match.view",
        params: stringify(params),
        match: params.match as string,
        signal,
        accept,
      });
      return view.resigned.includes(view.viewer) ? { outcome: "ok", view } : undefined;
    }
    return undefined;
  }

  /**
   * Calls a method of doc/protocol.md, and has it take effect once, however often it must be sent. Calls on one match
   * run in the order made. Once a server has answered this client, only `signal` or `close` makes a call give up.
   */
  async call<M extends Method>(method: M, ...[given, settings = {}]: Arguments<M>): Promise<Methods[M]["result"]> {
    const { signal } = check.settings(settings, ["signal"]);
    const params = this.#complete(method, given ?? {});
    if (!RETRIES[method] || params.follow) {
      throw new TypeError(
        method in RETRIES ? "use subscribe() or results() to follow" : `there is no method '${method}'`,
      );
    }
    const match = params.match as string | undefined;
    const turn = this.#turns.get(match ?? "");
    const accept = (result: JsonObject) => result;
    const recover = (error: ServerError) => this.#recover(method, params, error, signal);
    const sent = this.#channel.send<unknown>(
      { method, params: stringify(params), match, signal, accept, recover },
      turn,
    );
    if (match) {
      const done: Promise<unknown> = Promise.allSettled([turn, sent]).then(
        () => this.#turns.get(match) === done && this.#turns.delete(match),
      );
      this.#turns.set(match, done);
    }
    const result = await sent;
    this.#remember(method, params, result as JsonObject);
    return result as Methods[M]["result"];
  }

  #requireOpen(): void {
    if (this.#isClosed) {
      throw new ConnectionError("the client has been closed", false);
    }
  }

  /** Follows a match as a seat or a spectator, with no event missed or repeated. */
  subscribe(settings: SubscriptionSettings): Subscription {
    check.settings(settings, ["match", "token", "after", "events"]);
    requireToken(settings);
    this.#requireOpen();
    return new Subscription(this.#home, settings, (method, params, signal) =>
      this.call(method, params as never, { signal }),
    ).start();
  }

  /** Follows the results after a cursor. It needs the server's host key, or on a server with none, one match's. */
  results(settings: { after?: number; host_key?: string } = {}): Results {
    const { after = 0, host_key: key = this.#hostKey } = check.settings(settings, ["after", "host_key"]);
    this.#requireOpen();
    if (!key) {
      throw new TypeError("following results needs a host key, since the server forgets a connection that breaks");
    }
    return new Results(this.#home, key, after).start();
  }

  /** Ends its subscriptions, and makes the calls that are under way fail. */
  close(): void {
    this.#isClosed = true;
    this.#home.feeds.forEach((feed) => feed.close());
    this.#channel.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
