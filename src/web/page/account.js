/** @file Boils a seat's events down to an account of the match: each move, and what came of it. */
import { h } from "./dom.js";
import { hasHint, kindNamed } from "./pack.js";
import { capital, counted, label, minutes } from "./words.js";

/** @import { GameEvent, Signal } from "./types.js" */
/** @import { Words } from "./words.js" */

/** @typedef {{subjects: string[], rest: string, isStop?: boolean}} Line Lines with the same `rest` are told as one. */
/** @typedef {{seq: number, heading: string, time: string, lines: Line[]}} Entry */

const MOST_ENTRIES = 120;
const MOST_LINES = 40;
const MOST_NAMED = 5;
const BUILT_IN = new Set(["prepare", "setup", "created", "destroyed", "moved", "changed", "shuffled", "attached",
  "detached", "tick", "elapsed", "ended"]);

/** @param {{hints: Record<string, unknown>} | undefined} declaration */
function isUntold(declaration) {
  return hasHint(declaration, "hidden") || hasHint(declaration, "quiet");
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
    if (type === "changed" && !fields.mechanic && field.id !== "owner" && !isUntold(field) && !hasHint(field, "turn_based")) {
      const old = typeof fields.old === "number" ? `${words.value(fields.old, field)} → ` : "";
      const whose = entity === "game" ? "" : `${words.name(entity)}: `;
      return { subjects: [], rest: `${whose}${label(field)} ${old}${words.value(fields.new, field)}` };
    }
    if (to && to !== fields.from && !isUntold(words.pack.zoneNamed(to))) {
      return { subjects: [words.name(entity)], rest: `to ${words.value(to)}` };
    }
    const isSeen = type === "destroyed" && fields.zone && !isUntold(words.pack.zoneNamed(fields.zone));
    return isSeen ? { subjects: [words.name(entity)], rest: "gone" } : undefined;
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
      return { subjects: [], rest: `Stopped${event.reason ? `: ${event.reason.text}` : "."}`, isStop: true };
    }
    if (BUILT_IN.has(event.type)) {
      return pack.ticks ? undefined : this.#describeChange(event);
    }
    if (!signal || part || isUntold(signal)) {
      return undefined;
    }
    const isMarker = signal.fields.length < 2 && (signal.fields[0]?.type ?? "player") === "player";
    const isTold = pack.ticks && this.hasNews ? hasHint(signal, "news")
      : hasHint(signal, "says") ? !action?.move : !action && !isMarker;
    return isTold ? { subjects: [], rest: this.#tell(signal, event) } : undefined;
  }

  /**
   * @param {Entry} entry
   * @param {Line} line
   */
  #append({ lines }, line) {
    const last = lines.at(-1);
    if (last?.subjects.length && last.rest === line.rest) {
      last.subjects.push(...line.subjects);
    } else if (lines.push(line) > MOST_LINES) {
      lines.shift();
    }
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
        this.#entries.push({ seq: event.seq, heading: isUntold(action) ? "" : this.#tell(action, event), time, lines: [] });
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
    return h("ol.account", { "aria-label": "What has happened", tabindex: 0 },
      this.#entries.length === 0 && h("li.muted", null, "Nothing has happened yet."),
      [...this.#entries].reverse().map(({ seq, heading, time, lines }) => h("li", { key: seq },
        time && h("time", null, time),
        heading && h("b", null, heading),
        lines.map(({ subjects, rest, isStop }) => {
          const isCrowd = subjects.length > MOST_NAMED || (subjects.length > 1 && subjects.every((name) => name === "a hidden card"));
          return h("p", { class: isStop && "stop" },
            capital(`${isCrowd ? counted(subjects.length, "card") : subjects.join(", ")} ${rest}`.trim()));
        }))));
  }
}
