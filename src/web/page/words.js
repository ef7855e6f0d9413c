/** @file Puts names, values and moves into words for a player. */
import { hasHint, kindNamed } from "./pack.js";

/** @import { Pack } from "./pack.js" */
/** @import { Entity, Field, Move, Signal, Values } from "./types.js" */

/** @param {string} id */
export function spaced(id) {
  return id.replace(/[_[]/g, " ").replace("]", "");
}

/** @param {string} text */
export function capital(text) {
  return text.replace(/^./u, (letter) => letter.toUpperCase());
}

/** @param {{id: string, hints: Values}} declaration */
export function label({ id, hints }) {
  return typeof hints.label === "string" ? hints.label : spaced(id);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} clock
 * @param {number} rate Ticks a second.
 */
export function minutes(clock, rate) {
  const seconds = Math.floor(clock / rate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {string} command As a journal has it. */
export function isTicks(command) {
  return /^host tick( |$)/.test(command);
}

/**
 * A value as the rule language writes it.
 * @param {unknown} value
 * @returns {string}
 */
export function literal(value) {
  if (Array.isArray(value)) {
    return `[${value.map(literal).join(", ")}]`;
  }
  return value && typeof value === "object" ? String(Reflect.get(value, "text")) : String(value ?? "none");
}

export class Words {
  /** The entities last seen under each name, since an event names one and says no more. @type {Map<string, Entity>} */
  faces = new Map();

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
  }

  /** @param {string} definition */
  definition(definition) {
    const name = this.pack.kinds.get(definition)?.name;
    return name === undefined ? spaced(definition) : name === definition ? capital(spaced(name)) : name;
  }

  /**
   * A player, a card, a zone, or a member of an enum.
   * @param {string} name
   * @returns {string}
   */
  name(name) {
    const [known, back] = name.split("?");
    if (back !== undefined) {
      return `a hidden card${back && ` (${spaced(back).replace(/=/g, " ")})`}${known && ` in ${this.name(known)}`}`;
    }
    const zone = this.pack.zoneNamed(name);
    if (zone) {
      return name.startsWith("game.") ? label(zone) : `${this.name(name.split(".")[0])}’s ${label(zone)}`;
    }
    if (kindNamed(name) === "player" && name !== "player") {
      return `Player ${name.slice(1)}`;
    }
    const face = this.faces.get(name);
    const marks = face ? this.pack.readings(face).filter(({ field }) => !field.const && hasHint(field, "badge")) : [];
    const suffix = marks.map(({ field, value }) => this.value(value, field)).join(", ");
    return this.definition(kindNamed(name)) + (suffix && ` (${suffix})`);
  }

  /**
   * @param {unknown} value
   * @param {Partial<Field>} [field]
   * @returns {string}
   */
  value(value, field) {
    if (typeof value === "number") {
      const scale = Number(field?.hints?.scale) || (field?.timer && this.pack.ticks) || 1;
      const isSeconds = field?.timer && scale === this.pack.ticks;
      return scale === 1 ? String(value) : (Math.trunc((value * 10) / scale) / 10).toFixed(1) + (isSeconds ? " s" : "");
    }
    if (Array.isArray(value)) {
      const items = value.map((item) => this.value(item, field)).join(", ");
      return field?.type === "point" ? `(${items})` : items || "none";
    }
    if (typeof value === "string") {
      return this.pack.enums.has(field?.type?.split(" ").pop() ?? "") ? spaced(value) : this.name(value);
    }
    return typeof value === "boolean" ? (value ? "yes" : "no") : literal(value);
  }

  /**
   * The pack's own sentence for an event or an action, if it has one.
   * @param {Signal} signal
   * @param {Values} values
   */
  saying(signal, values) {
    const { says } = signal.hints;
    return typeof says !== "string"
      ? undefined
      : says.replace(/\{([^{}]+)\}/g, (whole, id) => {
          const field = signal.fields.find((each) => each.id === id);
          return field ? this.value(values[id], field) : whole;
        });
  }

  /**
   * An event or an action, less any point and any first field that is its player.
   * @param {Signal} signal
   * @param {Values} values
   */
  deed(signal, values) {
    const fields = signal.fields.filter((field, index) => field.type !== "point" && (index || field.type !== "player"));
    const rest = fields.map(
      (field) => (field.type === "int" ? `${spaced(field.id)} ` : "") + this.value(values[field.id], field),
    );
    const link = this.pack.actions.has(signal.id) ? " " : ": ";
    return this.saying(signal, values) ?? [label(signal), rest.join(", ")].filter(Boolean).join(link);
  }

  /** @param {Move} move */
  move(move) {
    const action = this.pack.actions.get(move.action);
    if (!action) {
      return capital(move.arguments.length ? this.value(move.arguments[0]) : move.text.replace(/^(p\d+ )?answer /, ""));
    }
    const values = [`p${move.seat}`, ...move.arguments];
    return capital(this.deed(action, Object.fromEntries(action.fields.map(({ id }, index) => [id, values[index]]))));
  }

  /**
   * Why a move is blocked, and by what.
   * @param {Move} move
   */
  blocker({ reason, source }) {
    const text = reason?.text || "A rule forbids it.";
    return source && /[@#]/.test(source) ? `${this.name(source)}: ${text}` : text;
  }
}
