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
 * @property {boolean} [share_journal]
 * @property {boolean} [undo]
 */

/**
 * @typedef {{match: string, name: string, tokens: (string | null)[], settings: Settings, made: number,
 *   key?: string, isOver?: boolean}} Made
 */

const MOST_REMEMBERED = 30;

/** @returns {Made[]} The newest first. */
export function madeMatches() {
  const made = recall("matches", /** @type {Made[]} */ ([]));
  return Array.isArray(made) ? made : [];
}

/** @param {Made[]} matches */
function keep(matches) {
  remember("matches", matches.slice(0, MOST_REMEMBERED));
}

/** @param {string} match */
export function forgetMatch(match) {
  keep(madeMatches().filter((made) => made.match !== match));
}

/** @param {string} match */
export function noteEnding(match) {
  keep(madeMatches().map((made) => (made.match === match ? { ...made, isOver: true } : made)));
}

/**
 * The parameters that get a match's journal, if this browser has a right to it.
 * @param {{match: string, token: string | undefined}} identity
 * @param {boolean} isShared
 */
export function claimToJournal({ match, token }, isShared) {
  const key = madeMatches().find((made) => made.match === match)?.key ?? hostKey().host_key;
  return token && isShared ? { match, token } : key ? { match, host_key: key } : undefined;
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
  const { match, tokens, host_key } = await connection.call("match.create", { ...settings, ...hostKey(), key });
  const made = { match, tokens, key: host_key, name, settings, made: Date.now() };
  keep([made, ...madeMatches()]);
  location.hash = entranceOf(made);
}
