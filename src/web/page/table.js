/** @file Draws the whole table: each player and the game, with their meters, figures, conditions and zones. */
import { drawMechanics } from "./card.js";
import { h } from "./dom.js";
import { emblem } from "./icons.js";
import { hasHint } from "./pack.js";
import { label, minutes } from "./words.js";
import { drawZones } from "./zones.js";

/** @import { Scene } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Entity, Field } from "./types.js" */

/** @typedef {{field: Field, value: unknown}} Reading */

/**
 * A value on the table. In the debugger it is a button, which asks for its account.
 * @param {Scene} scene
 * @param {Entity} holder
 * @param {Field} field
 * @param {string} classes
 * @param {...import("./dom.js").Child} content
 */
function drawReading(scene, holder, field, classes, ...content) {
  const name = `${holder.id}.${field.id}`;
  const change = scene.changes.get(name);
  const { onValue } = scene;
  return h(
    `${onValue ? "button" : "span"}.${classes}`,
    {
      key: field.id,
      "data-value": name,
      class: scene.marked.has(name) && "marked",
      onclick: onValue && (() => onValue(holder.id, field.id)),
    },
    content,
    change &&
      h(
        "span.change",
        { key: change.serial, "aria-hidden": true },
        `${change.amount > 0 ? "+" : "−"}${Math.abs(change.amount)}`,
      ),
  );
}

/**
 * @param {Scene} scene
 * @param {Entity} holder
 * @param {Reading} reading
 */
function drawMeter(scene, holder, { field, value }) {
  const most = Number(field.hints.meter);
  const share = Math.max(0, Math.min(1, Number(value) / most)) || 0;
  return drawReading(
    scene,
    holder,
    field,
    "meter",
    h("span.meter-name", null, label(field)),
    h(
      "span.meter-value",
      null,
      h("b", null, scene.words.value(value, field)),
      ` / ${scene.words.value(most, field).replace(/\.0$/, "")}`,
    ),
    h("span.meter-bar", null, h("span", { style: { width: `${share * 100}%` } })),
  );
}

/**
 * @param {Scene} scene
 * @param {Entity} holder
 * @param {Reading} reading
 */
function drawFigure(scene, holder, { field, value }) {
  const { words } = scene;
  if (Array.isArray(value) && field.type.startsWith("set of")) {
    return (
      (value.length > 0 || scene.onValue) &&
      drawReading(
        scene,
        holder,
        field,
        "set",
        h("span.muted", null, label(field)),
        value.length ? value.map((member) => h("span.chip.status", null, words.value(member, field))) : "none",
      )
    );
  }
  const picture = hasHint(field, "icon") && (field.hints.icon === true ? field.id : field.hints.icon);
  return drawReading(
    scene,
    holder,
    field,
    "chip",
    picture ? emblem(picture) : label(field),
    value !== true && h("b", null, words.value(value, field)),
  );
}

/**
 * @param {Scene} scene
 * @param {Entity} holder
 */
function shownReadings({ pack }, holder) {
  const options = holder.id === "game" ? pack.description.options.map(({ id }) => id) : [];
  return pack
    .readings(holder)
    .filter(
      ({ field, value }) =>
        !hasHint(field, "hidden") &&
        field.id !== "owner" &&
        !options.includes(field.id) &&
        !(pack.ticks && hasHint(field, "turn_based")) &&
        value !== null &&
        value !== false &&
        !(field.timer && value === 0),
    );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function describeSeat({ view }, seat) {
  if (view.over) {
    return view.winners.includes(seat) && "won";
  }
  return view.choices.some((choice) => choice.seat === seat) && "choosing";
}

/**
 * @param {Scene} scene
 * @param {Entity} holder
 * @param {number} seat 0 for the game.
 */
function drawHolder(scene, holder, seat) {
  const { view, pack, onValue } = scene;
  const readings = shownReadings(scene, holder);
  const meters = readings.filter(({ field }) => hasHint(field, "meter"));
  const figures = readings.filter(({ field }) => !hasHint(field, "meter"));
  const name = seat ? `Player ${seat}` : "Table";
  const standing = seat > 0 && describeSeat(scene, seat);
  return h(
    "section.holder",
    { key: holder.id, "aria-label": name, class: [seat ? "seat" : "shared", seat === scene.side && "near"] },
    h(
      "div.holder-head",
      null,
      h("h2", null, onValue ? h("button.plain", { onclick: () => scene.onEntity(holder.id) }, name) : name),
      seat > 0 && seat === view.viewer && !onValue && h("span.pill", null, "you"),
      standing && h("span.pill.strong", null, standing),
      h(
        "div.chips",
        null,
        !seat && pack.ticks > 0 && h("span.chip", null, "clock", h("b", null, minutes(view.clock, pack.ticks))),
        figures.map((reading) => drawFigure(scene, holder, reading)),
        drawMechanics(scene, holder),
      ),
    ),
    meters.length > 0 &&
      h(
        "div.meters",
        null,
        meters.map((reading) => drawMeter(scene, holder, reading)),
      ),
    drawZones(scene, holder),
  );
}

/**
 * The viewer's side comes last, nearest to them.
 * @param {Scene} scene
 * @param {Stage} stage
 */
export function drawTable(scene, stage) {
  const { players, game } = scene.view;
  const seats = players.map((_, index) => ((scene.side + index) % players.length) + 1);
  const holders = seats.map((seat) => drawHolder(scene, players[seat - 1], seat));
  const field = stage.draw(scene);
  holders.splice(-1, 0, drawHolder(scene, game, 0));
  return h("div.table", { class: stage.sort }, field, h("div.holders", null, holders));
}
