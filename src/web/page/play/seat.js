/** @file One seat's, or a spectator's, hold on a live match. It resumes after a lost connection, and misses nothing. */
import { Connection, Refusal, UNAVAILABLE } from "../rpc.js";
import { applyChange } from "./changes.js";

/** @import { Entry, Table } from "../types.js" */

const HEARTBEAT = 5000;

export class Seat {
  connection = new Connection({ isForOneMatch: true });
  /** The name that the server offers the pack by. */
  pack = "";
  sharesJournal = false;
  /** The number of the last event that has been told of, or null to go without those that were missed.
   * @type {number | null} */
  #heard = 0;
  /** The last table, which the next update's changes apply to. So nothing may alter it.
   * @type {Table | null} */
  #table = null;
  #isSubscribing = false;
  #hasPulse = true;

  /**
   * @param {{match: string, token: string | undefined}} identity
   * @param {{update: (table: Table | null, account: Entry[]) => void, fail: (error: unknown) => void}} listener
   */
  constructor(identity, listener) {
    this.identity = identity;
    this.listener = listener;
    this.connection.onNotification = (method, { error, changes, ...news }) => {
      if (method === "match.update") {
        this.#update({ ...news, table: applyChange(this.#table, changes) });
      } else if (error.code === UNAVAILABLE) {
        this.#subscribe();
      } else {
        listener.fail(new Refusal(error));
      }
    };
    this.timer = setInterval(() => this.#checkPulse(), HEARTBEAT);
    this.connection.onReturn = () => this.#subscribe();
    this.#subscribe();
  }

  async #subscribe() {
    if (this.#isSubscribing) {
      return;
    }
    this.#isSubscribing = true;
    const parameters = () => ({ ...this.identity, after: this.#heard, changes: true });
    const subscribe = () => this.connection.call("page.subscribe", parameters);
    try {
      const { pack, share_journal, missed, ...news } = await subscribe().catch(() => {
        // There may be more events to catch up on than the server will send at once.
        this.#heard = null;
        return subscribe();
      });
      this.pack = pack;
      this.sharesJournal = share_journal;
      this.#update({ ...news, account: missed?.account });
    } catch (error) {
      this.listener.fail(error);
    }
    this.#isSubscribing = false;
  }

  /** @param {{table: Table | null, account?: Entry[], seq: number}} news */
  #update({ table, account = [], seq }) {
    const untold = account.filter((entry) => entry.seq > (this.#heard ?? 0));
    this.#heard = seq;
    this.#table = table;
    this.#hasPulse = true;
    this.listener.update(table, untold);
  }

  /** A phone that has slept can hold a socket that is dead and does not say so. */
  #checkPulse() {
    if (!this.#hasPulse && !this.#isSubscribing && !this.connection.isLost) {
      this.connection.restart();
    }
    this.#hasPulse = false;
    this.connection
      .callOnce("page.hello")
      .catch(() => {})
      .then(() => (this.#hasPulse = true));
  }

  /**
   * The command's number makes it safe to send again after a break.
   * @param {number | undefined} command
   * @param {string} move
   * @returns {Promise<{outcome: string, reason?: {text: string} | null}>}
   */
  act(command, move) {
    return this.connection.call("match.act", { ...this.identity, command, move });
  }

  /**
   * @param {number | undefined} command
   * @param {boolean} backsOut
   * @returns {ReturnType<Seat["act"]>}
   */
  undo(command, backsOut) {
    return this.connection.call("match.undo", { ...this.identity, command, back_out: backsOut });
  }

  close() {
    clearInterval(this.timer);
    this.connection.close();
  }
}
