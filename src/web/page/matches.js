/** @file Creates matches, and remembers those that this browser made, with the links to their seats. */
import { hostKey } from "./rpc.js";
import { address, recall, remember } from "./shell.js";

/**
 * @typedef {object} Settings As match.create takes them.
 * @property {string} pack
 * @property {(string | null)[]} bots
 * @property {Record<string, unknown>} options
 * @property {string} [seed]
 * @property {number} [time_limit]
 */

/**
 * @typedef {{match: string, name: string, tokens: (string | null)[], settings: Settings, made: number,
 *   isOver?: boolean}} Made
 */

const MOST_REMEMBERED = 30;

/** @returns {Made[]} The newest first. */
export function madeMatches() {
  const made = recall("matches", /** @type {Made[]} */ ([]));
  return Array.isArray(made) ? made : [];
}

/** @param {string} match */
export function forgetMatch(match) {
  remember(
    "matches",
    madeMatches().filter((made) => made.match !== match),
  );
}

/** @param {string} match */
export function noteEnding(match) {
  remember(
    "matches",
    madeMatches().map((made) => (made.match === match ? { ...made, isOver: true } : made)),
  );
}

/**
 * The first seat that a person has, or else the spectator's view.
 * @param {Made} made
 */
export function entranceOf({ match, tokens }) {
  return address(["play", match, tokens.find(Boolean)]);
}

/**
 * Creates a match, and goes to it.
 * @param {import("./rpc.js").Connection} connection
 * @param {string} name
 * @param {Settings} settings
 */
export async function startMatch(connection, name, settings) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const { match, tokens } = await connection.call("match.create", { ...settings, ...hostKey(), key });
  const made = { match, tokens, name, settings, made: Date.now() };
  remember("matches", [made, ...madeMatches()].slice(0, MOST_REMEMBERED));
  location.hash = entranceOf(made);
}
