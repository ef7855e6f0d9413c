// Follows one viewer's events and view of a served match, and makes that seat's moves.
import type { Event, Methods, Notifications, Outcome, View } from "../generated/protocol.js";
import { applyChange } from "./changes.js";
import { ConnectionError, ServerError } from "./errors.js";
import { Feed, type Home } from "./feed.js";

export interface SubscriptionSettings {
  match: string;
  /** Leave it out to be a spectator. Null, which is what a bot's seat has, and undefined are refused. */
  token?: string | null;
  /** The `seq` of the last event that you have. With 0 the whole history comes first. By default none of it does. */
  after?: number;
  /** False leaves the events out. */
  events?: boolean;
  /** False has the server send each view whole, and not what has changed in it. Updates are the same either way. */
  changes?: boolean;
}

export interface Update {
  /** All those since the last update, in order. */
  events: Event[];
  /** The latest. It is null if the rules fault in working it out. */
  view: View | null;
}

export type MoveToMake = Methods["match.act"]["params"]["move"];

/** @internal */
export type Commander = (method: "match.act" | "match.undo", params: object, signal?: AbortSignal) => Promise<unknown>;

export interface CommandSettings {
  signal?: AbortSignal;
  /** It follows the seat's earlier commands, without waiting for a view that shows them. */
  queue?: boolean;
}

/** Gives an update at once, and then whenever the viewer's match changes, until it is over. */
export class Subscription extends Feed<Update> {
  #settings: SubscriptionSettings;
  #commander: Commander;

  /** The number of the last event that has arrived. */
  #seq?: number;
  #events: Event[] = [];
  #view: View | null = null;
  #isNew = false;
  #hasBegun = false;

  /** The seat's next command number: by the last view that the reader has had, and by its own commands. */
  #shownCommand?: number;
  #ownCommand = 0;
  #commands: Promise<unknown> = Promise.resolve();
  #underWay = 0;

  /** @internal */
  constructor(home: Home, settings: SubscriptionSettings, commander: Commander) {
    super(home);
    this.#settings = { ...settings };
    this.#commander = commander;
    this.#seq = settings.after;
  }

  /** @internal */
  protected resume() {
    const { match, token, events, changes = true } = this.#settings;
    // If its only views have faulted, it cannot tell where it began, and takes the whole history.
    const after = events === false ? undefined : (this.#seq ?? (this.#hasBegun ? 0 : undefined));
    return { method: "match.subscribe", params: { match, token, events, changes, after }, match };
  }

  /** @internal After any drop it subscribes again. If the cause is lasting, the server refuses that and says why. */
  protected receive(method: string | null, message: Notifications["match.update"] & Notifications["match.dropped"]) {
    if (method === "match.dropped") {
      return new ServerError(message.error);
    }
    if (method !== null && method !== "match.update") {
      return undefined;
    }
    for (const event of message.events ?? []) {
      const wanted = (this.#seq ?? event.seq - 1) + 1;
      if (event.seq > wanted) {
        return new ConnectionError(`event ${wanted} did not come`, false);
      }
      if (event.seq === wanted) {
        this.#seq = wanted;
        this.#events.push(event);
      }
    }
    this.#receiveView(message);
    this.#isNew = this.#hasBegun = true;
    return undefined;
  }

  /** All views arrive here, whether in the answer to subscribing or in an update. */
  #receiveView({ view = null, changes }: Notifications["match.update"]): void {
    this.#view = changes === undefined ? view : (applyChange(this.#view, changes) as View | null);
    this.#seq ??= this.#view?.seq;
  }

  /** @internal A view from before one of the reader's own commands would invite the same move again, so it waits. */
  protected take(): Update | undefined {
    const view = this.#view;
    const isStale = this.#underWay > 0 || (view?.command ?? Infinity) < this.#ownCommand;
    if (!this.#isNew || isStale) {
      return undefined;
    }
    this.#isNew = false;
    this.#shownCommand = view?.command ?? this.#shownCommand;
    if (view?.over) {
      this.close();
    }
    // The next change applies to this view, so the reader gets a copy, which it is free to alter.
    return { events: this.#events.splice(0), view: structuredClone(view) };
  }

  #command(method: "match.act" | "match.undo", params: object, { signal, queue }: CommandSettings): Promise<Outcome> {
    const { match, token } = this.#settings;
    const shown = this.#shownCommand;
    if (shown === undefined) {
      return Promise.reject(new Error("only a seat can move, and only once it has had a view"));
    }
    const run = async () => {
      try {
        const command = queue ? Math.max(shown, this.#ownCommand) : shown;
        const outcome = await this.#commander(method, { ...params, match, token, command }, signal);
        this.#ownCommand = Math.max(this.#ownCommand, command + 1);
        return outcome as Outcome;
      } finally {
        this.#underWay--;
        this.wake();
      }
    };
    this.#underWay++;
    return (this.#commands = this.#commands.then(run, run));
  }

  /**
   * Makes a move, exactly once. It answers the last view that this gave, so if a time limit has moved for the seat
   * since then, it is refused as a conflict. So is a second move, unless it is the same one again, which does nothing.
   * The move "resign" resigns.
   */
  act(move: MoveToMake, settings: CommandSettings = {}): Promise<Outcome> {
    return this.#command("match.act", { move: typeof move === "object" ? move?.text : move }, settings);
  }

  /** Takes back the seat's last command, or with `backOut` its last move, in a match that was created with `undo`. */
  undo({ backOut, ...settings }: CommandSettings & { backOut?: boolean } = {}): Promise<Outcome> {
    return this.#command("match.undo", { back_out: backOut }, settings);
  }
}
