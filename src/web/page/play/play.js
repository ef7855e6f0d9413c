/** @file The screen for a live match: the table, the prompt, and beside them the seats' links and the account. */
import { Account } from "./account.js";
import { drawCard } from "../table/card.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { openJournal } from "../journals.js";
import { claimToJournal, madeMatches, noteEnding, startMatch } from "../matches.js";
import { crossButton, drawFailure, drawLoading, drawLost } from "../parts.js";
import { describeTurn, drawPrompt } from "./prompt.js";
import { Scene } from "../table/scene.js";
import { Seat } from "./seat.js";
import { address, copyLink, download, messageOf, notify, notifyError, redraw } from "../shell.js";
import { Stage } from "../table/stage.js";
import { drawTable } from "../table/table.js";
import { handOf, keyOf } from "../table/zones.js";

/** @import { Entry, Move, Table } from "../types.js" */

/** The point at the end of a move's text, or the place for one in a blocked move's. */
const POINT = /\([^()]*\)/;

/** @param {Move} move */
function aimless(move) {
  return move.text.replace(POINT, "()");
}

export class PlayScreen {
  #account = new Account();
  /** @type {Stage | undefined} */
  #stage;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Scene["changes"]} */
  #changes = new Map();
  #selected = "";
  /** The text of the move that is being aimed, less its point. */
  #aiming = "";
  /** The card that a move of the selected one is to be made on, while there are several such moves. */
  #target = "";
  /** The number of the command last sent, so that no other goes until it is done. @type {number | undefined} */
  #sent;
  /** After an undo, a pass that would be made for the player waits for them, or it would only be made again. */
  #hasUndone = false;
  #wantsFocus = false;
  #isNewAim = false;
  #isFirstSight = true;
  #deadline = 0;
  #failure = "";

  /**
   * @param {string} match
   * @param {string | undefined} token
   */
  constructor(match, token) {
    this.made = madeMatches().find((made) => made.match === match);
    this.seat = new Seat(
      { match, token },
      {
        update: (table, account) => this.#update(table, account),
        fail: (error) => {
          this.#failure = messageOf(error);
          redraw();
        },
      },
    );
    this.timer = setInterval(() => this.#deadline && redraw(), 500);
  }

  stop() {
    clearInterval(this.timer);
    this.seat.close();
  }

  title() {
    return this.#scene ? `${describeTurn(this.#scene)} · ${this.#scene.table.name}` : "";
  }

  links() {
    return this.seat.pack ? { rules: address(["rules", this.seat.pack]) } : {};
  }

  /**
   * @param {Table | null} table
   * @param {Entry[]} account
   */
  #update(table, account) {
    this.#account.add(account);
    if (!table) {
      const message = "The rules went wrong in working out this view.";
      this.#failure = this.#scene ? "" : message;
      notify(this.#scene ? message : null, true);
      return;
    }
    this.#failure = "";
    if (table.is_over) {
      noteEnding(this.seat.identity.match);
    }
    this.#noteChanges(table);
    this.#scene = new Scene(table);
    this.#stage ??= new Stage(table);
    this.#deadline = table.time_left === undefined ? 0 : performance.now() + table.time_left;
    const [only, other] = table.legal;
    if (only?.is_automatic && !other && !this.#hasUndone) {
      this.#send(only.text);
    }
    redraw();
  }

  /** @param {Table} table */
  #noteChanges(table) {
    table.players.forEach((player, index) =>
      player.figures.forEach(({ id, amount }) => {
        const before = this.#scene?.table.players[index].figures.find((figure) => figure.id === id)?.amount;
        const name = `${player.id}.${id}`;
        if (typeof amount === "number" && typeof before === "number" && amount !== before) {
          this.#changes.set(name, { amount: amount - before, serial: (this.#changes.get(name)?.serial ?? 0) + 1 });
        }
      }),
    );
  }

  /** @param {string} text */
  #send(text) {
    this.#hasUndone = false;
    return this.#command((command) => this.seat.act(command, text));
  }

  /** @param {boolean} backsOut */
  #undo(backsOut) {
    this.#hasUndone = true;
    return this.#command((command) => this.seat.undo(command, backsOut));
  }

  /** @param {(command: number | undefined) => ReturnType<Seat["act"]>} give */
  async #command(give) {
    const command = this.#scene?.table.command;
    if (this.#sent === command) {
      return;
    }
    this.#sent = command;
    this.#wantsFocus = document.activeElement?.matches(":focus-visible") ?? false;
    this.#cancel();
    try {
      const { outcome, reason } = await give(command);
      notify(outcome === "cancelled" ? `The move was stopped. ${reason?.text ?? ""}` : null);
    } catch (error) {
      notifyError(error);
      this.#sent = undefined;
    }
  }

  /** @param {Move} move */
  #make(move) {
    if (move.grid) {
      this.#aiming = aimless(move);
      this.#isNewAim = true;
      redraw();
    } else {
      this.#send(move.text);
    }
  }

  #cancel() {
    this.#selected = this.#target = this.#aiming = "";
    redraw();
  }

  /**
   * A card with one move makes it. One that is blocked for now can be aimed while it waits.
   * @param {Scene} scene
   * @param {string} id
   */
  #pick(scene, id) {
    const { legal = [], blocked = [] } = scene.moves.get(id) ?? {};
    const targeted = this.#selected === id ? [] : scene.movesOf(this.#selected, id);
    const waiting = legal.length ? [] : blocked.filter((move) => POINT.test(move.text));
    const moves = targeted.length ? targeted : [...legal, ...waiting];
    const [selected, wasAiming] = [this.#selected, this.#aiming];
    this.#cancel();
    if (targeted.length > 1) {
      [this.#selected, this.#target] = [selected, id];
    } else if (moves.length === 1 && !(selected === id && wasAiming)) {
      this.#selected = targeted.length ? selected : id;
      this.#make(moves[0]);
    } else {
      this.#selected = selected === id ? "" : id;
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const scene = this.#scene;
    const card = scene && handOf(scene).find((entity) => String(keyOf(scene, entity)) === event.key);
    const control = /** @type {Element} */ (event.target).closest("a, button, summary");
    if (event.key === "Escape") {
      this.#cancel();
    } else if (event.key === "Enter" && event.repeat) {
      // The focus has gone on to the next move, which a held key must not make too.
      event.preventDefault();
    } else if (scene && card && !event.repeat) {
      this.#pick(scene, card.id);
    } else if (event.key !== "Enter" || !control || control.ariaPressed) {
      this.#stage?.press(event);
    }
  }

  /**
   * The server can answer a click before its double comes, which would then make whatever move has taken its place.
   * In real time, quick clicks are meant.
   * @param {MouseEvent} event
   */
  #dropSecondClick = (event) => {
    if (event.detail === 2 && !this.#scene?.table.ticks) {
      event.stopPropagation();
    }
  };

  /**
   * @param {Scene} scene
   * @param {Stage} stage
   */
  #prepareAim({ table }, stage) {
    const aimed = [...table.legal, ...table.blocked].find((move) => aimless(move) === this.#aiming);
    const grid = aimed?.grid;
    stage.aim =
      !aimed || !grid
        ? null
        : {
            area: aimed.area ?? { ...grid, rows: Array(grid.rows).fill("0".repeat(grid.columns)) },
            onPoint: (point, isAllowed) =>
              isAllowed
                ? this.#send(aimed.text.replace(POINT, `(${point})`))
                : notify(aimed.area ? "It cannot go there." : (aimed.why ?? "It cannot be played yet.")),
          };
    return aimed;
  }

  /** @param {(name: string, text: string) => unknown} use */
  async #withJournal(use) {
    const { identity, sharesJournal } = this.seat;
    const { match } = identity;
    try {
      const { journal } = await this.seat.connection.call("match.journal", claimToJournal(identity, sharesJournal));
      await use(`${this.seat.pack}-${match.slice(0, 8)}.journal`, journal);
    } catch (error) {
      notifyError(error);
    }
  }

  /**
   * @param {Scene} scene
   * @param {import("../matches.js").Made} made
   */
  #playAgain({ table }, { name, settings }) {
    const options = { ...settings.options, ...table.carried };
    startMatch(this.seat.connection, name, { ...settings, options, seed: undefined }).catch(notifyError);
  }

  /** @param {Scene} scene */
  #drawEnding(scene) {
    const { made } = this;
    const hasJournal = Boolean(claimToJournal(this.seat.identity, this.seat.sharesJournal));
    return [
      hasJournal && h("button.primary", { onclick: () => this.#withJournal(openJournal) }, "Debug this match"),
      hasJournal && h("button", { onclick: () => this.#withJournal(download) }, "Save the journal"),
      made && h("button", { onclick: () => this.#playAgain(scene, made) }, "Play again"),
    ];
  }

  /** @param {Scene} scene */
  #drawSeats({ table }) {
    const { match, token } = this.seat.identity;
    /** @type {(name: string, about: string, link?: string) => import("../dom.js").Shape} */
    const row = (name, about, link) =>
      h(
        "li",
        link && link !== location.hash ? h("a", { href: link, target: "_blank" }, name) : h("b", name),
        h("span.muted", about),
        link &&
          h(
            "button.quiet",
            { onclick: () => copyLink(link), "aria-label": `Copy the link for ${name}` },
            icon("link"),
            "Copy",
          ),
      );
    const resign = () => confirm("Resign, and give up your seat?") && this.#send("resign");
    return h(
      "section.panel.seats",
      { "aria-label": "Seats" },
      h(
        "ul",
        table.players.map(({ name }, index) => {
          const isOwn = index + 1 === table.viewer;
          const secret = isOwn ? token : this.made?.tokens[index];
          const bot = this.made?.settings.bots[index];
          return row(
            name,
            isOwn ? "you" : bot ? `${bot} bot` : secret ? "send them the link" : "",
            secret ? address(["play", match, secret]) : undefined,
          );
        }),
        row("Spectator", table.viewer < 1 ? "you" : "", address(["play", match])),
      ),
      token &&
        !table.is_over &&
        table.players[table.viewer - 1].standing !== "resigned" &&
        h("button.quiet", { onclick: resign }, "Resign"),
      h("a.button.quiet", { href: "#/" }, "New match"),
    );
  }

  /**
   * A move that was made from the keyboard may have taken its button away. One that is about to be aimed takes the
   * focus to its card, since Enter on any other control presses that.
   * @param {HTMLElement} element
   */
  #tendFocus(element) {
    const picked = element.querySelector(".card[aria-pressed]");
    if (this.#isNewAim && picked instanceof HTMLElement) {
      picked.focus({ preventScroll: true });
    }
    this.#isNewAim = false;
    const next = element.querySelector(".pressing button") ?? element.querySelector(".playable, .prompt button");
    if (this.#wantsFocus && document.activeElement === document.body && next instanceof HTMLElement) {
      this.#wantsFocus = false;
      next.focus({ preventScroll: true });
    }
  }

  /**
   * The viewer's side is the last on the table, and so can start out of sight.
   * @param {HTMLElement} element
   * @param {Scene} scene
   */
  #showOwnSide(element, { table }) {
    if (this.#isFirstSight && !table.ticks && table.viewer > 0) {
      element.querySelector(".holder.near")?.scrollIntoView({ block: "nearest" });
    }
    this.#isFirstSight = false;
  }

  draw() {
    const [scene, stage] = [this.#scene, this.#stage];
    if (this.#failure || !scene || !stage) {
      return this.#failure
        ? drawFailure("This match cannot be shown", this.#failure)
        : drawLoading(this.seat.connection);
    }
    const aimed = this.#prepareAim(scene, stage);
    const targets = scene.movesOf(this.#selected, this.#target).flatMap((move) => move.arguments.slice(1).map(String));
    const looked = scene.entities.get(this.#selected);
    const picked = scene.table.choice?.picked.map(String) ?? [];
    Object.assign(scene, {
      selected: this.#selected,
      changes: this.#changes,
      marked: new Set([...targets, ...picked]),
    });
    scene.onEntity = (id) => this.#pick(scene, id);
    return h(
      "div.play",
      { after: (/** @type {HTMLElement} */ element) => (this.#showOwnSide(element, scene), this.#tendFocus(element)) },
      h(
        "div.play-main",
        { after: (/** @type {HTMLElement} */ main) => main.addEventListener("click", this.#dropSecondClick, true) },
        drawLost(this.seat.connection),
        drawTable(scene, stage),
        drawPrompt(scene, {
          aimed,
          target: this.#target,
          make: (move) => this.#make(move),
          cancel: () => this.#cancel(),
          undo: (backsOut) => this.#undo(backsOut),
          seconds: this.#deadline ? Math.max(0, Math.ceil((this.#deadline - performance.now()) / 1000)) : undefined,
          ending: this.#drawEnding(scene),
        }),
      ),
      h(
        "aside",
        this.#drawSeats(scene),
        looked &&
          "definition" in looked &&
          !handOf(scene).includes(looked) &&
          h(
            "section.look",
            { "aria-label": "The picked card" },
            drawCard(scene, looked, { isCopy: true }),
            crossButton("Close", () => this.#cancel()),
          ),
        h("section.panel.story", h("h2", "What has happened"), this.#account.draw(scene.table.ticks)),
      ),
    );
  }
}
