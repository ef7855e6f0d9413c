/** @file Applies a change to a table. doc/protocol.md gives its form. */

/**
 * The old value stays as it was, and the new one shares the parts that have not changed.
 * @param {any} old
 * @param {any} change
 * @returns {any}
 */
export function applyChange(old, change) {
  if (typeof change !== "object" || change === null) {
    return change;
  }
  if (Array.isArray(change)) {
    return change[0];
  }
  if (Array.isArray(old)) {
    const { items = [[0, old.length]], ...inner } = change;
    const list = items.flatMap((/** @type {any[]} */ piece) =>
      piece.length === 1 ? piece : old.slice(piece[0], piece[0] + piece[1]),
    );
    Object.keys(inner).forEach((index) => (list[index] = applyChange(list[index], inner[index])));
    return list;
  }
  const members = new Map(Object.entries(old));
  for (const [key, inner] of Object.entries(change)) {
    if (Array.isArray(inner) && !inner.length) {
      members.delete(key);
    } else {
      members.set(key, applyChange(members.get(key), inner));
    }
  }
  return Object.fromEntries(members);
}
