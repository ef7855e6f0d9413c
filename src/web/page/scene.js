/** @file One view of a match, indexed for drawing: where each entity is, and which moves belong to which card. */
import { hasHint, kindOf, splitIndex } from "./pack.js";

/** @import { Entity, Move, View, Zone } from "./types.js" */
/** @import { Words } from "./words.js" */

/** @typedef {"hidden" | "lane" | "map" | "stack" | "hand" | "cards" | "next" | "count"} Layout */
/** @typedef {{zone: Zone, layout: Layout, entities: Entity[], holder: Entity}} Placed */

/** Of one zone. Any more are not drawn. */
export const MOST_CARDS = 120;

export class Scene {
  /** @type {Map<string, Entity>} */
  entities = new Map();
  /** @type {Map<Entity, Placed[]>} */
  zones = new Map();
  /**
   * The legal and the blocked moves of each card that is drawn.
   * @type {Map<string, {legal: Move[], blocked: Move[]}>}
   */
  moves = new Map();

  /** What the screen adds: the entity that is picked, and those, or "ENTITY.FIELD", that it points out. */
  selected = "";
  /** @type {Set<string>} */
  marked = new Set();
  /** Recent changes to "ENTITY.FIELD". @type {Map<string, {amount: number, serial: number}>} */
  changes = new Map();
  /** @type {(id: string) => void} */
  onEntity = () => {};
  /**
   * If this is set, the table is for inspecting and not for playing.
   * @type {((id: string, field: string) => void) | null}
   */
  onValue = null;

  /**
   * @param {Words} words
   * @param {View} view
   */
  constructor(words, view) {
    this.words = words;
    this.pack = words.pack;
    this.view = view;
    /** The side that the table is seen from. */
    this.side = Math.max(view.viewer, 1);
    [view.game, ...view.players, ...(view.nowhere ?? [])].forEach((entity) => this.#index(entity));
    for (const sort of /** @type {const} */ (["legal", "blocked"])) {
      view[sort].forEach((move) => this.moves.get(this.subjectOf(move))?.[sort].push(move));
    }
  }

  /** @param {Entity} holder */
  #index(holder) {
    this.entities.set(holder.id, holder);
    this.words.faces.set(holder.id, holder);
    const zones = Object.entries(holder.zones ?? {}).map(([id, entities]) => {
      const zone = this.pack.zone(kindOf(holder), id);
      return { zone, entities, holder, layout: this.#layoutOf(zone, entities, holder) };
    });
    this.zones.set(holder, zones);
    for (const { layout, entities } of zones) {
      const drawn = layout === "hand" || layout === "cards" ? MOST_CARDS : Number(layout === "stack");
      entities.forEach((entity, place) => {
        if (!entity.hidden) {
          this.#index(entity);
          if (!holder.definition && place < drawn) {
            this.moves.set(entity.id, { legal: [], blocked: [] });
          }
        }
      });
    }
  }

  /**
   * With no hint, cards are laid out if rules listen from their zone, or if they have state of their own.
   * @param {Zone} zone
   * @param {Entity[]} entities
   * @param {Entity} holder
   * @returns {Layout}
   */
  #layoutOf(zone, entities, holder) {
    const hinted = /** @type {const} */ (["hidden", "lane", "stack", "hand", "cards", "next"]).find((hint) =>
      hasHint(zone, hint),
    );
    if (hinted) {
      return hinted;
    }
    const { terrain, actions } = this.pack.description;
    const hasMap = !holder.definition && (terrain || actions.some((action) => action.grid));
    if (hasMap && entities.some((entity) => this.pack.hinted(entity, "position")?.field.type === "point")) {
      return "map";
    }
    const isInPlay = (/** @type {Entity} */ entity) =>
      !entity.hidden &&
      (this.pack.liveZones.has(splitIndex(zone.id)[0]) || this.stateOf(entity).length || entity.mechanics?.length);
    return zone.seen === "owner" ? "hand" : entities.some(isInPlay) ? "cards" : "count";
  }

  /**
   * The card that a move is made with: its first argument, if that is an entity in sight.
   * @param {Move} move
   */
  subjectOf({ arguments: [first] }) {
    return typeof first === "string" && this.entities.has(first) ? first : "";
  }

  /**
   * A card's legal moves or, if a target is given, those of them that are made on it.
   * @param {string} id
   * @param {string} target
   */
  movesOf(id, target) {
    return this.moves.get(id)?.legal.filter((move) => !target || move.arguments.includes(target, 1)) ?? [];
  }

  /**
   * The values of a card that no hint places: its stored fields, and the consts that differ from what is printed.
   * @param {Entity} entity
   */
  stateOf(entity) {
    const printed = this.pack.kinds.get(kindOf(entity))?.values ?? {};
    const placing = ["hidden", "badge", "colour", "cost", "slot", "corners", "depth", "beneath"];
    return this.pack.readings(entity).filter(({ field, value }) => {
      const isAsPrinted = String(value) === String(printed[field.id]);
      const isBlank = value === null || value === false || (Array.isArray(value) && !value.length);
      return (
        !entity.hidden &&
        field.id !== "owner" &&
        field.id !== "tags" &&
        !isBlank &&
        !placing.some((hint) => hasHint(field, hint)) &&
        !(isAsPrinted && (field.const || value === 0))
      );
    });
  }

  /** Every zone of the game and the players. */
  tableZones() {
    return [this.view.game, ...this.view.players].flatMap((holder) => this.zones.get(holder) ?? []);
  }
}
