// Owns the library's objects, and frees each before whatever it needs.
/// <reference lib="esnext.disposable" preserve="true" />
import type { Engine } from "./engine.js";
import { CantripError } from "./errors.js";

/**
 * The collector cannot see what a resource weighs, and would run too seldom. So for each so many that are made and not
 * freed, one carries a buffer of about their size. That is never written to, and so takes no real memory.
 */
const BALLAST_EVERY = 64;
const BALLAST_BYTES = BALLAST_EVERY * 64 * 1024;
let unweighed = 0;

/** @internal Node.js calls the method with this key to print an object. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

/** @internal */
export type Inspect = (value: unknown, options: object) => string;

/** @internal The part of a resource that outlives its collection. */
class Allocation {
  #dependents?: Set<Allocation>;

  constructor(
    readonly engine: Engine,
    public pointer: number,
    readonly release: ((pointer: number) => void) | null,
    readonly owner?: Allocation,
  ) {
    if (owner) {
      (owner.#dependents ??= new Set()).add(this);
    }
  }

  free(): void {
    const pointer = this.pointer;
    this.pointer = 0;
    this.#dependents?.forEach((dependent) => dependent.free());
    if (this.owner) {
      this.owner.#dependents?.delete(this);
    }
    if (pointer && !this.engine.isBroken) {
      unweighed = Math.max(0, unweighed - 1);
      this.release?.(pointer);
    }
  }
}

const collected = new FinalizationRegistry<Allocation>((allocation) => allocation.free());

/** Something in the library's memory. It is freed some time after it is collected, or at once by `free` or `using`. */
export abstract class Resource {
  /** @internal */
  readonly engine: Engine;

  /** @internal Keeps the owner from being collected first. */
  readonly owner?: Resource;

  /** @internal */
  ballast?: ArrayBuffer;

  #allocation: Allocation;

  /** @internal A null `release` means that the owner frees it. */
  constructor(engine: Engine, pointer: number, release: Allocation["release"], owner?: Resource) {
    this.#allocation = new Allocation(engine, engine.made(pointer), release, owner && owner.#allocation);
    this.engine = engine;
    this.owner = owner;
    collected.register(this, this.#allocation, this);
    if (++unweighed === BALLAST_EVERY) {
      unweighed = 0;
      this.ballast = new ArrayBuffer(BALLAST_BYTES);
    }
  }

  /** @internal */
  get pointer(): number {
    const pointer = this.#allocation.pointer;
    if (!pointer) {
      throw new CantripError("misuse", `this ${this.constructor.name} has been freed, or what it came from has`);
    }
    return pointer;
  }

  /** @internal Frees it if it cannot be made ready. */
  prepare(steps: (resource: this) => void): this {
    try {
      steps(this);
      return this;
    } catch (error) {
      this.free();
      throw error;
    }
  }

  get isFreed(): boolean {
    return !this.#allocation.pointer;
  }

  /** Frees it now, with all that came from it: a pack's matches, or a match's views. A second call does nothing. */
  free(): void {
    collected.unregister(this);
    this.ballast = undefined;
    this.#allocation.free();
  }

  /** @internal What is printed for it. */
  summary(): object {
    return {};
  }

  /** @internal */
  [INSPECT](_depth: number, options: object, inspect: Inspect): string {
    const isGone = this.isFreed || this.engine.isBroken;
    return `${this.constructor.name} ${isGone ? "(freed)" : inspect(this.summary(), options)}`;
  }

  /** Where the runtime lacks this symbol, the method is harmless. */
  [Symbol.dispose](): void {
    this.free();
  }
}
