/** @file JSON-RPC over a WebSocket that comes back by itself. */
import { recall, redraw } from "./shell.js";

const FORBIDDEN = -32001;
export const NOT_FOUND = -32002;
export const UNAVAILABLE = -32007;
const ELSEWHERE = -32008;
const PASSING = [UNAVAILABLE, ELSEWHERE];
const LONGEST_PAUSE = 4000;

export class Refusal extends Error {
  /** @param {{code: number, message: string, data?: {address?: string}}} error */
  constructor(error) {
    super(error.message);
    this.code = error.code;
    this.address = error.data?.address;
  }
}

/** @param {unknown} error */
export function isForbidden(error) {
  return error instanceof Refusal && error.code === FORBIDDEN;
}

/**
 * A number that is too large to be exact stays as its digits.
 * @param {string} text
 */
function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keepDigits = (_, value, context) =>
    typeof value === "number" && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
  return /[:,[]-?\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

/**
 * Checks the address that a server has sent the page to. Secrets that came over TLS never go on without it.
 * @param {string | undefined} named
 * @param {string} from
 */
function trusted(named, from) {
  try {
    const { protocol, username, password, href } = new URL(named ?? "");
    const isSafe = protocol === "wss:" || (protocol === "ws:" && from.startsWith("ws:"));
    if (isSafe && !username && !password && !href.includes("#")) {
      return href;
    }
  } catch {
    // It is no address at all.
  }
  throw new Error(`The server named '${named}' as the place to go, which is not trusted.`);
}

/** The parameter that proves the host, if the user has given one. */
export function hostKey() {
  return { host_key: recall("key", "", "sessionStorage") || null };
}

export class Connection {
  /** True from a break until the socket is open again. */
  isLost = false;
  /** Called when the socket opens after a break. */
  onReturn = () => {};
  /** @type {(method: string, parameters: any) => void} */
  onNotification = () => {};

  #isForOneMatch;
  #home;
  #next;
  /** Where the socket leads, or last led. */
  #address = "";
  #count = 0;
  #failures = 0;
  #isClosed = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {text: string, resolve: (result: any) => void, reject: (error: Refusal) => void}>} */
  #waiting = new Map();

  /**
   * Only a connection that is for one match moves to the server that has it. Any other sends just the request that was
   * redirected there, so that the host key does not follow with the rest.
   */
  constructor({ isForOneMatch = false, home = new URL("rpc", location.href).href.replace(/^http/, "ws") } = {}) {
    this.#isForOneMatch = isForOneMatch;
    this.#home = this.#next = home;
    this.#open();
  }

  #open() {
    if (this.#isClosed) {
      return;
    }
    this.#address = this.#next;
    this.#next = this.#home;
    const socket = (this.#socket = new WebSocket(this.#address));
    socket.onmessage = ({ data }) => this.#receive(parse(data));
    socket.onclose = () => this.restart();
    socket.onopen = () => {
      const wasLost = this.isLost;
      this.isLost = false;
      this.#failures = 0;
      this.#waiting.forEach(({ text }) => socket.send(text));
      if (wasLost) {
        this.onReturn();
      }
      redraw();
    };
  }

  /** Closing a socket that has not opened yet would put a warning in the console. */
  #abandon() {
    const socket = this.#socket;
    this.#socket = undefined;
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.onopen = () => socket.close();
      if (socket.readyState === WebSocket.OPEN) {
        socket.close();
      }
    }
  }

  /** Gives up the socket, and tries again. */
  restart() {
    if (this.#socket) {
      this.#abandon();
      this.isLost = true;
      this.#waiting.forEach(({ reject }) => reject(new Refusal({ code: UNAVAILABLE, message: "The link broke." })));
      this.#waiting.clear();
      setTimeout(() => this.#open(), Math.min(LONGEST_PAUSE, 200 * 2 ** this.#failures++));
      redraw();
    }
  }

  /** A call that is still waiting never returns. */
  close() {
    this.#isClosed = true;
    this.#abandon();
  }

  /** @param {{id: number | null, method?: string, params?: unknown, result?: unknown, error?: Refusal}} message */
  #receive({ id, method, params, result, error }) {
    if (method) {
      this.onNotification(method, params);
      return;
    }
    // Replies come in order, so one to a message that could not be read is for the oldest.
    const number = id ?? [...this.#waiting.keys()][0];
    const call = this.#waiting.get(number);
    this.#waiting.delete(number);
    if (error) {
      call?.reject(new Refusal(error));
    } else {
      call?.resolve(result);
    }
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<any>}
   */
  callOnce(method, params = {}) {
    return new Promise((resolve, reject) => {
      const text = JSON.stringify({ jsonrpc: "2.0", id: ++this.#count, method, params });
      this.#waiting.set(this.#count, { text, resolve, reject });
      if (this.#socket?.readyState === WebSocket.OPEN) {
        this.#socket.send(text);
      }
    });
  }

  /**
   * Makes a call that is safe to repeat, until a server has answered it.
   * @param {string} method
   * @param {object | (() => object)} [params] A function is asked afresh for each try.
   * @returns {Promise<any>}
   */
  async call(method, params = {}) {
    for (let tries = 0, detour = ""; ; tries++) {
      /** @type {Connection} */
      const via = detour ? new Connection({ home: detour }) : this;
      try {
        return await via.callOnce(method, typeof params === "function" ? params() : params);
      } catch (error) {
        if (!(error instanceof Refusal) || !PASSING.includes(error.code)) {
          throw error;
        }
        detour = error.code === ELSEWHERE ? trusted(error.address, via.#address) : "";
      } finally {
        if (via !== this) {
          via.close();
        }
      }
      if (detour && this.#isForOneMatch) {
        this.#next = detour;
        this.restart();
      }
      await new Promise((resolve) => setTimeout(resolve, Math.min(LONGEST_PAUSE, 100 * 2 ** tries)));
      detour = this.#isForOneMatch || this.#isClosed ? "" : detour;
    }
  }
}
