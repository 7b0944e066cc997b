// Finds clang, and the opt of the same version.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { messageOf } from "../../base/errors.js";
import { textSetting } from "../../base/settings.js";
import { cachedValue } from "../cache/index.js";
import { runToolOrThrow } from "../run-tool.js";
import { entriesMatching, fileIdentity, pathList, requireFound, type Search } from "./search.js";

export interface Clang {
  readonly path: string;
  readonly opt: string;
  /** Such as "19.1.7". */
  readonly version: string;
  readonly major: number;
  /** For cache keys: it changes when either program is replaced. */
  readonly identity: string;
}

const oldestMajor = 19;
const newestTestedMajor = 22;
const found = new Map<string, Promise<Clang>>();

/** The newest tested clang, or the one that HIPTS_CLANG names. Rejects, saying where it looked, if there is none. */
export function findClang(): Promise<Clang> {
  const circumstances = JSON.stringify([textSetting("HIPTS_CLANG"), process.env.PATH]);
  if (!found.has(circumstances)) {
    const clang = searchClang().then(requireFound);
    found.set(circumstances, clang);
    clang.catch(() => found.delete(circumstances));
  }
  return found.get(circumstances)!;
}

export async function searchClang(): Promise<Search<Clang>> {
  const setting = textSetting("HIPTS_CLANG");
  const looked = setting === undefined ? usualFolders() : pathsOfSetting(setting);
  const candidates = looked.flatMap(clangsAt);
  const distinct = new Map(candidates.toReversed().map((path) => [realpathSync(path), path]));
  const outcomes = await Promise.all([...distinct.values()].reverse().map(examine));
  const rejected = outcomes.filter((outcome) => typeof outcome === "string");
  if (setting !== undefined && candidates.length === 0) rejected.push(`HIPTS_CLANG is ${setting}, which is no clang`);
  const usable = outcomes.filter((outcome) => typeof outcome !== "string");
  return {
    name: `clang ${oldestMajor} or later`,
    found: usable.sort((a, b) => preference(b) - preference(a))[0],
    looked,
    rejected,
    install: `sudo apt-get install clang-${oldestMajor} llvm-${oldestMajor}`,
  };
}

/** A program of the same LLVM as clang. */
export function llvmTool({ opt }: Clang, name: string): string {
  return join(dirname(opt), basename(opt).replace("opt", name));
}

function preference({ major }: Clang): number {
  return major <= newestTestedMajor ? major : -major;
}

function usualFolders(): string[] {
  const prefixes = [...entriesMatching("/usr/lib", /^llvm-?\d+$/), ...pathList("CONDA_PREFIX")];
  return [...new Set([...pathList("PATH"), ...prefixes.map((prefix) => join(prefix, "bin"))].map((f) => resolve(f)))];
}

function pathsOfSetting(setting: string): string[] {
  return setting.includes(sep) ? [resolve(setting)] : pathList("PATH").map((folder) => resolve(folder, setting));
}

function clangsAt(path: string): string[] {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory() ? entriesMatching(path, /^clang(-\d+)?$/).filter(existsSync) : [path];
}

/** The toolchain at `path`, or why it cannot be used. */
async function examine(path: string): Promise<Clang | string> {
  let version: string | undefined;
  try {
    version = await askVersion(path);
  } catch (error) {
    return `${path} does not run: ${messageOf(error)}`;
  }
  if (version === undefined) return `${path} is not clang`;
  const major = Number.parseInt(version, 10);
  if (major < oldestMajor) return `${path} is version ${version}, which is too old`;
  const versioned = [dirname(path), ...pathList("PATH")].map((folder) => resolve(folder, `opt-${major}`));
  const opt = [join(dirname(realpathSync(path)), "opt"), ...versioned].find(existsSync);
  if (opt === undefined) return `${path} has no opt beside it (that is in the package llvm-${major})`;
  return { path, opt, version, major, identity: `${version} ${fileIdentity(path)} ${fileIdentity(opt)}` };
}

function askVersion(path: string): Promise<string | undefined> {
  return cachedValue(["clang version", fileIdentity(path)], async () => {
    const banner = await runToolOrThrow(path, ["--version"]);
    return { value: /clang version (\d+[\d.]*)/.exec(banner.toString())?.[1] };
  });
}
