// Applies a change to a view. doc/protocol.md gives its form.
import type { Json, JsonObject } from "../json.js";

function changeList(old: Json[], { items = [[0, old.length]], ...inner }: JsonObject): Json[] {
  const list = (items as ([Json] | [number, number])[]).flatMap((piece) =>
    piece.length === 1 ? piece : old.slice(piece[0], piece[0] + piece[1]),
  );
  for (const [index, change] of Object.entries(inner)) {
    list[Number(index)] = applyChange(list[Number(index)], change);
  }
  return list;
}

/** It goes through a map, since a pack may have a field named `__proto__`. */
function changeObject(old: JsonObject, inner: JsonObject): JsonObject {
  const members = new Map(Object.entries(old));
  for (const [key, change] of Object.entries(inner)) {
    if (Array.isArray(change) && !change.length) {
      members.delete(key);
    } else {
      members.set(key, applyChange(members.get(key), change));
    }
  }
  return Object.fromEntries(members);
}

/** @internal The old value stays as it was, and the new one shares the parts that have not changed. */
export function applyChange(old: unknown, change: Json): Json {
  if (typeof change !== "object" || change === null) {
    return change;
  }
  if (Array.isArray(change)) {
    return change[0];
  }
  return Array.isArray(old) ? changeList(old, change) : changeObject(old as JsonObject, change);
}
