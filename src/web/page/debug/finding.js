/** @file What the explorer found in a journal: the property that it breaks and, for a leak, the two worlds. */
import { h } from "../dom.js";

/** @import { Finding } from "../types.js" */

const WORLDS = ["The world as it is", "The world with the cards swapped"];

/**
 * @param {Finding} finding
 * @param {() => void} go To where it shows.
 */
export function drawFinding({ property, message, worlds }, go) {
  const drawWorld = (/** @type {Finding["worlds"][number]} */ lines, /** @type {number} */ side) =>
    h(
      "figure",
      h("figcaption", WORLDS[side]),
      h(
        "pre",
        lines.map(({ text, differs }) => h(differs ? "mark" : "span", text)),
      ),
    );
  return h(
    "details.finding",
    { open: true },
    h("summary", "The explorer found: ", h("b", property)),
    h(
      "div.finding-body",
      h("div", h("pre", message), h("button", { onclick: go }, "Go to the finding")),
      worlds.map(drawWorld),
    ),
  );
}
