// The values of a view, read in place or copied out as plain data.
import * as check from "./arguments.js";
import type { Engine } from "./engine.js";
import { CantripError } from "./errors.js";
import { TYPES } from "./generated/library.js";
import { exact } from "./json.js";
import { INSPECT, type Inspect } from "./resource.js";
import type { View } from "./view.js";

export type ValueType = (typeof TYPES)[keyof typeof TYPES];

/** A copy of a value. An integer that a number cannot hold exactly is a bigint. */
export type Data =
  null | boolean | number | bigint | string | Message | Thing | Place | Data[] | { [key: string]: Data };

export type Message = { type: "message"; text: string; members: { [key: string]: Data } };

/** A "handle" only refers to an entity, and its handle is 0 if that is hidden. */
export type Thing = {
  type: "entity" | "back" | "mechanic" | "handle";
  handle: number;
  /** Null if the viewer does not know it. */
  definition: string | null;
  /** Its fields and zones. */
  members: { [key: string]: Data };
};

/** A zone, by the handle of its holder. */
export type Place = { type: "place"; handle: number; zone: string };

const WITH_HANDLE: readonly ValueType[] = ["entity", "back", "mechanic", "handle", "place", "none"];

function typeOf(engine: Engine, value: number): ValueType {
  return TYPES[engine.c.cantrip_value_type(value) as keyof typeof TYPES];
}

/** @internal */
export function copyMembers(engine: Engine, value: number): { [key: string]: Data } {
  const { c } = engine;
  const members: { [key: string]: Data } = {};
  for (let index = 0, count = c.cantrip_value_count(value); index < count; index++) {
    const member = c.cantrip_value_at(value, index);
    const key = engine.text(c.cantrip_value_key(member));
    if (key === "__proto__") {
      Object.defineProperty(members, key, { value: copy(engine, member), enumerable: true, writable: true });
    } else {
      members[key] = copy(engine, member);
    }
  }
  return members;
}

/** @internal */
export function copy(engine: Engine, value: number): Data {
  const { c } = engine;
  const type = typeOf(engine, value);
  switch (type) {
    case "none":
      return null;
    case "integer":
      return exact(c.cantrip_value_integer(value));
    case "boolean":
      return c.cantrip_value_integer(value) !== 0n;
    case "name":
    case "string": {
      const text = engine.text(c.cantrip_value_text(value));
      return c.cantrip_value_count(value) ? { type: "message", text, members: copyMembers(engine, value) } : text;
    }
    case "list":
    case "zone": {
      const items = [];
      for (let index = 0, count = c.cantrip_value_count(value); index < count; index++) {
        items.push(copy(engine, c.cantrip_value_at(value, index)));
      }
      return items;
    }
    case "record":
      return copyMembers(engine, value);
    default: {
      const handle = Number(c.cantrip_value_integer(value));
      const text = engine.text(c.cantrip_value_text(value));
      return type === "place"
        ? { type, handle, zone: text }
        : { type, handle, definition: text || null, members: copyMembers(engine, value) };
    }
  }
}

/**
 * Something in a view, read in place. It can be used until the view is next updated or stepped, so keep its handle or a
 * copy. What is absent or hidden has the type "none", and gives 0, "" and no items, so reads can be chained.
 */
export class Value {
  #view: View;
  #revision: number;
  #address: number;

  /** @internal */
  constructor(view: View, address: number) {
    this.#view = view;
    this.#revision = view.revision;
    this.#address = address;
  }

  get #isOutOfDate(): boolean {
    return this.#revision !== this.#view.revision || this.#view.isFreed || this.#view.engine.isBroken;
  }

  get #pointer(): number {
    if (this.#isOutOfDate) {
      throw new CantripError("misuse", "this value's view has moved on or been freed; keep a handle, or use copy()");
    }
    return this.#address;
  }

  get type(): ValueType {
    return typeOf(this.#view.engine, this.#pointer);
  }

  /** An integer, a handle, or the ordinal of an enum's member. Throws if only `bigint` can give it exactly. */
  get integer(): number {
    const integer = exact(this.bigint);
    if (typeof integer === "bigint") {
      throw new RangeError(`a number cannot hold ${integer} exactly; read it as bigint`);
    }
    return integer;
  }

  /** That of an entity, a back or a mechanic, or of what a handle or a place refers to. It is 0 for none. */
  get handle(): number {
    if (!WITH_HANDLE.includes(this.type)) {
      throw new TypeError(`a value of type '${this.type}' has no handle`);
    }
    return this.integer;
  }

  get bigint(): bigint {
    return this.#view.engine.c.cantrip_value_integer(this.#pointer);
  }

  get boolean(): boolean {
    return this.bigint !== 0n;
  }

  /** A string, a name, or an entity's definition. */
  get text(): string {
    const { engine } = this.#view;
    return engine.text(engine.c.cantrip_value_text(this.#pointer));
  }

  /** The name that it has as a member. */
  get key(): string {
    const { engine } = this.#view;
    return engine.text(engine.c.cantrip_value_key(this.#pointer));
  }

  /** A field without its modifiers. */
  get base(): Value {
    return new Value(this.#view, this.#view.engine.c.cantrip_value_base(this.#pointer));
  }

  /** The number of its items or members. */
  get length(): number {
    return this.#view.engine.c.cantrip_value_count(this.#pointer);
  }

  /** An item or a member, from 0, or from the end if the index is negative. */
  at(index: number): Value {
    const place = check.int32("the index", index) < 0 ? index + this.length : index;
    return new Value(this.#view, this.#view.engine.c.cantrip_value_at(this.#pointer, place));
  }

  /** The field, zone or other member with that name. Throws if nothing in the pack has the name. */
  get(name: string): Value {
    const view = this.#view;
    return new Value(view, view.engine.c.cantrip_value_member(this.#pointer, view.match.pack.number(name)));
  }

  *[Symbol.iterator](): Generator<Value, void> {
    for (let index = 0; index < this.length; index++) {
      yield this.at(index);
    }
  }

  /** Plain data, with all that it holds. That can be kept, or posted to a worker. */
  copy(): Data {
    return copy(this.#view.engine, this.#pointer);
  }

  /** Lets operators such as > and + work on an integer, a boolean or a text. For any other type it throws. */
  valueOf(): number | bigint | boolean | string {
    const { type } = this;
    switch (type) {
      case "integer":
        return exact(this.bigint);
      case "boolean":
        return this.boolean;
      case "name":
      case "string":
        return this.text;
      case "none":
        throw new TypeError("this value is absent or hidden; check its type, or read its integer, which is then 0");
      default:
        throw new TypeError(
          `a value of type '${type}' is not a number or a text; use its handle, length or toString()`,
        );
    }
  }

  /** A short form for logs, such as "120" or "[pommel@12, feint@15]". */
  toString(): string {
    switch (this.type) {
      case "none":
        return "none";
      case "list":
      case "zone":
        return `[${[...this].join(", ")}]`;
      case "record":
        return `{${[...this].map((member) => `${member.key}: ${member}`).join(", ")}}`;
      case "place":
        return `@${this.handle}.${this.text}`;
      default:
        return WITH_HANDLE.includes(this.type) ? `${this.text}@${this.handle}` : String(this.valueOf());
    }
  }

  toJSON(): Data {
    return this.copy();
  }

  /** @internal */
  [INSPECT](depth: number | null, options: object, inspect: Inspect): string {
    return `Value ${this.#isOutOfDate ? "(out of date)" : inspect(this.copy(), { ...options, depth })}`;
  }
}
