/** @file Looks things up in a pack's description. */

/** @import { Description, Entity, Field, Kind, Signal, Zone } from "./types.js" */

/** @param {Entity} entity */
export function kindOf(entity) {
  return entity.definition ?? (entity.hidden ? "" : entity.id === "game" ? "game" : "player");
}

/**
 * The kind of what a name stands for, as in "thrust@4" or "p2".
 * @param {string} name
 */
export function kindNamed(name) {
  return /^p\d+$/.test(name) ? "player" : name.split(/[@#?]/)[0];
}

/**
 * Splits "board[red]" into "board" and "red".
 * @param {string} id
 * @returns {[string, string | undefined]}
 */
export function splitIndex(id) {
  const [family, index] = id.split(/[[\]]/);
  return [family, index];
}

/**
 * A hint that is `false` has been taken away.
 * @param {{hints: Record<string, unknown>} | undefined} declaration
 * @param {string} name
 */
export function hasHint(declaration, name) {
  return (declaration?.hints[name] ?? false) !== false;
}

export class Pack {
  /** @type {Map<string, Map<string, Field>>} */
  #fields = new Map();

  /** @param {Description} description */
  constructor(description) {
    this.description = description;
    this.ticks = description.ticks;
    const kinds = [...description.kinds, ...description.mechanics, ...description.cards];
    this.kinds = new Map(kinds.map((kind) => [kind.id, kind]));
    this.actions = new Map(description.actions.map((action) => [action.id, action]));
    this.events = new Map(description.events.map((event) => [event.id, event]));
    this.enums = new Map(Object.entries(description.enums));
    this.liveZones = new Set(description.rules.flatMap((rule) => rule.zones));
    // A hidden entity does not say what it is, so its fields go by their names alone.
    this.#fields.set(
      "",
      new Map(
        kinds
          .flatMap((kind) => kind.fields)
          .reverse()
          .map((field) => [field.id, field]),
      ),
    );
  }

  /**
   * A kind, and then those that it inherits from.
   * @param {string | null} id
   * @returns {Kind[]}
   */
  lineage(id) {
    const kind = this.kinds.get(id ?? "");
    return kind ? [kind, ...this.lineage(kind.parent)] : [];
  }

  /** @param {string} kind */
  fields(kind) {
    let fields = this.#fields.get(kind);
    if (!fields) {
      fields = new Map(
        this.lineage(kind)
          .flatMap((each) => each.fields)
          .map((field) => [field.id, field]),
      );
      this.#fields.set(kind, fields);
    }
    return fields;
  }

  /**
   * @param {string} kind
   * @param {string} id
   * @returns {Field}
   */
  field(kind, id) {
    return this.fields(kind).get(id) ?? { id, type: "", hints: {} };
  }

  /**
   * @param {string} kind
   * @param {string} id
   * @returns {Zone}
   */
  zone(kind, id) {
    const zones = this.lineage(kind).flatMap((each) => each.zones);
    return zones.find((zone) => zone.id === id) ?? { id, holds: "entity", seen: "all", hints: {} };
  }

  /**
   * The zone that an event names, as in "p2.hand".
   * @param {unknown} name
   */
  zoneNamed(name) {
    const [holder, id] = String(name).split(".");
    return id ? this.zone(kindNamed(holder), id) : undefined;
  }

  /**
   * The fields that the viewer sees, with their values.
   * @param {Entity} entity
   */
  readings(entity) {
    return Object.entries(entity.fields).map(([id, value]) => ({ field: this.field(kindOf(entity), id), value }));
  }

  /**
   * The first of them that has a hint.
   * @param {Entity} entity
   * @param {string} hint
   */
  hinted(entity, hint) {
    for (const field of this.fields(kindOf(entity)).values()) {
      if (hasHint(field, hint) && Object.hasOwn(entity.fields, field.id)) {
        return { field, value: entity.fields[field.id] };
      }
    }
    return undefined;
  }

  /**
   * The action that an event belongs to, and which of its three events this is.
   * @param {string} type
   * @returns {{action: Signal, part: string} | undefined}
   */
  actionOf(type) {
    for (const part of ["", "attempt", "cancelled"]) {
      const suffix = part && `_${part}`;
      const action =
        type.startsWith("on_") && type.endsWith(suffix) && this.actions.get(type.slice(3, type.length - suffix.length));
      if (action) {
        return { action, part };
      }
    }
    return undefined;
  }
}
