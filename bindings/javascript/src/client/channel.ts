// Sends a request again and again, to the right server, until it has a final answer. doc/server.md gives the rules.
import { ErrorCode } from "../generated/protocol.js";
import { ConnectionError, ServerError } from "./errors.js";
import { Link, type WebSocketClass } from "./link.js";

export interface ChannelSettings {
  /** Milliseconds of silence after which a connection is given up. The default is 15,000. */
  timeout?: number;
  /** The pause before a retry doubles from the first to the longest. The defaults are 100 and 5,000 milliseconds. */
  firstPause?: number;
  longestPause?: number;
  /** Narrows where a server may send this client, with its tokens and keys. */
  trust?: (address: URL) => boolean;
  /** Hears of each failure that will be tried again, so that a game can show that it is reconnecting. */
  onRetry?: (error: ServerError | ConnectionError, pause: number) => void;
  WebSocket?: WebSocketClass;
}

/** What all the channels of one client share. */
export interface Network extends Required<ChannelSettings> {
  servers: string[];
  /** The place in `servers` of the one to try. */
  current: number;
  hasAnswered: boolean;
}

export interface Request<T> {
  method: string;
  /** As JSON. */
  params: string;
  /** The match that it is about. */
  match?: string;
  signal?: AbortSignal;
  /** It is called before any later message is read. */
  accept(result: never, link: Link): T;
  /** Tells whether a refusal only shows that an earlier try took effect, and if so gives the result. */
  recover?(error: ServerError): Promise<T | undefined>;
}

const MOST_ROUTES = 10_000;
const MOST_PATIENCE = 8;

export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}

/** The limits `rate` and `batch` refuse a request only for the moment. */
function passes({ code, data }: ServerError): boolean {
  const isBusy = code === ErrorCode.LIMIT && (data?.limit === "rate" || data?.limit === "batch");
  return isBusy || code === ErrorCode.UNAVAILABLE || code === ErrorCode.ELSEWHERE;
}

export class Channel {
  #network: Network;
  #links = new Map<string, Link>();
  #owners = new Map<string, string>();
  #underWay = new Set<AbortController>();
  #isClosed = false;

  /** A slow answer must get through in the end, so each silence in a row makes the next wait longer. */
  #patience = 1;

  /** All requests wait for one pause after a failed connection, so that many make no more tries than one. */
  #rests = new Map<string, { link: Link; failures: number; until: number }>();

  constructor(network: Network) {
    this.#network = network;
  }

  /** Pauses are partly random, so that the clients of a server that restarts do not all come back at once. */
  pauseAfter(failures: number): number {
    const { firstPause, longestPause } = this.#network;
    return Math.min(longestPause, firstPause * 2 ** failures) * (0.5 + Math.random() / 2);
  }

  /** An exception in the user's function is reported as any listener's is, and loses no request. */
  report(error: ServerError | ConnectionError, pause: number): void {
    try {
      this.#network.onRetry(error, pause);
    } catch (thrown) {
      console.error(thrown);
    }
  }

  #addressOf(match: string | undefined): string {
    const { servers, current } = this.#network;
    return (match !== undefined && this.#owners.get(match)) || servers[current];
  }

  #linkTo(address: string): Link {
    let link = this.#links.get(address);
    if (!link || link.isEnded) {
      link = new Link(address, this.#network.WebSocket, this.#network.timeout * this.#patience);
      this.#links.set(address, link);
    }
    return link;
  }

  /** Leaves a server that has failed, for any other. */
  leave(link: Link, match: string | undefined): void {
    const network = this.#network;
    this.#owners.delete(match ?? "");
    if (network.servers[network.current] === link.address) {
      network.current = (network.current + 1) % network.servers.length;
    }
    const rest = this.#rests.get(link.address);
    if (link.isEnded && rest?.link !== link) {
      const failures = rest && !link.hasAnswered ? rest.failures + 1 : 0;
      this.#rests.set(link.address, { link, failures, until: performance.now() + this.pauseAfter(failures) });
      this.#patience = link.wasSilent ? Math.min(MOST_PATIENCE, 2 * this.#patience) : this.#patience;
    }
  }

  /** Only -32008 names a server to trust. Secrets that came over TLS never go on without it. */
  #trusts(address: unknown, from: string): address is string {
    let url;
    try {
      url = new URL(address as string);
    } catch {
      return false;
    }
    const isSafe = url.protocol === "wss:" || (url.protocol === "ws:" && from.startsWith("ws:"));
    return isSafe && !url.username && !url.password && !url.href.includes("#") && this.#network.trust(url);
  }

  /** Gives the address that a refusal names, and keeps it for that match alone. */
  #follow(error: ServerError, from: string, match: string | undefined, mayHaveApplied: boolean): string {
    const named = error.data?.address;
    if (!this.#trusts(named, from)) {
      const message = `the server named '${named}' as the place to go, which is not trusted`;
      throw new ConnectionError(message, mayHaveApplied, { cause: error });
    }
    const { href } = new URL(named);
    if (this.#owners.size >= MOST_ROUTES) {
      this.#owners.clear();
    }
    if (match !== undefined) {
      this.#owners.set(match, href);
    }
    return href;
  }

  #try<T>(link: Link, request: Request<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const abandon = () => reject(new ConnectionError("abandoned", withdraw()));
      const withdraw = link.send({
        method: request.method,
        params: request.params,
        settle: (error, result) => {
          signal.removeEventListener("abort", abandon);
          this.#network.hasAnswered ||= link.hasAnswered;
          try {
            return error ? reject(error) : resolve(request.accept(result as never, link));
          } catch (flaw) {
            reject(flaw);
          }
        },
      });
      signal.addEventListener("abort", abandon);
    });
  }

  async #persist<T>(request: Request<T>, signal: AbortSignal): Promise<T> {
    const network = this.#network;
    const began = performance.now();
    const untried = new Set(network.servers);
    let mayHaveApplied = false;
    let redirect: string | undefined;
    for (let failures = 0; !signal.aborted;) {
      const address: string = redirect ?? this.#addressOf(request.match);
      const rest = (this.#rests.get(address)?.until ?? 0) - performance.now();
      if (rest > 0) {
        await sleep(rest, signal);
        continue;
      }
      const link = this.#linkTo(address);
      try {
        const result = await this.#try(link, request, signal);
        this.#patience = 1;
        return result;
      } catch (error) {
        if (error instanceof ServerError && !passes(error)) {
          const recovered = mayHaveApplied ? await request.recover?.(error) : undefined;
          return recovered ?? Promise.reject(error);
        }
        if (!(error instanceof ServerError || error instanceof ConnectionError)) {
          throw error;
        }
        const code = error instanceof ServerError ? error.code : 0;
        mayHaveApplied ||= error instanceof ServerError ? code === ErrorCode.UNAVAILABLE : error.mayHaveApplied;
        if (signal.aborted) {
          break;
        }
        const goesAtOnce: boolean = code === ErrorCode.ELSEWHERE && !redirect;
        redirect = undefined;
        if (code === ErrorCode.ELSEWHERE) {
          redirect = this.#follow(error as ServerError, address, request.match, mayHaveApplied);
        } else if (code !== ErrorCode.LIMIT) {
          this.leave(link, request.match);
        }
        untried.delete(address);
        // A wrong address must not wait for ever.
        if (!network.hasAnswered && !mayHaveApplied && !untried.size && performance.now() - began >= network.timeout) {
          throw new ConnectionError(`cannot reach ${error.message}`, false, { cause: error });
        }
        if (!goesAtOnce) {
          const pause = this.pauseAfter(failures++);
          this.report(error, pause);
          await sleep(pause, signal);
        }
      }
    }
    const cause = this.#isClosed ? "the client has been closed" : "the call has been aborted";
    throw new ConnectionError(cause, mayHaveApplied, { cause: request.signal?.reason });
  }

  /** It waits for `turn` before the first try. */
  async send<T>(request: Request<T>, turn?: Promise<unknown>): Promise<T> {
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (this.#isClosed || request.signal?.aborted) {
      abort();
    }
    request.signal?.addEventListener("abort", abort);
    this.#underWay.add(controller);
    try {
      if (turn && !controller.signal.aborted) {
        await Promise.race([turn, new Promise((resolve) => controller.signal.addEventListener("abort", resolve))]);
      }
      return await this.#persist(request, controller.signal);
    } finally {
      request.signal?.removeEventListener("abort", abort);
      this.#underWay.delete(controller);
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#underWay.forEach((controller) => controller.abort());
    this.#links.forEach((link) => link.end("the client has been closed"));
  }
}
