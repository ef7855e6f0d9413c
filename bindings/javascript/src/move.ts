// A legal move, which knows the list that it is in.
import * as check from "./arguments.js";
import { CantripError } from "./errors.js";

let listings = 0;

/** @internal A number that no other list of any match has. */
export function newListing(): number {
  return ++listings;
}

/** It can be chosen until its match's next command or listing, and can be read for ever. */
export class Move {
  /** Its place in the list. */
  readonly index: number;
  readonly seat: number;
  /** As the viewer who listed it gives it to `apply`. */
  readonly text: string;

  #listing: number;

  /** @internal */
  constructor(listing: number, index: number, seat: number, text: string) {
    this.#listing = listing;
    this.index = index;
    this.seat = seat;
    this.text = text;
  }

  /** @internal */
  static indexIn(listing: number, move: Move | number): number {
    if (typeof move === "number") {
      return check.int32("the index", move);
    }
    if (!(move instanceof Move)) {
      throw new TypeError("expected a move from moves(), suggest() or a search, or an index; apply() takes a text");
    }
    if (move.#listing !== listing) {
      throw new CantripError(
        "misuse",
        `the move '${move.text}' is out of date: a command or a listing came after it, or it is of another match. ` +
          "List the moves again, or use apply(viewer, move)",
      );
    }
    return move.index;
  }
}
