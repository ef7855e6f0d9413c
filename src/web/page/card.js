/** @file Draws a card, face up or face down, with what it costs and what blocks it. */
import { h } from "./dom.js";
import { emblem, icon } from "./icons.js";
import { hasHint, kindOf } from "./pack.js";
import { capital, label, spaced } from "./words.js";

/** @import { Scene } from "./scene.js" */
/** @import { Entity, Field } from "./types.js" */

/**
 * The name of the colour that tints a card, if a field gives one.
 * @param {Scene} scene
 * @param {Entity} entity
 */
export function colourOf(scene, entity) {
  return scene.pack.hinted(entity, "colour")?.value;
}

/**
 * The icons at a card's top left, bottom left, bottom middle and bottom right, if it has any.
 * @param {Scene} scene
 * @param {Entity} entity
 */
export function cornersOf(scene, entity) {
  const value = scene.pack.hinted(entity, "corners")?.value;
  return Array.isArray(value) ? value.slice(0, 4) : [];
}

/**
 * @param {Scene} scene
 * @param {{field: Field, value: unknown}} reading
 */
function drawBadge({ words }, { field, value }) {
  const text = words.value(value, field);
  if (hasHint(field, "icon") && typeof value !== "number") {
    return h("span.badge", null, `${label(field)} `, [value].flat().map(emblem));
  }
  return h("span.badge", null, typeof value === "string" || Array.isArray(value) ? text : `${label(field)} ${text}`);
}

/**
 * The mechanics that an entity has just now. One that it was declared with shows only for the state that it has.
 * @param {Scene} scene
 * @param {Entity} entity
 */
export function describeMechanics({ pack, words }, entity) {
  return (entity.mechanics ?? []).flatMap(({ mechanic, fields }) => {
    const kind = pack.kinds.get(mechanic);
    const part = pack.kinds.get(kindOf(entity))?.with?.find((each) => each.mechanic === mechanic);
    const isState = (/** @type {string} */ id) => !part || (!Object.hasOwn(part.arguments, id) && fields[id]);
    const shown = Object.entries(fields)
      .map(([id, value]) => ({ field: pack.field(mechanic, id), value }))
      .filter(({ field }) => field.id !== "span" && !hasHint(field, "hidden") && isState(field.id));
    const details = shown
      .map(({ field, value }) => (typeof value === "string" ? "" : `${label(field)} `) + words.value(value, field))
      .join(", ");
    return !kind || hasHint(kind, "hidden") || (part && !details) ? [] : [{ name: label(kind), details }];
  });
}

/**
 * @param {Scene} scene
 * @param {Entity} entity
 */
export function drawMechanics(scene, entity) {
  return describeMechanics(scene, entity).map(({ name, details }) =>
    h("span.chip.status", null, name, details && h("small", null, details)),
  );
}

/**
 * @param {Scene} scene
 * @param {Entity} entity
 */
function drawState(scene, entity) {
  const { words } = scene;
  const chips = scene
    .stateOf(entity)
    .map(({ field, value }) =>
      h("span.chip", null, label(field), value !== true && h("b", null, words.value(value, field))),
    );
  const held = (scene.zones.get(entity) ?? [])
    .filter(({ layout, entities }) => layout !== "hidden" && entities.length)
    .map(({ zone, entities }) =>
      h(
        "span.chip",
        null,
        label(zone),
        h("b", null, entities.map((each) => words.name(each.hidden ? "?" : each.id)).join(", ")),
      ),
    );
  return [...chips, ...drawMechanics(scene, entity), ...held];
}

/**
 * What a click would do, or why it would do nothing.
 * @param {Scene} scene
 * @param {Entity} entity
 * @param {number | undefined} key
 */
function drawFoot(scene, entity, key) {
  const { legal = [], blocked = [] } = scene.moves.get(entity.id) ?? {};
  if (legal.length && !scene.onValue) {
    const verbs = legal.map((move) => label(scene.pack.actions.get(move.action) ?? { id: "choose", hints: {} }));
    return h("span.card-verb", null, capital([...new Set(verbs)].join(" or ")), key && h("kbd", null, key));
  }
  return (
    !legal.length &&
    blocked.length > 0 &&
    h("span.card-block", null, icon("blocked"), h("span", null, scene.words.blocker(blocked[0])))
  );
}

/**
 * @param {Scene} scene
 * @param {Entity} entity
 * @param {{isSmall?: boolean, isCopy?: boolean, hasOwner?: boolean, key?: number}} [options] A copy is only to look at.
 */
export function drawCard(scene, entity, { isSmall, isCopy, hasOwner, key } = {}) {
  const { pack, words } = scene;
  const readings = pack.readings(entity);
  const costs = readings.filter(({ field, value }) => hasHint(field, "cost") && value);
  const badges = readings.filter(
    ({ field }) => (hasHint(field, "badge") || hasHint(field, "colour")) && !hasHint(field, "corners"),
  );
  const tags = [entity.fields.tags ?? []]
    .flat()
    .map((tag) => spaced(String(tag)))
    .join(" · ");
  const [first, ...lower] = isSmall ? [] : cornersOf(scene, entity);
  const text = pack.kinds.get(kindOf(entity))?.text;
  const state = drawState(scene, entity);
  const foot = !isCopy && drawFoot(scene, entity, key);
  const moves = isCopy ? undefined : scene.moves.get(entity.id);
  const copy = /#\d+$/.exec(entity.id)?.[0];
  const properties = isCopy
    ? { class: "copy" }
    : {
        key: entity.id,
        type: "button",
        title: text || null,
        "data-card": entity.definition,
        "aria-pressed": scene.selected === entity.id || null,
        onclick: () => scene.onEntity(entity.id),
        class: [
          isSmall && "small",
          foot && (moves?.legal.length ? "playable" : "blocked"),
          scene.marked.has(entity.id) && "marked",
        ],
      };
  return h(
    isCopy ? "div.card" : "button.card",
    { ...properties, "data-colour": colourOf(scene, entity) },
    h(
      "span.card-head",
      null,
      first !== undefined && emblem(first),
      h("span.card-name", null, words.definition(kindOf(entity)), copy && [h("wbr"), h("small", null, copy)]),
    ),
    costs.length + badges.length > 0 &&
      h(
        "span.card-facts",
        null,
        costs.map(({ field, value }) =>
          h(
            "span.cost",
            null,
            h("b", null, words.value(value, field)),
            ` ${field.hints.cost === true ? "" : field.hints.cost}`,
          ),
        ),
        badges.filter(({ field }) => !isSmall || !hasHint(field, "icon")).map((reading) => drawBadge(scene, reading)),
      ),
    !isSmall && tags && h("span.card-tags", null, tags),
    !isSmall && h("span.card-text", null, text),
    hasOwner && typeof entity.fields.owner === "string" && h("span.card-owner", null, words.name(entity.fields.owner)),
    state.length > 0 && h("span.chips", null, state),
    lower.length > 0 && h("span.card-corners", null, lower.map(emblem)),
    foot,
  );
}

/**
 * Draws the cards of a zone. Hidden ones that look alike are drawn once, with their number.
 * @param {Scene} scene
 * @param {Entity[]} entities
 * @param {(entity: Entity, place: number) => import("./dom.js").Child} drawFace
 */
export function drawCards(scene, entities, drawFace) {
  /** @type {Map<string, number>} */
  const backs = new Map();
  for (const entity of entities.filter((each) => each.hidden)) {
    const back = scene.pack
      .readings(entity)
      .map(({ field, value }) => `${label(field)} ${scene.words.value(value, field)}`)
      .join(", ");
    backs.set(back, (backs.get(back) ?? 0) + 1);
  }
  return [
    ...entities.filter((entity) => !entity.hidden).map(drawFace),
    ...[...backs].map(([back, count]) =>
      h("span.back", null, back || "hidden", count > 1 && h("b", null, `×${count}`)),
    ),
  ];
}
