// A bot's search, which runs in slices so that it fits in a frame.
import * as check from "./arguments.js";
import { END, OK } from "./engine.js";
import { Move } from "./move.js";
import type { Pack } from "./pack.js";
import { Resource } from "./resource.js";

export interface SearchedMove extends Move {
  readonly visits: number;
  /** From 0 for a loss to 1 for a win, or null if it has had no playout. */
  readonly value: number | null;
}

/** The clock is read after so much work. */
const SLICE = 32;

export class Search extends Resource {
  readonly seat: number;

  #listing: number;

  /** @internal */
  constructor(pack: Pack, pointer: number, seat: number, listing: number) {
    super(pack.engine, pointer, pack.engine.c.cantrip_search_free, pack);
    this.seat = seat;
    this.#listing = listing;
  }

  /** @internal */
  override summary(): object {
    return { seat: this.seat, playouts: this.playouts };
  }

  /** Does so much work, in units of about one simple move, or else all of it. Returns whether there is more to do. */
  run(work?: number): boolean {
    const slice = check.int32("work", work ?? 2 ** 30);
    let status;
    do {
      status = this.engine.c.cantrip_search_run(this.pointer, slice);
    } while (status === OK && work === undefined);
    if (status !== OK && status !== END) {
      throw this.engine.failure(status);
    }
    return status === OK;
  }

  /** The same, for about so long. */
  runFor(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    let hasMore;
    do {
      hasMore = this.run(SLICE);
    } while (hasMore && performance.now() < deadline);
    return hasMore;
  }

  /** Those that have ended so far. */
  get playouts(): number {
    return this.engine.c.cantrip_search_playouts(this.pointer);
  }

  #move(index: number): SearchedMove {
    const { engine, pointer, seat } = this;
    const text = engine.text(engine.c.cantrip_search_move_text(pointer, index));
    const value = engine.c.cantrip_search_value(pointer, index);
    return Object.assign(new Move(this.#listing, index, seat, text), {
      visits: engine.c.cantrip_search_visits(pointer, index),
      value: value < 0 ? null : value,
    });
  }

  get moves(): SearchedMove[] {
    return Array.from({ length: this.engine.c.cantrip_search_move_count(this.pointer) }, (_, index) =>
      this.#move(index),
    );
  }

  /** The best so far, or null if the seat has no move. */
  get best(): SearchedMove | null {
    const index = this.engine.c.cantrip_search_best(this.pointer);
    return index < 0 ? null : this.#move(index);
  }
}
