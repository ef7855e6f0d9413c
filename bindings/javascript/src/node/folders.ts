// Reads a pack or a mod from disk, as the program does.
import { existsSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { CantripError } from "../errors.js";
import { isShipped, type Reader, type RulesFile, SHIPPED_PACKS } from "../files.js";

const SUFFIX = ".rules";

async function isFolder(path: string): Promise<boolean> {
  return existsSync(path) && (await stat(path)).isDirectory();
}

/** Gives paths within the folder. `above` has the folders that led here, to which a link may lead back. */
async function find(folder: string, above: string[]): Promise<string[]> {
  const real = await realpath(folder);
  const names = above.includes(real) ? [] : await readdir(folder);
  const found = [];
  for (const name of names.filter((each) => !/^[.#~]|~$/.test(each))) {
    const path = join(folder, name);
    if (await isFolder(path)) {
      const within = name === "mods" && above.length === 0 ? [] : await find(path, [...above, real]);
      found.push(...within.map((rest) => `${name}/${rest}`));
    } else if (name.endsWith(SUFFIX)) {
      found.push(name);
    } else if (name.toLowerCase().endsWith(SUFFIX)) {
      throw new CantripError("invalid", `'${path}' must end in '${SUFFIX}' to be read. Letter case matters.`);
    } else if (name.endsWith(`${SUFFIX}.txt`)) {
      process.emitWarning(`'${path}' is not read; if it should be, take '.txt' off its name`);
    }
  }
  return found;
}

async function readPath(path: string, prefix: string): Promise<RulesFile[]> {
  if (!(await isFolder(path))) {
    return [{ name: prefix + basename(path), text: await readFile(path) }];
  }
  const stem = prefix + basename(await realpath(path));
  const files = [];
  for (const rest of (await find(path, [])).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))) {
    files.push({ name: `${stem}/${rest}`, text: await readFile(join(path, rest)) });
  }
  if (files.length === 0) {
    throw new CantripError("invalid", `the folder '${path}' holds no ${SUFFIX} files`);
  }
  return files;
}

export const readDisk: Reader = async (pack, mod) => {
  if (mod !== undefined && typeof pack === "string" && !isShipped(pack) && /^[^./\\][^/\\]*$/.test(mod)) {
    const own = [mod, mod + SUFFIX].map((name) => join(pack, "mods", name)).find((path) => existsSync(path));
    if (own) {
      return readPath(own, `${basename(await realpath(pack))}/mods/`);
    }
  }
  const path = mod ?? (pack as string);
  if (!existsSync(path)) {
    const hint = mod === undefined ? `; the shipped packs are ${SHIPPED_PACKS.join(", ")}` : "";
    throw new CantripError(
      "invalid",
      `there is no ${mod === undefined ? "pack" : "mod"}, folder or file '${path}'${hint}`,
    );
  }
  return readPath(path, "");
};
