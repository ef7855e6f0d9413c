/** @file Where the debugger stands in a journal. The server holds the journal, and the page only what is on show. */
import { Connection, hostKey, NOT_FOUND, Refusal } from "../rpc.js";
import { messageOf, notify, notifyError, redraw } from "../shell.js";
import { capital } from "../words.js";

/** @import { Account, Command, Found, GameEvent, Outline, Verdict, Table, Where, Why } from "../types.js" */

/**
 * An input's end, or an event. One that was undone needs its input too. `then` is a request that moves on from there.
 * @typedef {{input?: number, event?: number, then?: string}} Target
 */

/**
 * @typedef {object} Stop
 * @property {number} input
 * @property {Where} where
 * @property {Table | undefined} table Missing if the rules fault in working it out.
 * @property {GameEvent[]} events Those of the input.
 * @property {Why} [why]
 * @property {Verdict[]} [verdicts]
 * @property {Account & {error?: string}} [account]
 * @property {{value?: unknown, error?: string}} [printed]
 * @property {import("../types.js").Judgement & {error?: string}} [judged]
 */

/** @typedef {Target | ((stop: Stop) => Target)} Journey A function says where to go from wherever the last one ends. */

/** Where a journal opens: at what the explorer found in it, or else at its start. @type {Target} */
export const OPENING = { input: 0 };

const COMMANDS_TO_A_PAGE = 40;

/** So that the debugger stops soon after a held key is let go. */
const MOST_WAITING = 5;

export class Travel {
  connection = new Connection();
  /** @type {Outline | undefined} */
  outline;
  /** @type {Stop | undefined} */
  stop;
  /** The commands round the stop. @type {Command[]} */
  commands = [];
  /** @type {(Found & {density: number[]}) | undefined} */
  found;
  /** Whose view of the table is fetched: "" for all, "p2" or "spectator". */
  viewer = "";
  /** The "ENTITY.FIELD" to account for, the rule to ask about and the expression to print, wherever it goes. */
  value = "";
  rule = "";
  expression = "";
  failure = "";
  isMissing = false;
  /** @type {(stop: Stop) => void} */
  onArrival = () => {};

  /** Those that wait while one is under way. One to a fixed place makes any before it needless. @type {Journey[]} */
  #wanted = [];
  /** @type {object | undefined} */
  #search;
  isBusy = false;
  #isSearching = false;

  /** @param {string} journal */
  constructor(journal) {
    this.journal = journal;
  }

  /**
   * @param {string} method
   * @param {object} [parameters]
   */
  async #call(method, parameters) {
    try {
      return await this.connection.call(method, { journal: this.journal, ...hostKey(), ...parameters });
    } catch (error) {
      this.isMissing = error instanceof Refusal && error.code === NOT_FOUND;
      throw error;
    }
  }

  /** Whether it has been asked to go further than it has got. */
  get isBehind() {
    return this.#wanted.length > 0;
  }

  /** @returns {Target} */
  get here() {
    return { input: this.stop?.input ?? 0, event: this.stop?.where.event?.seq };
  }

  /**
   * @param {Target} target
   * @param {string[]} requests
   */
  async ask({ input, event, then }, requests) {
    const reply = await this.#call("page.ask", { input, event, requests: [then ?? "where", ...requests] });
    if (reply.answers[0].error) {
      throw new Error(reply.answers[0].error);
    }
    return { input: reply.input, where: reply.answers[0], answers: reply.answers.slice(1) };
  }

  /** @param {Target} target */
  async #visit(target) {
    const isSameInput = !target.then && target.input !== undefined && target.input === this.stop?.input;
    /** @type {Record<string, string | false>} */
    const wanted = {
      view: `view ${this.viewer}`,
      events: !isSameInput && "events",
      account: this.value !== "" && `account ${this.value}`,
      printed: this.expression !== "" && `print ${this.expression}`,
    };
    const requests = Object.entries(wanted).filter(([, request]) => request);
    const { input, where, answers } = await this.ask(
      target,
      requests.map(([, request]) => String(request)),
    );
    const { view, events, account, printed } = Object.fromEntries(
      requests.map(([name], index) => [name, answers[index]]),
    );
    /** @type {Stop} */
    const stop = {
      input,
      where,
      table: view.table ?? undefined,
      events: events?.events ?? this.stop?.events ?? [],
      printed,
    };
    if (where.event || where.outcome === "fault") {
      const [why, heard] = (await this.ask({ input, event: where.event?.seq }, ["why", "heard"])).answers;
      Object.assign(stop, { why: why.error ? undefined : why, verdicts: where.event ? heard.verdicts : undefined });
    }
    if (!this.commands.some(({ command }) => command === where.command)) {
      const first = Math.max(0, where.command - COMMANDS_TO_A_PAGE / 2);
      const range = `commands ${first}..${first + COMMANDS_TO_A_PAGE}`;
      this.commands = (await this.ask({ input }, [range])).answers[0].commands ?? [];
    }
    const { rule } = this;
    const judged = rule && (await this.ask({ input }, [`why not ${rule}`])).answers[0];
    // Another value or rule may have been selected meanwhile.
    stop.judged = rule && rule === this.rule ? judged : undefined;
    stop.account = wanted.account === `account ${this.value}` ? account : undefined;
    this.stop = stop;
    this.onArrival(stop);
  }

  /**
   * Looks again at where the debugger stands, or moves on from there.
   * @param {string} [then]
   */
  goFromHere(then) {
    this.go(() => ({ ...this.here, then }));
  }

  /** @param {Journey} journey */
  async go(journey) {
    this.#wanted = typeof journey === "function" ? [...this.#wanted.slice(0, MOST_WAITING - 1), journey] : [journey];
    if (this.isBusy) {
      return;
    }
    this.isBusy = true;
    for (let wanted; (wanted = this.#wanted.shift());) {
      const next = typeof wanted !== "function" ? wanted : this.stop ? wanted(this.stop) : { input: 0 };
      try {
        this.outline ??= await this.#call("page.journal");
        await this.#visit(next === OPENING && this.outline?.finding ? { input: 0, then: "goto finding" } : next);
        this.failure = "";
        this.isMissing = false;
      } catch (error) {
        this.#fail(error, next);
      }
      redraw();
    }
    this.isBusy = false;
  }

  /**
   * A link to a moment that the journal lacks leads to its start.
   * @param {unknown} error
   * @param {Target} target
   */
  #fail(error, target) {
    if (this.isMissing || !this.outline) {
      this.failure = messageOf(error);
      return;
    }
    notify(capital(messageOf(error)), true);
    if (!this.stop && (target.input !== 0 || target.event !== undefined) && !this.isBehind) {
      this.#wanted = [{ input: 0 }];
    }
  }

  /**
   * Lists the events that have some words, wherever in the journal they are.
   * @param {string} words
   * @param {number} [skip]
   */
  async find(words, skip = 0) {
    this.#search = { words, skip };
    if (this.#isSearching) {
      return;
    }
    this.#isSearching = true;
    for (let done; done !== this.#search; redraw()) {
      done = /** @type {{words: string}} */ (this.#search);
      this.found = done.words.trim() ? await this.#call("page.find", done).catch(notifyError) : undefined;
    }
    this.#isSearching = false;
  }
}
