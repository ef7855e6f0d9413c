// Keeps a stream of notifications going across broken connections, for one reader.
/// <reference lib="esnext.disposable" preserve="true" />
import { stringify } from "../json.js";
import { Channel, type Network, sleep } from "./channel.js";
import { ConnectionError, type ServerError } from "./errors.js";
import type { Link } from "./link.js";

/** @internal What a feed needs of its client. */
export interface Home {
  network: Network;
  feeds: Set<{ close(): void }>;
}

/**
 * Each has a connection of its own, since the server lets one connection have only one subscription for a viewer, and
 * one feed of results. Leaving a `for await` loop closes it.
 */
export abstract class Feed<T> implements AsyncIterableIterator<T> {
  #home: Home;
  #channel: Channel;
  #closing = new AbortController();
  #failure?: unknown;
  #readers: (() => void)[] = [];

  /** @internal */
  constructor(home: Home) {
    this.#home = home;
    this.#channel = new Channel(home.network);
    home.feeds.add(this);
  }

  /** @internal The request that starts it, from where it has got to. */
  protected abstract resume(): { method: string; params: object; match?: string };

  /** @internal Takes that request's result, or a notification. Returns an error if it must start again. */
  protected abstract receive(method: string | null, message: never): ServerError | ConnectionError | undefined;

  /** @internal What is ready for the reader. */
  protected abstract take(): T | undefined;

  /** Resolves, once the server has agreed, to a promise of why it then stopped. */
  #attach(): Promise<{ link: Link; stopped: Promise<ServerError | ConnectionError> }> {
    const { method, params, match } = this.resume();
    const accept = (result: never, link: Link) => {
      const stopped = new Promise<ServerError | ConnectionError>((resolve) => {
        const notify = (notification: string | null, message: unknown) => {
          let error;
          try {
            error = this.receive(notification, message as never);
          } catch (cause) {
            error = new ConnectionError("the server sent an update that makes no sense", false, { cause });
          }
          if (error) {
            resolve(error);
            link.end("the feed starts again");
          }
          this.wake();
        };
        link.listener = { notify, ended: resolve };
        notify(null, result);
      });
      return { link, stopped };
    };
    return this.#channel.send({ method, params: stringify(params), match, accept });
  }

  async #run(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; failures++) {
      const { link, stopped } = await this.#attach();
      const began = performance.now();
      const error = await stopped;
      if (!signal.aborted) {
        failures = performance.now() - began > this.#home.network.longestPause ? 0 : failures;
        const pause = this.#channel.pauseAfter(failures);
        this.#channel.leave(link, this.resume().match);
        this.#channel.report(error, pause);
        await sleep(pause, signal);
      }
    }
  }

  /** @internal */
  start(): this {
    this.#run().catch((error) => {
      this.#failure = this.#closing.signal.aborted ? undefined : error;
      this.close();
    });
    return this;
  }

  /** @internal */
  protected wake(): void {
    this.#readers.splice(0).forEach((reader) => reader());
  }

  /** What came before a failure is given first, and then the failure is thrown. */
  async next(): Promise<IteratorResult<T, undefined>> {
    for (;;) {
      const failure = this.#failure;
      const value = this.#closing.signal.aborted && !failure ? undefined : this.take();
      if (value !== undefined) {
        return { done: false, value };
      }
      if (failure) {
        this.#failure = undefined;
        throw failure;
      }
      if (this.#closing.signal.aborted) {
        return { done: true, value: undefined };
      }
      await new Promise<void>((resolve) => this.#readers.push(resolve));
    }
  }

  close(): void {
    this.#home.feeds.delete(this);
    this.#closing.abort();
    this.#channel.close();
    this.wake();
  }

  async return(): Promise<IteratorResult<T, undefined>> {
    this.close();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
