/** @file Draws a holder's zones as their hints ask: hands, rows of cards, fanned piles, or just counts. */
import { colourOf, cornersOf, drawCard, drawCards } from "./card.js";
import { h } from "./dom.js";
import { emblem } from "./icons.js";
import { hasHint, splitIndex } from "./pack.js";
import { MOST_CARDS } from "./scene.js";
import { counted, label, spaced } from "./words.js";

/** @import { Placed, Scene } from "./scene.js" */
/** @import { Entity } from "./types.js" */

const MOST_EDGES = 24;

/** Which of a covered card's four icons show when the cards above it are slid each way. */
const UNCOVERED = new Map([
  ["left", [3]],
  ["right", [0, 1]],
  ["up", [1, 2, 3]],
]);

/**
 * The viewer's own hand, whose places have the keys 1 to 9.
 * @param {Scene} scene
 * @returns {Entity[]}
 */
export function handOf(scene) {
  const own = scene.zones.get(scene.view.players[scene.view.viewer - 1]);
  return own?.find(({ layout }) => layout === "hand")?.entities ?? [];
}

/**
 * @param {Scene} scene
 * @param {Entity} entity
 */
export function keyOf(scene, entity) {
  const place = handOf(scene).indexOf(entity);
  const key = Number(scene.pack.hinted(entity, "slot")?.value ?? place) + 1;
  return place >= 0 && key <= 9 ? key : undefined;
}

/**
 * In a hand with `@slot`, a card keeps its place when another leaves.
 * @param {Scene} scene
 * @param {Entity[]} entities
 * @param {import("./dom.js").Child[]} faces
 */
function withGaps({ pack }, entities, faces) {
  const slots = entities.map((entity) => pack.hinted(entity, "slot"));
  const places = Array.from(
    { length: Math.min(Number(slots[0]?.field.hints.slot), MOST_CARDS) },
    (_, place) => faces[slots.findIndex((slot) => slot?.value === place)],
  );
  return places.filter(Boolean).length === faces.length ? places.map((face) => face ?? h("span.card.gap")) : faces;
}

/**
 * @param {Scene} scene
 * @param {Placed} placed
 */
function drawFaces(scene, { layout, entities, holder }) {
  const hasOwner = holder.id === "game";
  const isSmall = layout !== "hand";
  const faces = drawCards(scene, entities.slice(0, layout === "next" ? 1 : MOST_CARDS), (entity) =>
    drawCard(scene, entity, { isSmall, hasOwner, key: keyOf(scene, entity) }),
  );
  return h(
    "div.cards",
    null,
    layout === "hand" ? withGaps(scene, entities, faces) : faces,
    layout !== "next" &&
      entities.length > MOST_CARDS &&
      h("span.muted", null, `and ${entities.length - MOST_CARDS} more`),
  );
}

/**
 * @param {Scene} scene
 * @param {Entity | undefined} entity
 * @param {number[]} corners
 */
function drawEdge(scene, entity, corners) {
  if (!entity || entity.hidden) {
    return h("span.edge");
  }
  const name = scene.words.name(entity.id);
  const icons = cornersOf(scene, entity);
  return h(
    "button.edge",
    {
      key: entity.id,
      title: name,
      "data-colour": colourOf(scene, entity),
      onclick: () => scene.onEntity(entity.id),
      class: scene.marked.has(entity.id) && "marked",
    },
    h("span.unseen", null, name),
    corners.filter((at) => at < icons.length).map((at) => emblem(icons[at])),
  );
}

/**
 * @param {Scene} scene
 * @param {Placed} placed
 */
function drawPile(scene, placed) {
  const { zone, holder, entities } = placed;
  const { pack, words } = scene;
  const [top, ...covered] = entities;
  const [, index] = splitIndex(zone.id);
  const name = `${zone.hints.stack}${index === undefined ? "" : `[${index}]`}`;
  const manner = pack.readings(holder).find(({ field }) => field.id === name);
  const isPlain = !manner || pack.enums.get(manner.field.type)?.[0] === manner.value;
  const corners = UNCOVERED.get(String(manner?.value));
  const depth = Math.max(entities.length, Number(pack.hinted(top, "depth")?.value ?? 0));
  const beneath = pack.readings(top).filter(({ field, value }) => hasHint(field, "beneath") && value);
  return h(
    "div.pile",
    { key: zone.id, "data-pile": zone.id },
    h(
      "div.pile-caption",
      null,
      h("b", null, index === undefined ? label(zone) : spaced(index)),
      depth > 1 && h("span", null, counted(depth, "card")),
      !isPlain &&
        h("span", null, `${spaced(splitIndex(manner.field.id)[0])} ${words.value(manner.value, manner.field)}`),
      beneath.map(({ field, value }) =>
        h("span.beneath", { title: label(field) }, `+${value}`, emblem(splitIndex(field.id)[1] ?? field.id)),
      ),
    ),
    h(
      "div.fan",
      { "data-fan": corners ? manner?.value : null, "data-colour": colourOf(scene, top), class: depth > 1 && "deep" },
      drawCards(scene, [top], (entity) => drawCard(scene, entity)),
      corners &&
        Array.from({ length: Math.min(depth - 1, MOST_EDGES) }, (_, at) => drawEdge(scene, covered[at], corners)),
    ),
    !corners && covered.length > 0 && drawCount(scene, { ...placed, entities: covered }, "covered"),
  );
}

/**
 * A zone's size, which opens to show its cards if any can be seen.
 * @param {Scene} scene
 * @param {Placed} placed
 * @param {string} name
 */
function drawCount(scene, placed, name) {
  const { zone, entities } = placed;
  const summary = [name, h("b", null, /\d$/.test(name) && "×", entities.length)];
  const isMarked = entities.some((entity) => scene.marked.has(entity.id));
  return entities.every((entity) => entity.hidden)
    ? h("span.chip.count", { key: zone.id }, summary)
    : h(
        "details.counted",
        { key: zone.id },
        h("summary.chip.count", { class: isMarked && "marked" }, summary),
        drawFaces(scene, placed),
      );
}

/**
 * @param {Scene} scene
 * @param {Entity} holder
 */
export function drawZones(scene, holder) {
  const zones = (scene.zones.get(holder) ?? []).filter(({ entities }) => entities.length);
  const laid = (/** @type {string[]} */ ...layouts) => zones.filter(({ layout }) => layouts.includes(layout));
  const piles = laid("stack");
  const counts = scene.onValue ? laid("count", "hidden") : laid("count");
  const rows = [...laid("cards"), ...laid("hand"), ...laid("next")];
  return [
    piles.length > 0 &&
      h(
        "div.piles",
        null,
        piles.map((placed) => drawPile(scene, placed)),
      ),
    rows.length > 0 &&
      h(
        "div.zones",
        null,
        rows.map((placed) =>
          h(
            "div.zone",
            {
              key: placed.zone.id,
              class: placed.layout === "hand" && placed.entities.some((each) => !each.hidden) ? "hand" : "row-of-cards",
              role: "group",
              "aria-label": label(placed.zone),
            },
            h(
              "h3",
              null,
              placed.layout === "next" ? "next" : [label(placed.zone), " ", h("b", null, placed.entities.length)],
            ),
            drawFaces(scene, placed),
          ),
        ),
      ),
    counts.length > 0 &&
      h(
        "div.counts",
        null,
        counts.map((placed) => drawCount(scene, placed, label(placed.zone))),
      ),
  ];
}
