// A pack, which is compiled rules, and the expressions that are prepared for one.
import * as check from "./arguments.js";
import { type Engine, getEngine, JSON_FORMAT, NO_MEMORY, OK, TEXT } from "./engine.js";
import { CantripError, type Diagnostic, LoadError } from "./errors.js";
import { gather, isShipped, type Reader, type RulesFile, type Source } from "./files.js";
import { type JsonObject, parse } from "./json.js";
import { Match, type MatchSettings } from "./match.js";
import { Resource } from "./resource.js";

export interface LoadSettings {
  /** Laid over the pack, in this order. */
  mods?: readonly Source[];
  /** Whether to fetch a shipped pack's scenario tests too. Your own files are all loaded, whatever this says. */
  tests?: boolean;
}

export interface RestoreSettings {
  /** It is far quicker, and an image needs it, but it is only for bytes that no stranger could have written. */
  trusted?: boolean;
  /** Keeps so many commands to be taken back, as `Match.keepHistory` does, but those before the save count too. */
  history?: number;
}

/** doc/api.md gives all its keys. */
export type Description = JsonObject & {
  id: string;
  players: { min: number; max: number };
  ticks: number;
  policies: string[];
  cards: (JsonObject & { id: string })[];
};

export async function loadWith(read: Reader, source: Source, settings: LoadSettings): Promise<Pack> {
  const { mods = [], tests = false } = check.settings(settings, ["mods", "tests"]);
  if (!Array.isArray(mods)) {
    throw new TypeError("mods must be an array");
  }
  const [engine, files] = await Promise.all([getEngine(), gather(source, mods, tests, read)]);
  const pack = new Pack(engine, engine.c.cantrip_pack_new(0, 0), engine.c.cantrip_pack_free);
  pack.lacksTests = isShipped(source) && !tests;
  return pack.prepare(() => pack.compile(files));
}

export class Pack extends Resource {
  /** @internal */
  lacksTests = false;

  #names = new Map<string, bigint>();

  /** @internal A file that the pack will not take is reported with the load's other errors. */
  compile(files: readonly RulesFile[]): void {
    const { engine } = this;
    for (const { name, text } of files) {
      const status = engine.lend(check.string("a file's name", name), (path) =>
        engine.lend(text, (rules, length) => engine.c.cantrip_pack_add(this.pointer, path, rules, length)),
      );
      if (status === NO_MEMORY) {
        throw engine.failure(status);
      }
    }
    const status = engine.c.cantrip_pack_load(this.pointer);
    if (status === NO_MEMORY) {
      throw engine.failure(status);
    }
    if (status !== OK) {
      const { errors, warnings } = this.#report();
      throw new LoadError(engine.text(engine.c.cantrip_pack_report(this.pointer, TEXT)).trimEnd(), errors, warnings);
    }
  }

  #report(): { errors: Diagnostic[]; warnings: Diagnostic[] } {
    return parse(this.engine.text(this.engine.c.cantrip_pack_report(this.pointer, JSON_FORMAT)));
  }

  /** @internal The number that stands for a name. */
  number(name: string): bigint {
    let number = this.#names.get(name);
    if (number === undefined) {
      number = this.engine.lend(check.string("a name", name), (text) =>
        this.engine.c.cantrip_pack_name(this.pointer, text),
      );
      if (!number) {
        throw new RangeError(`nothing in the pack has the name '${name}'`);
      }
      this.#names.set(name, number);
    }
    return number;
  }

  get warnings(): Diagnostic[] {
    return this.#report().warnings;
  }

  /** Its cards, kinds, events, actions, options, rules and layout hints. */
  describe(): Description {
    return parse(this.engine.text(this.engine.c.cantrip_pack_describe(this.pointer)));
  }

  #blank(): Match {
    return new Match(this, this.engine.c.cantrip_match_new(this.pointer));
  }

  /** A match that has not started, so that a view can follow its set-up. */
  create(settings: MatchSettings = {}): Match {
    return this.#blank().prepare((match) => match.configure(settings));
  }

  start(settings: MatchSettings = {}): Match {
    return this.create(settings).prepare((match) => match.start());
  }

  /** The match that `save` or `saveImage` saved. Unless it is `trusted`, this is safe on bytes from anyone. */
  restore(snapshot: Uint8Array | ArrayBuffer, settings: RestoreSettings = {}): Match {
    const { c } = this.engine;
    const { trusted, history = 0 } = check.settings(settings, ["trusted", "history"]);
    const saved = snapshot instanceof ArrayBuffer ? new Uint8Array(snapshot) : snapshot;
    const restore = trusted === true ? c.cantrip_match_restore_trusted : c.cantrip_match_restore;
    return this.#blank().prepare((match) => {
      match.keepHistory(check.int32("history", history));
      match.require(this.engine.lend(saved, (bytes, size) => restore(match.pointer, bytes, size)));
    });
  }

  /** Compiles a pure expression for `View.evaluate`. `subject` names the kind or mechanic of its subject. */
  expression(text: string, subject = ""): Expression {
    const { engine } = this;
    const made = new Expression(
      engine,
      engine.c.cantrip_expression_new(this.pointer),
      engine.c.cantrip_expression_free,
      this,
    );
    return made.prepare(({ pointer }) => {
      const status = engine.lend(check.string("an expression", text), (source) =>
        engine.lend(check.string("a subject", subject), (kind) =>
          engine.c.cantrip_expression_compile(pointer, source, kind),
        ),
      );
      if (status !== OK) {
        throw engine.failure(status, engine.c.cantrip_expression_message(pointer));
      }
    });
  }

  /** The names of its scenario tests. */
  get tests(): string[] {
    const { engine, pointer } = this;
    if (this.lacksTests) {
      throw new CantripError("misuse", "a shipped pack has its tests only if it is loaded with {tests: true}");
    }
    const length = engine.c.cantrip_pack_test_count(pointer);
    return Array.from({ length }, (_, index) => engine.text(engine.c.cantrip_pack_test_name(pointer, index)));
  }

  /** Runs one of `tests`, by its name or its index, and throws if it fails. */
  test(test: string | number): void {
    const tests = this.tests;
    const index = typeof test === "string" ? tests.indexOf(test) : check.int32("a test", test);
    if (tests[index] === undefined) {
      throw new CantripError("misuse", `the pack has no test '${test}'`);
    }
    const match = this.#blank();
    try {
      match.require(this.engine.c.cantrip_match_test(match.pointer, index));
    } finally {
      match.free();
    }
  }
}

/** It serves every match and viewer of its pack. */
export class Expression extends Resource {
  /** @internal */
  static pointerOf(expression: Expression, engine: Engine): number {
    if (!(expression instanceof Expression) || expression.engine !== engine) {
      throw new TypeError("expected an expression from this pack's expression()");
    }
    return expression.pointer;
  }
}
