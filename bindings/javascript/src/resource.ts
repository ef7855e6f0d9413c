// Owns the library's objects, and frees each before whatever it needs.
/// <reference lib="esnext.disposable" preserve="true" />
import type { Engine } from "./engine.js";
import { CantripError } from "./errors.js";

/** The part of a resource that outlives its collection. */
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

  #allocation: Allocation;

  /** @internal A null `release` means that the owner frees it. */
  constructor(engine: Engine, pointer: number, release: Allocation["release"], owner?: Resource) {
    this.#allocation = new Allocation(engine, engine.made(pointer), release, owner && owner.#allocation);
    this.engine = engine;
    this.owner = owner;
    collected.register(this, this.#allocation, this);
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
    this.#allocation.free();
  }

  /** Where the runtime lacks this symbol, the method is harmless. */
  [Symbol.dispose](): void {
    this.free();
  }
}
