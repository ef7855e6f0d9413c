/** @file Finds what stands on a lane or a map, and follows it from one view to the next. */
import { describeMechanics } from "./card.js";
import { hasHint, kindOf } from "./pack.js";
import { label } from "./words.js";

/** @import { Scene } from "./scene.js" */
/** @import { Entity } from "./types.js" */

/**
 * @typedef {object} Body
 * @property {string} id
 * @property {string} name
 * @property {string} mark
 * @property {number} x
 * @property {number} y On a lane, from 0 to 1 across it.
 * @property {number} radius 0 if the pack gives none.
 * @property {boolean} isOwn
 * @property {boolean} isBase
 * @property {number | null} health
 * @property {number} full 0 if it is not known.
 * @property {number} shield
 * @property {unknown} area A radius, or how far a box reaches each way.
 * @property {string[]} statuses
 */

/** @typedef {{x: number, y: number, since: number, text: string, sort: "harm" | "heal" | "shield" | "gone"}} Floater */

export const FLOAT_TIME = 900;

/** A longer gap than this many seconds is a jump, and is not shown as movement or as damage. */
const LONGEST_STRIDE = 1;

/**
 * @param {Scene} scene
 * @param {Entity} entity
 */
function areaOf({ pack }, entity) {
  const parts = pack.kinds.get(kindOf(entity))?.with ?? [];
  const reaches = parts.map((part) => part.arguments[String(pack.kinds.get(part.mechanic)?.hints.area)]);
  return pack.hinted(entity, "area")?.value ?? reaches.find(Boolean);
}

/**
 * A terminal's glyph is a poor label, so it is used only if it is a picture.
 * @param {Scene} scene
 * @param {Entity} entity
 * @param {string} name
 */
function markOf({ pack }, entity, name) {
  const glyph = pack.lineage(kindOf(entity)).find((kind) => hasHint(kind, "glyph"))?.hints.glyph;
  const [first, second] = name.split(/\s+/).map((word) => [...word]);
  return /[^ -~]/.test(String(glyph))
    ? String(glyph)
    : (first[0] ?? "") + (second?.[0]?.toUpperCase() ?? first[1] ?? "");
}

/**
 * @param {Scene} scene
 * @param {Entity} entity
 * @param {number[]} position
 * @returns {Body}
 */
function makeBody(scene, entity, [x, y]) {
  const { pack } = scene;
  const name = scene.words.definition(kindOf(entity));
  const health = pack.hinted(entity, "health");
  const full = health?.field.hints.health;
  return {
    id: entity.id,
    name,
    x,
    y,
    mark: markOf(scene, entity, name),
    radius: Number(pack.hinted(entity, "radius")?.value ?? 0),
    isOwn: entity.fields.owner === `p${scene.side}`,
    isBase: false,
    health: health ? Number(health.value) : null,
    full: Number(typeof full === "string" ? entity.fields[full] : full === true ? 0 : full) || 0,
    shield: Number(pack.hinted(entity, "shield")?.value ?? 0),
    area: areaOf(scene, entity),
    statuses: describeMechanics(scene, entity).map((status) => status.name),
  };
}

/**
 * A player's meter with `@base` stands just before the start of the lane.
 * @param {Scene} scene
 * @returns {Body[]}
 */
function basesOf(scene) {
  const player = scene.view.players[scene.side - 1];
  const base = scene.pack.hinted(player, "base");
  return !base
    ? []
    : [
        {
          ...makeBody(scene, player, [-1, 0.5]),
          name: label(base.field),
          isOwn: true,
          isBase: true,
          health: Number(base.value),
          full: Number(base.field.hints.meter) || 0,
        },
      ];
}

/**
 * Those on a lane are spread across it by their numbers, so that each keeps its line.
 * @param {Scene} scene
 * @param {"lane" | "map"} layout
 */
export function bodiesOf(scene, layout) {
  const entities = scene
    .tableZones()
    .filter((placed) => placed.layout === layout)
    .flatMap((placed) => placed.entities);
  return (layout === "lane" ? basesOf(scene) : []).concat(
    entities.flatMap((entity) => {
      const position = entity.hidden ? undefined : scene.pack.hinted(entity, "position")?.value;
      if (typeof position === "number") {
        return [makeBody(scene, entity, [position, [0.5, 0.18, 0.82][Number(/\d+$/.exec(entity.id)?.[0] ?? 0) % 3]])];
      }
      return Array.isArray(position) ? [makeBody(scene, entity, position)] : [];
    }),
  );
}

export class Motion {
  /** Each body as it last was, and where it was drawn at that moment. @type {Map<string, {body: Body, from: Body}>} */
  #tracks = new Map();
  #clock = 0;
  #since = 0;
  #duration = 1;
  /** @type {Floater[]} */
  floaters = [];

  /**
   * @param {Body[]} bodies
   * @param {Scene} scene
   * @param {number} now
   */
  follow(bodies, { view, pack }, now) {
    const stride = (view.clock - this.#clock) / (pack.ticks || 1);
    const isNear = stride >= 0 && stride <= LONGEST_STRIDE;
    const drawn = new Map(isNear ? this.bodiesAt(now).map((body) => [body.id, body]) : []);
    const tracks = new Map(bodies.map((body) => [body.id, { body, from: drawn.get(body.id) ?? body }]));
    this.floaters = this.floaters.filter((floater) => isNear && now - floater.since < FLOAT_TIME);
    drawn.forEach((old) => this.#compare(old, tracks.get(old.id)?.body, now));
    this.#tracks = tracks;
    this.#clock = view.clock;
    this.#since = now;
    // A little longer than a tick, so that one which comes late finds the bodies still moving.
    this.#duration = pack.ticks ? 1500 / pack.ticks : 200;
  }

  /**
   * @param {Body} old
   * @param {Body | undefined} body
   * @param {number} since
   */
  #compare(old, body, since) {
    const { x, y } = body ?? old;
    const gain = (body?.health ?? 0) - (old.health ?? 0);
    if (!body && old.health !== null) {
      this.floaters.push({ x, y, since, text: "✕", sort: "gone" });
    } else if (body && gain) {
      this.floaters.push({ x, y, since, text: gain > 0 ? `+${gain}` : `−${-gain}`, sort: gain > 0 ? "heal" : "harm" });
    } else if (body && body.shield < old.shield) {
      this.floaters.push({ x, y, since, text: `(−${old.shield - body.shield})`, sort: "shield" });
    }
  }

  /** @param {number} now */
  bodiesAt(now) {
    const share = Math.min(1, Math.max(0, now - this.#since) / this.#duration);
    return [...this.#tracks.values()].map(({ body, from }) => ({
      ...body,
      x: from.x + (body.x - from.x) * share,
      y: from.y + (body.y - from.y) * share,
    }));
  }

  /** @param {number} now */
  isMoving(now) {
    return now - this.#since < this.#duration || this.floaters.some((floater) => now - floater.since < FLOAT_TIME);
  }
}
