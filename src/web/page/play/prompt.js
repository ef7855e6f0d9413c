/** @file The bar below the table, which says what the match waits for and offers the moves that no card stands for. */
import { describeBlock } from "../table/card.js";
import { h, withValue } from "../dom.js";
import { icon } from "../icons.js";
import { capital } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../table/scene.js" */
/** @import { Choice, Move } from "../types.js" */

const MOST_BUTTONS = 24;

/**
 * What the match waits for, or how it ended.
 * @param {Scene} scene
 */
export function describeTurn({ table }) {
  const choosing = table.players.filter(({ standing }) => standing === "choosing").map(({ name }) => name);
  if (table.result) {
    return capital(table.result);
  }
  if (choosing.length) {
    return table.legal.length ? "Your choice" : `${new Intl.ListFormat("en").format(choosing)} must choose`;
  }
  if (table.viewer < 1 || table.players[table.viewer - 1].standing === "resigned") {
    return "Watching";
  }
  return table.ticks ? "The clock is running" : table.legal.length ? "Your move" : "Waiting for the others";
}

/** @param {Choice} choice */
function describePicks({ picked, picked_words, least, most }) {
  const range = least === most ? least : least ? `${least} to ${most}` : `up to ${most}`;
  const sofar = picked.length ? ` So far: ${picked_words}.` : "";
  return most === 1 && least === 1 ? "" : `Pick ${range}${most > 1 ? ", one at a time" : ""}.${sofar}`;
}

/**
 * @param {Move[]} moves
 * @param {(move: Move) => void} make
 */
function drawMoves(moves, make) {
  const isLast = (/** @type {Move} */ move) => move.is_pass || move.text === "answer done";
  const others = moves.filter((move) => !isLast(move));
  const button = (/** @type {Move} */ move) =>
    h("button", { key: move.text, class: !isLast(move) && "primary", onclick: () => make(move) }, capital(move.words));
  if (others.length <= MOST_BUTTONS) {
    return [...others, ...moves.filter(isLast)].map(button);
  }
  let chosen = others[0];
  return [
    h(
      "select",
      {
        "aria-label": "Move",
        onchange: withValue((index) => (chosen = others[Number(index)])),
        after: (/** @type {HTMLSelectElement} */ select) => (chosen = others[select.selectedIndex] ?? others[0]),
      },
      others.map((move, index) => h("option", { value: index }, capital(move.words))),
    ),
    h("button.primary", { onclick: () => make(chosen) }, "Choose"),
    moves.filter(isLast).map(button),
  ];
}

/** @param {Move[]} moves */
function drawBlocked(moves) {
  const [first, ...rest] = moves.map((move) => [icon("blocked"), ` ${capital(move.words)}. ${describeBlock(move)}`]);
  return (
    first &&
    (rest.length === 0
      ? h("p.stop", first)
      : h(
          "details.stop",
          h("summary", first, " ", h("u", `${rest.length} more`)),
          rest.map((line) => h("p.stop", line)),
        ))
  );
}

/**
 * In a match that has undo, the button stays in its place while it cannot be used.
 * @param {Scene["table"]} table
 * @param {(backsOut: boolean) => void} undo
 */
function drawUndo({ can_undo, can_back_out, choice }, undo) {
  const title = "Take back your last move, unless something hidden has come out or another player has moved.";
  return [
    choice && can_back_out && h("button.quiet", { key: "back out", onclick: () => undo(true) }, "Back out"),
    can_undo !== undefined &&
      h("button.quiet", { key: "undo", disabled: !can_undo, title, onclick: () => undo(false) }, "Undo"),
  ];
}

/**
 * @param {Scene} scene
 * @param {object} state
 * @param {(move: Move) => void} state.make
 * @param {() => void} state.cancel
 * @param {(backsOut: boolean) => void} state.undo
 * @param {Move | undefined} state.aimed
 * @param {string} state.target What the selected card's move is to be made on, if that has been picked.
 * @param {number | undefined} state.seconds What is left of a time limit.
 * @param {Child} state.ending What to offer once the match is over.
 */
export function drawPrompt(scene, { make, cancel, undo, aimed, target, seconds, ending }) {
  const { table } = scene;
  const { choice } = table;
  const isLoose = (/** @type {Move} */ move) => !scene.moves.has(move.subject ?? "");
  const picked = scene.movesOf(scene.selected, target);
  const isNarrowed = aimed || picked.length > 1;
  const moves = aimed ? [] : isNarrowed ? picked : table.legal.filter((move) => choice || isLoose(move));
  const blocked = aimed ? table.blocked.filter((move) => move === aimed) : table.blocked.filter(isLoose);
  const help = aimed
    ? "Pick a point on the map, or use the arrow keys and Enter."
    : choice
      ? describePicks(choice)
      : !isNarrowed && moves.length < table.legal.length && "Pick a card that has a move.";
  return h(
    "section.prompt",
    { "aria-label": "Your moves", class: (choice || table.is_over) && "pressing" },
    h(
      "div.prompt-text",
      h("h2", { "aria-live": "polite" }, aimed ? capital(aimed.words) : choice?.prompt || describeTurn(scene)),
      help && h("p", help),
      drawBlocked(blocked),
    ),
    seconds !== undefined && h("span.pill", { role: "timer" }, `${seconds} s left`),
    h(
      "div.actions",
      drawMoves(moves, make),
      isNarrowed && h("button", { onclick: cancel }, "Cancel", h("kbd", "Esc")),
      table.is_over ? ending : !isNarrowed && drawUndo(table, undo),
    ),
  );
}
