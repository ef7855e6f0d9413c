// What one viewer sees of a match, and the steps that take it from one moment to the next.
import * as check from "./arguments.js";
import { END } from "./engine.js";
import { STEPS } from "./generated/library.js";
import type { Match } from "./match.js";
import { Expression } from "./pack.js";
import { Resource } from "./resource.js";
import { copy, copyMembers, type Data, type Message, type Place, type Thing, Value } from "./value.js";

/** Two handles never change. The player in seat N has `GAME - N`. */
export const ROOT = -1;
export const GAME = -2;

interface StepMembers {
  event: {
    seq: number;
    type: string;
    cause: number;
    rule: string | null;
    source: Thing | null;
    reason: Message | null;
    fields: { [key: string]: Data };
  };
  added: { handle: number; to: Place; index: number };
  removed: { handle: number; from: Place; from_index: number; old: Thing };
  moved: { handle: number; from: Place; from_index: number; to: Place; index: number };
  renamed: { handle: number; old: number };
  turned: { handle: number; old: Thing };
  changed: { handle: number; field: string; old: Data; new: Data };
  undone: unknown;
  reset: unknown;
}

/** Only a callback is told of a stall. Here `step` throws instead. */
type Sort = Exclude<(typeof STEPS)[keyof typeof STEPS], "stalled">;

/** Plain data, which can be kept. doc/views.md says what each sort means. */
export type Step = { [S in Sort]: { sort: S } & StepMembers[S] }[Sort];

export interface Modifier {
  rule: string;
  source: Thing;
  mechanic: string | null;
  operation: "=" | "+=" | "-=" | "*=" | "%" | "at least" | "at most";
  /** False if the viewer cannot tell whether it applies, or by how much. */
  known: boolean;
  amount: Data;
  /** What the field would be if no modifier followed. */
  value: Data;
}

export interface Tooltip {
  base: Data;
  modifiers: Modifier[];
  value: Data;
  /** Whether the modifiers that the viewer sees account for the value. */
  complete: boolean;
}

export class View extends Resource {
  readonly match: Match;
  readonly viewer: number;

  /** @internal It rises whenever the values that have been read may have gone. */
  revision = 0;

  /** @internal */
  constructor(match: Match, pointer: number, viewer: number) {
    super(match.engine, pointer, match.engine.c.cantrip_view_free, match);
    this.match = match;
    this.viewer = viewer;
  }

  /** @internal */
  override summary(): object {
    return { viewer: this.viewer };
  }

  /** The entity, back or mechanic with the handle. */
  get(handle: number): Value {
    return new Value(this, this.engine.c.cantrip_view_get(this.pointer, check.int32("a handle", handle)));
  }

  /** It has the phase, the choices, the legal and blocked moves, and the table. */
  get root(): Value {
    return this.get(ROOT);
  }

  get game(): Value {
    return this.get(GAME);
  }

  player(seat: number): Value {
    if (check.int32("the seat", seat) < 1 || seat > this.match.players) {
      throw new RangeError(`there is no seat ${seat}`);
    }
    return this.get(GAME - seat);
  }

  /** Brings it up to date at once, and drops any steps that are waiting. */
  update(): this {
    this.revision++;
    this.match.require(this.engine.c.cantrip_view_update(this.pointer));
    return this;
  }

  /** Updates it. From then on each command leaves steps, which wait until they are taken or dropped. */
  follow(): this {
    this.revision++;
    this.match.require(this.engine.c.cantrip_view_follow(this.pointer, 0, 0));
    return this;
  }

  /** Takes one step, or gives null if it has caught up with the match. */
  step(): Step | null {
    const { engine } = this;
    this.revision++;
    const status = engine.c.cantrip_view_next(this.pointer, engine.out);
    if (status === END) {
      return null;
    }
    this.match.require(status);
    const step = engine.word();
    const sort = STEPS[Number(engine.c.cantrip_value_integer(step)) as keyof typeof STEPS];
    const members = copyMembers(engine, step);
    for (const key of sort === "renamed" ? ["handle", "old"] : members.handle ? ["handle"] : []) {
      members[key] = (members[key] as Thing).handle;
    }
    members.sort = sort;
    return members as Step;
  }

  /** Takes each step as it is asked for, so a loop over them can wait for an animation, or leave the rest for later. */
  *steps(): Generator<Step, void> {
    for (let step; (step = this.step());) {
      yield step;
    }
  }

  /** A field's base and modifiers in the match as it is now, as far as the viewer may see them. */
  explain(handle: number, field: string): Tooltip {
    const { engine, match } = this;
    match.require(
      engine.c.cantrip_view_explain(
        this.pointer,
        check.int32("a handle", handle),
        match.pack.number(field),
        engine.out,
      ),
    );
    return copy(engine, engine.word()) as unknown as Tooltip;
  }

  /** Works out an expression as the viewer. `subject` is a handle. It is refused if it needs something hidden. */
  evaluate(expression: Expression, subject = 0): Data {
    const { engine } = this;
    const compiled = Expression.pointerOf(expression, engine);
    this.match.require(
      engine.c.cantrip_view_evaluate(this.pointer, compiled, check.int32("the subject", subject), engine.out),
    );
    return copy(engine, engine.word());
  }
}
