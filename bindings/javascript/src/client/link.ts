// JSON-RPC over one WebSocket, from its opening until it breaks or falls silent.
import { parse } from "../json.js";
import { ConnectionError, ServerError } from "./errors.js";

/** What is needed of a WebSocket class, which a browser's and that of the package ws both have. */
export type WebSocketClass = new (url: string) => {
  readonly readyState: number;
  addEventListener(type: "open" | "close" | "error" | "message", listener: (event: object) => void): void;
  send(text: string): void;
  close(): void;
  terminate?(): void;
};

export interface Call {
  method: string;
  /** As JSON. */
  params: string;
  /** It is called before any later message is read. */
  settle(error: ServerError | ConnectionError | null, result?: unknown): void;
}

export interface Listener {
  notify(method: string, params: unknown): void;
  ended(error: ConnectionError): void;
}

interface Message {
  id?: number | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: ConstructorParameters<typeof ServerError>[0];
}

const OPEN = 1;

/** It changes nothing, and needs no secret. */
const PROBE: Call = { method: "pack.list", params: "{}", settle() {} };

export class Link {
  /** While it has one it stays open. Otherwise it closes once it is idle. */
  listener?: Listener;
  hasAnswered = false;
  isEnded = false;
  wasSilent = false;

  #socket: InstanceType<WebSocketClass>;
  #watchdog: ReturnType<typeof setInterval>;
  #calls = new Map<number, Call>();
  #lastId = 0;
  #hasOpened = false;
  #quietRounds = 0;

  constructor(
    readonly address: string,
    Socket: WebSocketClass,
    timeout: number,
  ) {
    const socket = (this.#socket = new Socket(address));
    socket.addEventListener("open", () => this.#open());
    socket.addEventListener("message", ({ data }: { data?: unknown }) => this.#receive(data));
    socket.addEventListener("error", ({ message }: { message?: string }) =>
      this.end(message || "the connection failed"),
    );
    socket.addEventListener("close", () => this.end("the connection was closed"));
    this.#watchdog = setInterval(() => this.#watch(), timeout / 3);
  }

  #open(): void {
    if (!this.isEnded) {
      this.#hasOpened = true;
      this.#quietRounds = 0;
      this.#calls.forEach((call, id) => this.#write(id, call));
    }
  }

  #write(id: number, { method, params }: Call): void {
    if (this.#hasOpened && this.#socket.readyState === OPEN) {
      this.#socket.send(`{"jsonrpc":"2.0","id":${id},"method":${JSON.stringify(method)},"params":${params}}`);
    }
  }

  /** Returns a function that withdraws the call if it can, and says whether it was too late. */
  send(call: Call): () => boolean {
    const id = ++this.#lastId;
    if (this.#calls.size === 0 && call !== PROBE) {
      this.#quietRounds = 0;
    }
    this.#calls.set(id, call);
    this.#write(id, call);
    return () => this.#hasOpened || !this.#calls.delete(id);
  }

  #receive(data: unknown): void {
    if (this.isEnded) {
      return;
    }
    let message: Message;
    try {
      message = parse(String(data));
    } catch {
      message = {};
    }
    if (!message?.method && !message?.error && message?.result === undefined) {
      this.end("what it sent is not JSON-RPC");
      return;
    }
    this.hasAnswered = true;
    this.#quietRounds = 0;
    if (message.method) {
      this.listener?.notify(message.method, message.params);
      return;
    }
    // Replies come in order, so one to a message that the server could not read is for the oldest call.
    const id = message.id ?? this.#calls.keys().next().value ?? 0;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    call?.settle(message.error ? new ServerError(message.error) : null, message.result);
  }

  /** It counts rounds and not time, since a browser holds back the timers of a hidden page. */
  #watch(): void {
    this.#quietRounds++;
    if (this.#quietRounds > 3 || (this.#quietRounds === 3 && !this.#calls.size)) {
      this.wasSilent = this.#hasOpened && this.#calls.size > 0;
      this.end("it did not answer in time");
    } else if (this.#quietRounds === 2 && this.listener && !this.#calls.size) {
      this.send(PROBE);
    }
  }

  end(cause: string): void {
    if (this.isEnded) {
      return;
    }
    this.isEnded = true;
    clearInterval(this.#watchdog);
    if (this.#socket.terminate) {
      this.#socket.terminate();
    } else {
      this.#socket.close();
    }
    const error = new ConnectionError(`${new URL(this.address).host}: ${cause}`, this.#hasOpened);
    this.#calls.forEach((call) => call.settle(error));
    this.#calls.clear();
    this.listener?.ended(error);
  }
}
