/** @file The bar below the table, which says what the match waits for and offers the moves that no card stands for. */
import { h, withValue } from "./dom.js";
import { icon } from "./icons.js";
import { hasHint } from "./pack.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Choice, Move } from "./types.js" */

const MOST_BUTTONS = 24;

/** @param {number[]} seats */
function nameSeats(seats) {
  return new Intl.ListFormat("en").format(seats.map((seat) => `Player ${seat}`));
}

/**
 * What the match waits for, or how it ended.
 * @param {Scene} scene
 */
export function describeTurn({ view, pack }) {
  if (view.phase === "halted") {
    return "The rules went wrong, and the match has halted";
  }
  if (view.over) {
    const hasWon = view.winners.includes(view.viewer);
    const nobody = view.players.length === 1 ? "The game is lost" : "A draw";
    return hasWon && view.winners.length === 1
      ? "You win"
      : view.winners.length
        ? `${nameSeats(view.winners)} won`
        : nobody;
  }
  if (view.choices.length && !view.legal.length) {
    return `${nameSeats(view.choices.map(({ seat }) => seat))} must choose`;
  }
  if (view.choices.length || (!pack.ticks && view.legal.length)) {
    return view.choices.length ? "Your choice" : "Your move";
  }
  return view.viewer < 1 ? "Watching" : pack.ticks ? "The clock is running" : "Waiting for the others";
}

/**
 * @param {Scene} scene
 * @param {Choice} choice
 */
function describePicks({ words }, { picked = [], min: least = 1, max: most = 1 }) {
  const range = least === most ? least : least ? `${least} to ${most}` : `up to ${most}`;
  const sofar = picked.length ? ` So far: ${words.value(picked)}.` : "";
  return most === 1 && least === 1 ? "" : `Pick ${range}${most > 1 ? ", one at a time" : ""}.${sofar}`;
}

/**
 * @param {Scene} scene
 * @param {Move[]} moves
 * @param {(move: Move) => void} make
 */
function drawMoves({ words, pack }, moves, make) {
  const isLast = (/** @type {Move} */ move) =>
    hasHint(pack.actions.get(move.action), "pass") || move.text === "answer done";
  const others = moves.filter((move) => !isLast(move));
  const button = (/** @type {Move} */ move) =>
    h("button", { key: move.text, class: !isLast(move) && "primary", onclick: () => make(move) }, words.move(move));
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
      others.map((move, index) => h("option", { value: index }, words.move(move))),
    ),
    h("button.primary", { onclick: () => make(chosen) }, "Choose"),
    moves.filter(isLast).map(button),
  ];
}

/**
 * @param {Scene} scene
 * @param {Move[]} moves
 */
function drawBlocked({ words }, moves) {
  const [first, ...rest] = moves.map((move) => [icon("blocked"), ` ${words.move(move)}. ${words.blocker(move)}`]);
  return (
    first &&
    (rest.length === 0
      ? h("p.stop", null, first)
      : h(
          "details.stop",
          null,
          h("summary", null, first, " ", h("u", null, `${rest.length} more`)),
          rest.map((line) => h("p.stop", null, line)),
        ))
  );
}

/**
 * @param {Scene} scene
 * @param {object} state
 * @param {(move: Move) => void} state.make
 * @param {() => void} state.cancel
 * @param {Move | undefined} state.aimed
 * @param {string} state.target What the selected card's move is to be made on, if that has been picked.
 * @param {number | undefined} state.seconds What is left of a time limit.
 * @param {Child} state.ending What to offer once the match is over.
 */
export function drawPrompt(scene, { make, cancel, aimed, target, seconds, ending }) {
  const { view, words } = scene;
  const choice = view.choices.find(({ seat }) => seat === view.viewer);
  const isLoose = (/** @type {Move} */ move) => !scene.moves.has(scene.subjectOf(move));
  const picked = scene.movesOf(scene.selected, target);
  const isNarrowed = aimed || picked.length > 1;
  const moves = aimed ? [] : isNarrowed ? picked : view.legal.filter((move) => choice || isLoose(move));
  const blocked = aimed ? view.blocked.filter((move) => move === aimed) : view.blocked.filter(isLoose);
  const help = aimed
    ? "Pick a point on the map, or use the arrow keys and Enter."
    : choice
      ? describePicks(scene, choice)
      : !isNarrowed && moves.length < view.legal.length && "Pick a card that has a move.";
  return h(
    "section.prompt",
    { "aria-label": "Your moves", class: (choice || view.over) && "pressing" },
    h(
      "div.prompt-text",
      null,
      h("h2", { "aria-live": "polite" }, aimed ? words.move(aimed) : choice?.prompt?.text || describeTurn(scene)),
      help && h("p", null, help),
      drawBlocked(scene, blocked),
    ),
    seconds !== undefined && h("span.pill", { role: "timer" }, `${seconds} s left`),
    h(
      "div.actions",
      null,
      drawMoves(scene, moves, make),
      isNarrowed && h("button", { onclick: cancel }, "Cancel", h("kbd", null, "Esc")),
      view.over && ending,
    ),
  );
}
