// Finds the files of a shipped pack and its mods, under the names and in the order that the program gives them.
import { CantripError } from "./errors.js";
import { SHIPPED } from "./generated/packs.js";

export interface RulesFile {
  /** It appears in messages and journals. */
  name: string;
  text: string | Uint8Array;
}

export type ShippedPack = keyof typeof SHIPPED;

/** The name of a shipped pack or of a pack's own mod, or files in their order. Under Node.js, also a path. */
export type Source = ShippedPack | (string & {}) | readonly RulesFile[];

export const SHIPPED_PACKS = Object.keys(SHIPPED) as readonly ShippedPack[];

export function isShipped(source: Source): source is ShippedPack {
  return SHIPPED_PACKS.includes(source as ShippedPack);
}

/** The files of the pack itself, or else of one of its mods. There are none if it has no such mod. */
export async function shippedFiles(pack: ShippedPack, tests: boolean, mod?: string): Promise<RulesFile[]> {
  const parts = await Promise.all([SHIPPED[pack].rules(), ...(tests ? [SHIPPED[pack].tests()] : [])]);
  const files: Record<string, string> = Object.assign({}, ...parts.map((part) => part.files));
  const mods = `${pack}/mods/`;
  const belongs = (name: string) =>
    mod === undefined ? !name.startsWith(mods) : name.startsWith(`${mods}${mod}/`) || name === `${mods}${mod}.rules`;
  return Object.keys(files)
    .filter(belongs)
    .sort()
    .map((name) => ({ name, text: files[name] }));
}

/** Reads what is neither shipped nor given as files: a pack, or else a mod of that pack. */
export type Reader = (pack: Source, mod?: string) => Promise<RulesFile[]>;

export const readNothing: Reader = async (pack, mod) => {
  const problem =
    mod === undefined
      ? `there is no pack '${pack}'; there are ${SHIPPED_PACKS.join(", ")}`
      : `the pack has no mod '${mod}'`;
  throw new CantripError("invalid", `${problem}. Give your own as an array of {name, text}`);
};

function given(files: readonly RulesFile[]): readonly RulesFile[] {
  if (!Array.isArray(files) || files.length === 0) {
    throw new TypeError("a pack or a mod must be a name, or an array of one or more {name, text}");
  }
  return files;
}

export async function gather(pack: Source, mods: readonly Source[], tests: boolean, read: Reader) {
  const files = [
    ...(isShipped(pack) ? await shippedFiles(pack, tests) : typeof pack === "string" ? await read(pack) : given(pack)),
  ];
  for (const mod of mods) {
    const shipped = isShipped(pack) && typeof mod === "string" ? await shippedFiles(pack, tests, mod) : [];
    const taken = new Set(files.map(({ name }) => name));
    for (const file of shipped.length ? shipped : typeof mod === "string" ? await read(pack, mod) : given(mod)) {
      let name = file.name;
      for (let number = 2; taken.has(name); number++) {
        name = `${file.name} (${number})`;
      }
      files.push({ name, text: file.text });
    }
  }
  return files;
}
