// Reads a journal back into a match.
import * as check from "./arguments.js";
import { END, getEngine, OK } from "./engine.js";
import { STATUSES } from "./generated/library.js";
import { Match } from "./match.js";
import { Pack } from "./pack.js";
import { Resource } from "./resource.js";

export interface ReplayStep {
  /** "start" for the first. */
  readonly command: string;
  readonly outcome: "ok" | "cancelled" | "fault";
}

export class Replay extends Resource {
  #match!: Match;

  /**
   * Compiles the rules that a journal holds. One that names its rules by hash needs a pack that has them, as `rules`.
   * `name` appears in messages. The match keeps a journal of its own, unless `journal` is false.
   */
  static async open(
    text: string | Uint8Array,
    settings: { name?: string; rules?: Pack; journal?: boolean } = {},
  ): Promise<Replay> {
    const { name = "journal", rules, journal = true } = check.settings(settings, ["name", "rules", "journal"]);
    if (rules !== undefined && !(rules instanceof Pack)) {
      throw new TypeError("rules must be a Pack");
    }
    const engine = rules?.engine ?? (await getEngine());
    const { c } = engine;
    return new Replay(engine, c.cantrip_replay_new(0, 0), c.cantrip_replay_free).prepare((replay) => {
      const { pointer } = replay;
      replay.#require(c.cantrip_replay_set_rules(pointer, rules?.pointer ?? 0));
      engine.lend(check.string("the name", name), (path) =>
        replay.#require(engine.lend(text, (bytes, length) => c.cantrip_replay_open(pointer, path, bytes, length))),
      );
      const pack = new Pack(engine, c.cantrip_replay_pack(pointer), null, replay);
      replay.#match = new Match(pack, c.cantrip_replay_match(pointer), true);
      if (journal) {
        replay.#match.require(c.cantrip_match_record(replay.#match.pointer));
      }
    });
  }

  #require(status: number): void {
    if (status !== OK) {
      throw this.engine.failure(status, this.engine.c.cantrip_replay_message(this.pointer));
    }
  }

  /** It starts with the first step. After the last, play on it to resume the game. */
  get match(): Match {
    return this.#match;
  }

  get pack(): Pack {
    return this.#match.pack;
  }

  /** After the last step it is empty, unless the journal was cut off in mid-line. */
  get message(): string {
    return this.engine.text(this.engine.c.cantrip_replay_message(this.pointer));
  }

  /** Applies the next command, or gives null if none is left. Throws if it does not come out as recorded. */
  step(): ReplayStep | null {
    const { engine, pointer } = this;
    this.#match.change();
    const status = engine.c.cantrip_replay_step(pointer);
    if (status === END) {
      return null;
    }
    this.#require(status);
    const outcome = STATUSES[engine.c.cantrip_replay_outcome(pointer) as 0 | 1 | 2];
    return { command: engine.text(engine.c.cantrip_replay_command(pointer)), outcome };
  }

  *[Symbol.iterator](): Generator<ReplayStep, void> {
    for (let step; (step = this.step());) {
      yield step;
    }
  }

  /** Takes all the steps that are left, and gives the match. */
  finish(): Match {
    while (this.step()) {
      // Each step verifies itself.
    }
    return this.#match;
  }

  /** Carries a saved game that has taken no step over to other rules, and starts it there. */
  migrate(pack: Pack): Match {
    if (!(pack instanceof Pack) || pack.engine !== this.engine) {
      throw new TypeError("expected a Pack");
    }
    return pack.create().prepare((match) => {
      this.#require(this.engine.c.cantrip_replay_migrate(this.pointer, match.pointer));
      match.start();
    });
  }
}
