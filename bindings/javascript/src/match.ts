// A match, which is one game played under a pack, and the bots that can play in one.
import * as check from "./arguments.js";
import type { Integer } from "./arguments.js";
import { CANCELLED, OK } from "./engine.js";
import { CantripError } from "./errors.js";
import { ENDINGS, PHASES } from "./generated/library.js";
import { type Json, parse } from "./json.js";
import { Move, newListing } from "./move.js";
import type { Pack } from "./pack.js";
import { Resource } from "./resource.js";
import { Search } from "./search.js";
import { View } from "./view.js";

/** A viewer is a seat, counted from 1, or one of these. The host sees everything, and may act for any seat. */
export const HOST = 0;
export const SPECTATOR = -1;

export type Phase = (typeof PHASES)[keyof typeof PHASES];
export type Ending = Exclude<(typeof ENDINGS)[keyof typeof ENDINGS], "not_ended">;
export type OptionValue = string | boolean | Integer | null | readonly OptionValue[];

export interface MatchSettings {
  /** The default is the fewest that the pack allows. */
  players?: number;
  /** The default is from the system's random source. */
  seed?: Integer;
  options?: Readonly<Record<string, OptionValue>>;
  /** It takes the place of the pack's set-up. */
  position?: string;
  /** Whether to keep a journal, which `save` needs. The default is true. "hashed" names the rules by their hashes. */
  journal?: boolean | "hashed";
}

/** A move that a rule cancelled still counts, and is recorded. */
export type Outcome = { readonly cancelled: false } | { readonly cancelled: true; readonly reason: string };

const APPLIED: Outcome = Object.freeze({ cancelled: false });

/** A policy of the pack, "random", "eager", "mcts" or "mcts:PLAYOUTS", with a generator of its own. */
export class Bot {
  /** @internal */
  readonly random: Uint8Array;

  constructor(
    readonly name: string,
    seed?: Integer,
  ) {
    check.string("a bot's name", name);
    this.random = new Uint8Array(8);
    new DataView(this.random.buffer).setBigUint64(0, check.seedOrRandom(seed), true);
  }
}

function optionText(name: string, value: OptionValue): string {
  if (Array.isArray(value)) {
    return `[${value.map((item) => optionText(name, item)).join(",")}]`;
  }
  if (value === null || typeof value === "boolean") {
    return String(value ?? "none");
  }
  return typeof value === "string" ? check.string(name, value) : String(check.int64(name, value as Integer));
}

export class Match extends Resource {
  readonly pack: Pack;

  #listing = newListing();

  /** @internal */
  constructor(pack: Pack, pointer: number, isBorrowed = false) {
    super(pack.engine, pointer, isBorrowed ? null : pack.engine.c.cantrip_match_free, pack);
    this.pack = pack;
  }

  /** @internal */
  require(status: number): void {
    if (status !== OK) {
      throw this.engine.failure(status, this.engine.c.cantrip_match_message(this.pointer));
    }
  }

  /** @internal */
  override summary(): object {
    return { phase: this.phase, players: this.players };
  }

  /** @internal The pointer, for a call that may change the list. So a kept move cannot come to mean another. */
  change(): number {
    this.#listing = newListing();
    return this.pointer;
  }

  get #message(): string {
    return this.engine.text(this.engine.c.cantrip_match_message(this.pointer));
  }

  #outcome(status: number): Outcome {
    if (status === CANCELLED) {
      return { cancelled: true, reason: this.#message };
    }
    this.require(status);
    return APPLIED;
  }

  /** @internal */
  configure(settings: MatchSettings): void {
    const { engine } = this;
    const { c } = engine;
    const {
      players,
      seed,
      options = {},
      position,
      journal = true,
    } = check.settings(settings, ["players", "seed", "options", "position", "journal"]);
    this.require(c.cantrip_match_set_seed(this.pointer, check.seedOrRandom(seed)));
    if (players !== undefined) {
      this.require(c.cantrip_match_set_players(this.pointer, check.int32("players", players)));
    }
    for (const [name, value] of Object.entries(options)) {
      engine.lend(check.string("an option's name", name), (option) =>
        engine.lend(optionText(`the option '${name}'`, value), (text) =>
          this.require(c.cantrip_match_set_option(this.pointer, option, text)),
        ),
      );
    }
    if (position !== undefined) {
      this.require(engine.lend(position, (text, length) => c.cantrip_match_set_position(this.pointer, text, length)));
    }
    if (journal) {
      this.require((journal === "hashed" ? c.cantrip_match_record_hashed : c.cantrip_match_record)(this.pointer));
    }
  }

  /** Starts a match that came from `Pack.create`. */
  start(): void {
    this.require(this.engine.c.cantrip_match_start(this.pointer));
  }

  // Playing

  /** Lists the viewer's legal moves for `choose`, and gives just their number. This is the fast way to play. */
  countMoves(viewer: number): number {
    const { engine } = this;
    this.require(engine.c.cantrip_match_list_moves(this.change(), check.viewer(viewer), engine.out));
    return engine.word();
  }

  #move(index: number): Move {
    const { engine, pointer } = this;
    const seat = engine.c.cantrip_match_move_seat(pointer, index);
    return new Move(this.#listing, index, seat, engine.text(engine.c.cantrip_match_move_text(pointer, index)));
  }

  /** A seat's legal moves, or for the host those of all seats. */
  moves(viewer: number): Move[] {
    const moves = [];
    for (let index = 0, count = this.countMoves(viewer); index < count; index++) {
      moves.push(this.#move(index));
    }
    return moves;
  }

  /** Gives a listed move that takes a point the nearest one on its grid, and returns the move as it then is. */
  aim(move: Move | number, x: Integer, y: Integer): Move {
    const index = Move.indexIn(this.#listing, move);
    this.require(this.engine.c.cantrip_match_aim(this.pointer, index, check.int64("x", x), check.int64("y", y)));
    return this.#move(index);
  }

  /** Applies a listed move, and throws if it is out of date. An index is a place in the latest list. */
  choose(move: Move | number): Outcome {
    const index = Move.indexIn(this.#listing, move);
    return this.#outcome(this.engine.c.cantrip_match_choose(this.change(), index));
  }

  /** Applies a command, whole or not at all: "play thrust@4" from a seat, or "p1 play thrust#2" from the host. */
  apply(viewer: number, command: string | { readonly text: string }): Outcome {
    const { engine } = this;
    check.viewer(viewer);
    const text = check.string("a command", typeof command === "object" ? command?.text : command);
    return this.#outcome(engine.lend(text, (pointer) => engine.c.cantrip_match_apply(this.change(), viewer, pointer)));
  }

  /** Applies ticks, and returns how many. It stops early at a choice or at the end. */
  advance(ticks = 1): number {
    const before = this.clock;
    this.#outcome(this.engine.c.cantrip_match_advance(this.change(), check.int32("ticks", ticks)));
    return this.clock - before;
  }

  /** Lists a seat's moves, and gives the one that a bot picks, or null if there is none or the bot waits. */
  suggest(seat: number, bot: Bot | string): Move | null {
    const { engine } = this;
    const { name, random } = bot instanceof Bot ? bot : new Bot(bot);
    check.int32("the seat", seat);
    engine.lend(name, (text) =>
      engine.lend(random, (state) => {
        this.require(engine.c.cantrip_match_suggest(this.change(), seat, text, state, engine.out));
        random.set(engine.bytes.subarray(state, state + random.length));
      }),
    );
    const index = engine.word() | 0;
    return index < 0 ? null : this.#move(index);
  }

  /** A search among a seat's moves that runs in slices. It goes on if the match changes or is freed. */
  search(seat: number, settings: { playouts?: number; seed?: Integer } = {}): Search {
    const { engine } = this;
    const { playouts = 1000, seed } = check.settings(settings, ["playouts", "seed"]);
    check.int32("the seat", seat);
    this.require(
      engine.c.cantrip_search_new(
        this.change(),
        seat,
        check.int32("playouts", playouts),
        check.seedOrRandom(seed),
        engine.out,
      ),
    );
    return new Search(this.pack, engine.word(), seat, this.#listing);
  }

  // Undo

  /** Keeps so many of the latest commands from now on, to be taken back. A match begins with none. */
  keepHistory(commands: number): void {
    this.require(this.engine.c.cantrip_match_keep_history(this.pointer, check.int32("commands", commands)));
  }

  /** Takes back the seat's last command, or for the host anybody's. */
  undo(viewer: number): void {
    this.require(this.engine.c.cantrip_match_undo(this.change(), check.viewer(viewer)));
  }

  /** Takes back the last move with all its answers. */
  backOut(viewer: number): void {
    this.require(this.engine.c.cantrip_match_back_out(this.change(), check.viewer(viewer)));
  }

  canUndo(viewer: number): boolean {
    return this.engine.c.cantrip_match_can_undo(this.pointer, check.viewer(viewer)) !== 0;
  }

  canBackOut(viewer: number): boolean {
    return this.engine.c.cantrip_match_can_back_out(this.pointer, check.viewer(viewer)) !== 0;
  }

  /** Why `canUndo` is false, or null if it is true. */
  whyNotUndo(viewer: number): string | null {
    return this.canUndo(viewer) ? null : this.#message;
  }

  /** Why `canBackOut` is false, or null if it is true. */
  whyNotBackOut(viewer: number): string | null {
    return this.canBackOut(viewer) ? null : this.#message;
  }

  // Copies

  /** An exact copy, hidden cards and all, with no journal. For a player's preview, use `imagine`. */
  clone(): Match {
    return new Match(this.pack, this.engine.c.cantrip_match_clone(this.pointer));
  }

  /** A copy in which all that the viewer cannot know is dealt afresh. */
  imagine(viewer: number, seed?: Integer): Match {
    const { engine } = this;
    this.require(
      engine.c.cantrip_match_imagine(this.pointer, check.viewer(viewer), check.seedOrRandom(seed), engine.out),
    );
    return new Match(this.pack, engine.word());
  }

  #snapshot(save: (match: number, bytes: number, size: number) => number): Uint8Array {
    const { engine } = this;
    this.require(save(this.pointer, engine.out, engine.out + 4));
    return engine.bytes.slice(engine.word(), engine.word() + engine.word(1));
  }

  /** Bytes that every later release restores under the same rules. They hold every hidden fact. */
  save(): Uint8Array {
    return this.#snapshot(this.engine.c.cantrip_match_save);
  }

  /** The same without the journal, to hand a match to a worker. Only this release restores it, and only as trusted. */
  saveImage(): Uint8Array {
    return this.#snapshot(this.engine.c.cantrip_match_save_image);
  }

  // Reading

  /** What the viewer sees now. It changes only when it is updated, or takes a step. */
  view(viewer: number): View {
    const { engine } = this;
    this.require(engine.c.cantrip_view_new(this.pointer, check.viewer(viewer), engine.out));
    return new View(this, engine.word(), viewer);
  }

  get phase(): Phase {
    return PHASES[this.engine.c.cantrip_match_phase(this.pointer) as keyof typeof PHASES];
  }

  /** Why it has ended, or null if it has not. */
  get ending(): Ending | null {
    const ending = ENDINGS[this.engine.c.cantrip_match_ending(this.pointer) as keyof typeof ENDINGS];
    return ending === "not_ended" ? null : ending;
  }

  /** Whether it has ended or halted. */
  get over(): boolean {
    return this.ending !== null;
  }

  get players(): number {
    return this.engine.c.cantrip_match_players(this.pointer);
  }

  /** The ticks so far. */
  get clock(): number {
    return Number(this.engine.c.cantrip_match_clock(this.pointer));
  }

  #seatsWhere(holds: (match: number, seat: number) => number): number[] {
    return Array.from({ length: this.players }, (_, index) => index + 1).filter((seat) => holds(this.pointer, seat));
  }

  /** A match that is over with no winner is a draw. */
  get winners(): number[] {
    return this.#seatsWhere(this.engine.c.cantrip_match_won);
  }

  get resigned(): number[] {
    return this.#seatsWhere(this.engine.c.cantrip_match_resigned);
  }

  /** A digest of the whole state. Keep it from the seats. */
  get checksum(): bigint {
    return BigInt.asUintN(64, this.engine.c.cantrip_match_checksum(this.pointer));
  }

  journal(): string {
    const text = this.engine.c.cantrip_match_journal(this.pointer);
    if (!text) {
      throw new CantripError("misuse", "the match keeps no journal, or memory is short");
    }
    return this.engine.text(text);
  }

  /** The whole state, for the setting `position`. It is refused while a rule is paused. */
  position(): string {
    const { engine } = this;
    this.require(engine.c.cantrip_match_position(this.pointer, engine.out));
    return engine.text(engine.word());
  }

  /** Works out an expression such as "count(p1.hand)", as the host. `View.evaluate` is quicker, and can be a seat's. */
  evaluate(expression: string): Json {
    const { engine } = this;
    this.require(
      engine.lend(check.string("an expression", expression), (text) =>
        engine.c.cantrip_match_evaluate(this.pointer, text, engine.out),
      ),
    );
    return parse(engine.text(engine.word()));
  }

  /** Throws if one of the pack's invariants does not hold. */
  check(): void {
    this.require(this.engine.c.cantrip_match_check(this.pointer));
  }
}
