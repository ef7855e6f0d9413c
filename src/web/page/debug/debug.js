/** @file The screen for a journal: its timeline, and below that the events, the table and the inspector. */
import { h } from "../dom.js";
import { namePlace } from "./explain.js";
import { icon } from "../icons.js";
import { Inspector } from "./inspector.js";
import { drawFinding } from "./finding.js";
import { drawFilePicker, rememberJournal } from "../journals.js";
import { Pack } from "../pack.js";
import { drawFailure, drawLoading, drawLost, dropdown } from "../parts.js";
import { Scene } from "../table/scene.js";
import { address, notify, redraw } from "../shell.js";
import { Stage } from "../table/stage.js";
import { drawTable } from "../table/table.js";
import { drawTimeline } from "./timeline.js";
import { OPENING, Travel } from "./travel.js";
import { Tree } from "./tree.js";
import { capital, counted, minutes } from "../words.js";

/** @import { Stop } from "./travel.js" */
/** @import { Outline } from "../types.js" */

/** Inputs a second, when a turn-based journal plays by itself. */
const TURN_RATE = 1.5;

/** Browsers limit how often the address may change. */
const ADDRESS_PAUSE = 150;

/** @param {string | null} text */
function readCount(text) {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
}

export class DebugScreen {
  /** @type {{tree: Tree, inspector: Inspector} | undefined} */
  #parts;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Stage | undefined} */
  #stage;
  /** Where the playhead is. It runs ahead of the table while the slider is dragged. */
  #input = 0;
  /** @type {number | undefined} */
  #event;
  #players = 0;
  #player = 0;
  #addresser = 0;
  #address = "";
  #pane = "events";

  /** @param {string} journal */
  constructor(journal) {
    this.travel = new Travel(journal);
    this.travel.onArrival = (stop) => this.#arrive(stop);
  }

  stop() {
    clearInterval(this.#player);
    clearTimeout(this.#addresser);
    this.travel.connection.close();
  }

  title() {
    return this.travel.outline?.name.split(/[/\\]/).pop() ?? "";
  }

  links() {
    return this.travel.outline ? { rules: address(["rules", "journal", this.travel.journal]) } : {};
  }

  /** @param {URLSearchParams} query */
  follow(query) {
    const event = readCount(query.get("event"));
    this.#address = location.hash;
    this.travel.viewer = /^(p\d+|spectator)$/.exec(query.get("as") ?? "")?.[0] ?? "";
    const input = readCount(query.get("step"));
    this.travel.go(event === undefined && input === undefined ? OPENING : { event, input });
  }

  /** @param {Outline} outline */
  #start(outline) {
    const tree = new Tree(this.travel, new Pack(outline.rules.description));
    const inspector = new Inspector(this.travel, outline, (text) => {
      this.#pane = "events";
      tree.search(text);
    });
    rememberJournal(this.travel.journal, this.title());
    if (outline.note) {
      notify(outline.note, true);
    }
    return { tree, inspector };
  }

  /** @param {Stop} stop */
  #arrive({ input, where, table }) {
    const { inspector } = (this.#parts ??= this.#start(/** @type {Outline} */ (this.travel.outline)));
    const event = where.event?.seq;
    // To the user, an input is a step of the timeline.
    const start = this.travel.outline?.finding ? 0 : null;
    const fragment = address(["debug", this.travel.journal], {
      step: event && where.outcome !== "fault" ? null : input || start,
      event,
      as: this.travel.viewer,
    });
    if (event && event !== this.#event) {
      inspector.select("");
    }
    this.#event = event;
    this.#scene = table && new Scene(table);
    this.#stage ??= table && new Stage(table);
    this.#players = table?.players.length ?? this.#players;
    this.#input = this.travel.isBehind ? this.#input : input;
    clearTimeout(this.#addresser);
    const setAddress = () => {
      // The page hears of a link's being followed only some time after the address has changed.
      if (location.hash === this.#address) {
        history.replaceState(null, "", fragment);
        this.#address = location.hash;
      }
      redraw();
    };
    this.#addresser = setTimeout(setAddress, event ? 0 : ADDRESS_PAUSE);
  }

  /** @param {number} input */
  #goToInput(input) {
    this.#input = Math.max(0, Math.min(input, (this.travel.outline?.inputs ?? 1) - 1));
    this.#event = undefined;
    this.travel.go({ input: this.#input });
    redraw();
  }

  #togglePlaying() {
    const rate = this.travel.outline?.rules.description.ticks || TURN_RATE;
    clearInterval(this.#player);
    this.#player = this.#player
      ? 0
      : setInterval(() => {
          if (this.#input + 1 >= (this.travel.outline?.inputs ?? 0)) {
            this.#togglePlaying();
          } else {
            this.#goToInput(this.#input + 1);
          }
        }, 1000 / rate);
    redraw();
  }

  /** Each has an icon, a name, a key and its action. @returns {[string, string, string, () => void][]} */
  #controls() {
    const unit = this.travel.outline?.rules.description.ticks ? "tick" : "command";
    return [
      ["first", "Go to the start", "Home", () => this.#goToInput(0)],
      ["back", `Back one ${unit}`, "ArrowLeft", () => this.#goToInput(this.#input - 1)],
      [this.#player ? "pause" : "play", this.#player ? "Pause" : "Play the journal", "p", () => this.#togglePlaying()],
      ["forward", `On one ${unit}`, "ArrowRight", () => this.#goToInput(this.#input + Number(!this.#event))],
      ["last", "Go to the end", "End", () => this.#goToInput(Infinity)],
      ["up", "Back one event", "k", () => this.travel.goFromHere("back")],
      ["down", "On one event", "j", () => this.travel.goFromHere("step")],
    ];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const action =
      event.key === "Escape"
        ? () => this.#parts?.inspector.select("")
        : this.#controls().find(([, , key]) => key === event.key)?.[3];
    if (action && this.travel.stop) {
      event.preventDefault();
      action();
    }
  }

  /**
   * @param {Outline} outline
   * @param {Stop} stop
   */
  #drawBar(outline, { where }) {
    const { travel } = this;
    const { ticks } = outline.rules.description;
    const label = capital(namePlace(where));
    /** @type {[string, string][]} */
    const seats = Array.from({ length: this.#players }, (_, index) => [`p${index + 1}`, `Player ${index + 1}`]);
    const totals = [
      counted(outline.commands - 1, "command"),
      ticks > 0 && counted(outline.clock, "tick"),
      counted(outline.events, "event"),
    ];
    const buttons = this.#controls().map(([picture, name, key, onclick], index) =>
      h(
        "button",
        { key: index, onclick, "aria-label": name, title: `${name} (${key.replace("Arrow", "")})` },
        icon(picture),
      ),
    );
    const see = (/** @type {string} */ viewer) => {
      travel.viewer = viewer;
      travel.goFromHere();
    };
    return h(
      "section.transport",
      { "aria-label": "Timeline" },
      h(
        "div.transport-row",
        h("div.buttons", buttons),
        h("p.place", h("b", label), ticks > 0 && ` at ${minutes(where.clock, ticks)}`),
        h("p.totals", totals.filter(Boolean).join(" · ")),
        h(
          "label.viewer",
          "See as",
          dropdown([["", "All"], ...seats, ["spectator", "Spectator"]], travel.viewer, see, "See as"),
        ),
      ),
      drawTimeline(outline, {
        input: this.#input,
        label,
        found: travel.found?.density,
        go: (input) => this.#goToInput(input),
      }),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Stop} stop
   * @param {Inspector} inspector
   */
  #markScene(scene, { where: { event } }, inspector) {
    const { entity, field } = event?.fields ?? {};
    /** @type {(id: string, field?: string) => void} */
    const select = (id, name) => {
      this.#pane = "inspector";
      inspector.select(id, name);
    };
    scene.marked = new Set([
      ...Object.values(event?.fields ?? {}).map(String),
      `${entity}.${field}`,
      this.travel.value,
    ]);
    scene.selected = inspector.entity;
    scene.onEntity = scene.onValue = select;
    return scene;
  }

  /** A narrow window shows one pane at a time. */
  #drawTabs() {
    const show = (/** @type {string} */ pane) => {
      this.#pane = pane;
      redraw();
    };
    return h(
      "div.pane-tabs",
      { role: "group", "aria-label": "Pane" },
      ["events", "board", "inspector"].map((pane) =>
        h(
          "button",
          { "aria-pressed": pane === this.#pane, onclick: () => show(pane) },
          pane === "board" ? "Table" : capital(pane),
        ),
      ),
    );
  }

  draw() {
    const { travel } = this;
    const { outline, stop } = travel;
    if (travel.isMissing) {
      return drawFailure(
        "This journal is not open",
        "The server keeps a journal only while it runs, and only the last few. " +
          "Open the same file again, and this link will work.",
        drawFilePicker(),
      );
    }
    if (!outline || !stop || !this.#parts) {
      return travel.failure
        ? drawFailure("This journal cannot be shown", travel.failure)
        : drawLoading(travel.connection);
    }
    const { tree, inspector } = this.#parts;
    const scene = this.#scene && this.#markScene(this.#scene, stop, inspector);
    return h(
      "div.debug",
      { "data-pane": this.#pane, "aria-busy": travel.isBusy },
      drawLost(travel.connection),
      this.#drawBar(outline, stop),
      outline.finding && drawFinding(outline.finding, () => travel.go(OPENING)),
      this.#drawTabs(),
      h(
        "div.panes",
        tree.draw(stop),
        h(
          "section.pane.board",
          { "aria-label": "The table" },
          h(
            "div.pane-body",
            scene && this.#stage
              ? drawTable(scene, this.#stage)
              : h("p.stop", "There is no such view of the table here."),
          ),
        ),
        inspector.draw(stop, scene),
      ),
    );
  }
}
