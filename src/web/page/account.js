/** @file Boils a seat's events down to an account of the match: each move, and what came of it. */
import { h } from "./dom.js";
import { hasHint, kindNamed } from "./pack.js";
import { capital, counted, label, minutes } from "./words.js";

/** @import { GameEvent, Signal } from "./types.js" */
/** @import { Words } from "./words.js" */

/**
 * @typedef {object} Line
 * @property {string} text What happened, less its subject.
 * @property {string} [subject] The card that went somewhere. Those that go the same way are told together.
 * @property {string} [holder] Whose field changed. Changes to the same holder are told together.
 * @property {string} [about] A later line about the same card or field takes this one's place.
 * @property {string} [start] For a number, its name and its first value.
 * @property {boolean} [isStop]
 */
/** @typedef {{seq: number, heading: string, time: string, lines: Line[]}} Entry */

const MOST_ENTRIES = 120;
const MOST_LINES = 80;
const MOST_NAMED = 5;
const BUILT_IN = new Set([
  "prepare",
  "setup",
  "created",
  "destroyed",
  "moved",
  "changed",
  "shuffled",
  "attached",
  "detached",
  "tick",
  "elapsed",
  "ended",
]);

/** @param {{hints: Record<string, unknown>} | undefined} declaration */
function isUntold(declaration) {
  return hasHint(declaration, "hidden") || hasHint(declaration, "quiet");
}

/**
 * @param {Line[]} lines
 * @returns {Line[][]} The runs of lines that are told together.
 */
function group(lines) {
  /** @type {Line[][]} */
  const runs = [];
  lines.forEach((line, index) => {
    const last = lines[index - 1];
    const isMore = line.subject
      ? last?.subject && last.text === line.text
      : line.holder !== undefined && last?.holder === line.holder;
    runs.push([...((isMore && runs.pop()) || []), line]);
  });
  return runs;
}

/** @param {Line[]} run */
function drawLines(run) {
  const [{ subject, holder = "", text, isStop }] = run;
  const subjects = run.map((line) => line.subject);
  const isCrowd = run.length > MOST_NAMED || (run.length > 1 && subjects.every((name) => name === "a hidden card"));
  return h(
    "p",
    { class: isStop && "stop" },
    capital(
      subject
        ? `${isCrowd ? counted(run.length, "card") : subjects.join(", ")} ${text}`
        : holder + run.map((line) => (line.start ?? "") + line.text).join(", "),
    ),
  );
}

export class Account {
  /** @type {Entry[]} */
  #entries = [];

  /** @param {Words} words */
  constructor(words) {
    const { events, actions } = words.pack.description;
    this.words = words;
    this.hasNews = [...events, ...actions].some((signal) => hasHint(signal, "news"));
  }

  /**
   * @param {Signal} signal
   * @param {GameEvent} event
   */
  #tell(signal, { fields }) {
    const [first] = signal.fields;
    const isSaid = String(signal.hints.says).includes(`{${first?.id}}`);
    const who = first?.type === "player" && !isSaid ? `${this.words.value(fields[first.id])}: ` : "";
    return capital(who + this.words.deed(signal, fields));
  }

  /**
   * @param {GameEvent} event
   * @returns {Line | undefined}
   */
  #describeChange({ type, fields }) {
    const { words } = this;
    const entity = String(fields.entity);
    const field = words.pack.field(kindNamed(entity), String(fields.field));
    const to = fields.to ?? (type === "created" ? fields.zone : null);
    if (
      type === "changed" &&
      !fields.mechanic &&
      field.id !== "owner" &&
      !isUntold(field) &&
      !hasHint(field, "turn_based")
    ) {
      const start = `${label(field)} ${typeof fields.old === "number" ? `${words.value(fields.old, field)} → ` : ""}`;
      const holder = entity === "game" ? "" : `${words.name(entity)}: `;
      return { holder, start, about: `${entity}.${field.id}`, text: words.value(fields.new, field) };
    }
    const card = { subject: words.name(entity), about: entity.includes("?") ? undefined : entity };
    if (to && to !== fields.from && !isUntold(words.pack.zoneNamed(to))) {
      return { ...card, text: `to ${words.value(to)}` };
    }
    const isSeen = type === "destroyed" && fields.zone && !isUntold(words.pack.zoneNamed(fields.zone));
    return isSeen ? { ...card, text: "gone" } : undefined;
  }

  /**
   * In real time only the pack's own events are told, or its news if it names any.
   * @param {GameEvent} event
   * @returns {Line | undefined}
   */
  #describe(event) {
    const { pack } = this.words;
    const { action, part } = pack.actionOf(event.type) ?? {};
    const signal = action ?? pack.events.get(event.type);
    if (part === "cancelled" && (!pack.ticks || action?.move)) {
      const what = action && !action.move ? `${this.words.deed({ ...action, hints: {} }, event.fields)} ` : "";
      return { text: `${what}stopped${event.reason ? `: ${event.reason.text}` : "."}`, isStop: true };
    }
    if (BUILT_IN.has(event.type)) {
      return pack.ticks ? undefined : this.#describeChange(event);
    }
    if (!signal || part || isUntold(signal)) {
      return undefined;
    }
    const isMarker = signal.fields.length < 2 && (signal.fields[0]?.type ?? "player") === "player";
    const isTold =
      pack.ticks && this.hasNews
        ? hasHint(signal, "news")
        : hasHint(signal, "says")
          ? !action?.move
          : !action && !isMarker;
    return isTold ? { text: this.#tell(signal, event) } : undefined;
  }

  /**
   * @param {Entry} entry
   * @param {Line} line
   */
  #append({ lines }, line) {
    const index = lines.findIndex(({ about }) => about && about === line.about);
    const [earlier] = lines.splice(index, Number(index >= 0));
    lines.push({ ...line, start: earlier?.start ?? line.start });
    lines.splice(0, lines.length - MOST_LINES);
  }

  /**
   * @param {GameEvent[]} events
   * @param {number} clock
   */
  hear(events, clock) {
    const { pack } = this.words;
    const time = pack.ticks ? minutes(clock, pack.ticks) : "";
    for (const event of events) {
      const { action, part } = pack.actionOf(event.type) ?? {};
      const last = this.#entries.at(-1);
      const line = this.#describe(event);
      if (action?.move && part === "attempt" && !event.cause) {
        this.#entries.push({
          seq: event.seq,
          heading: isUntold(action) ? "" : this.#tell(action, event),
          time,
          lines: [],
        });
      } else if (action && !part && last?.heading && last.seq === event.cause) {
        // A card that was hidden when it was played has a name by now.
        last.heading = this.#tell(action, event);
      } else if (line && pack.ticks && !line.isStop) {
        this.#entries.push({ seq: event.seq, heading: "", time, lines: [line] });
      } else if (line && last) {
        this.#append(last, line);
      }
    }
    this.#entries.splice(0, this.#entries.length - MOST_ENTRIES);
  }

  /** The newest is at the top. */
  draw() {
    return h(
      "ol.account",
      { "aria-label": "What has happened", tabindex: 0 },
      this.#entries.length === 0 && h("li.muted", null, "Nothing has happened yet."),
      [...this.#entries]
        .reverse()
        .map(({ seq, heading, time, lines }) =>
          h(
            "li",
            { key: seq },
            time && h("time", null, time),
            heading && h("b", null, heading),
            group(lines).map(drawLines),
          ),
        ),
    );
  }
}
