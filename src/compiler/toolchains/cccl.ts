// Finds CCCL, which is NVIDIA's Thrust, CUB and libcu++. hipts has no copy of its own.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { textSetting } from "../../base/settings.js";
import { cacheDirectory, digestOf } from "../cache/store.js";
import { lastingScratchDirectory } from "../scratch.js";
import { isToolkitFolder } from "./environment.js";
import { cudaPrefixes } from "./rtc.js";
import { entriesMatching, fileIdentity, pathList, requireFound, type Search } from "./search.js";

export interface Cccl {
  /** Such as "3.0.1". */
  readonly version: string;
  /** The folders `thrust`, `cub`, `cuda` and `nv`, by their names. */
  readonly headerFolders: Readonly<Record<string, string>>;
  /** The folders of its packages for CMake, by their names. */
  readonly cmakeFolders: Readonly<Record<string, string>>;
  /** For cache keys: it changes when the installation is replaced. */
  readonly identity: string;
}

/** It comes before all other include folders. Its headers adapt CCCL's of the same names to hipts. */
export const ccclWrappers = join(includeDirectory, "hipts", "cccl");

/** It comes between a project's include folders and CCCL's. It has hipCUB, and rocThrust's names for Thrust. */
export const ccclForHip = join(includeDirectory, "hipts", "cccl-for-hip");

const ccclInstallCommand =
  "conda install -c conda-forge cccl (or sudo apt-get install libthrust-dev libcub-dev libcu++-dev)";

const headerNames = ["thrust", "cub", "cuda", "nv"];
const cmakeNames = ["cccl", "thrust", "cub", "libcudacxx"];
/** That of Debian 12, as Thrust numbers its versions. */
const oldestVersion = 101700;

/** Undefined if the machine has none, which matters only to a file that includes it. A wrong HIPTS_CCCL is an error. */
export function findCccl(): Cccl | undefined {
  const search = searchCccl();
  return textSetting("HIPTS_CCCL") === undefined ? search.found : requireFound(search);
}

export function searchCccl(): Search<Cccl> {
  const setting = textSetting("HIPTS_CCCL");
  const prefixes = setting ? [setting] : [...pathList("CONDA_PREFIX"), ...cudaPrefixes(), "/usr/local", "/usr"];
  const looked = [...new Set(prefixes.map((prefix) => resolve(prefix)))];
  const search = { name: "CCCL (Thrust, CUB and libcu++)", looked, install: ccclInstallCommand };
  const rejected: string[] = [];
  for (const folder of looked.flatMap(includeFoldersAt)) {
    if (!existsSync(join(folder, "thrust", "version.h")) || isToolkitFolder(folder)) continue;
    const outcome = examine(folder);
    if (typeof outcome !== "string") return { ...search, found: outcome, rejected };
    rejected.push(outcome);
  }
  if (setting && rejected.length === 0) rejected.push(`HIPTS_CCCL is ${setting}, where there is no CCCL`);
  return { ...search, found: undefined, rejected };
}

/** Version 3 moved into a folder of its own, and conda keeps a toolkit's headers under `targets`. */
function includeFoldersAt(prefix: string): string[] {
  const roots = [prefix, ...entriesMatching(join(prefix, "targets"), /-linux$/)];
  return [...roots.flatMap((root) => [join(root, "include", "cccl"), join(root, "include")]), prefix];
}

/** The installation whose headers are in `folder`, or why it cannot be used. */
function examine(folder: string): Cccl | string {
  const versionFile = join(folder, "thrust", "version.h");
  const number = Number(/^#\s*define THRUST_VERSION (\d+)/m.exec(readFileSync(versionFile, "utf8"))?.[1]);
  const version = [Math.floor(number / 100000), Math.floor(number / 100) % 1000, number % 100].join(".");
  if (!(number >= oldestVersion)) return `${folder} has Thrust ${version}, which is too old`;
  if (!existsSync(join(folder, "cub", "version.cuh"))) return `${folder} has Thrust, but no CUB`;
  const prefix = folder.replace(/\/include(\/cccl)?$/, "");
  const cmakeRoots = ["lib", "lib64", "share"].map((name) => join(prefix, name, "cmake"));
  return {
    version,
    headerFolders: foldersNamed(headerNames, [folder]),
    cmakeFolders: foldersNamed(cmakeNames, cmakeRoots),
    identity: fileIdentity(versionFile),
  };
}

function foldersNamed(names: readonly string[], parents: readonly string[]): Record<string, string> {
  const entries = names.flatMap((name) => {
    const path = parents.map((parent) => join(parent, name)).find(existsSync);
    return path === undefined ? [] : [[name, realpathSync(path)]];
  });
  return Object.fromEntries(entries);
}

/** For clang, after a project's include folders. */
export function ccclArguments({ hasHipNames }: { readonly hasHipNames: boolean }): string[] {
  const cccl = findCccl();
  const folders = [...(hasHipNames ? [ccclForHip] : []), ...ccclIncludeFolders(cccl)];
  // The libcu++ of Thrust 1 has device code only for nvcc, and includes its parts by paths that no wrapper can catch.
  const macros = hasHipNames && cccl?.version.startsWith("1.") ? ["-D_LIBCUDACXX_COMPILER_NVCC="] : [];
  return [...folders.flatMap((folder) => ["-isystem", folder]), ...macros];
}

/**
 * The folder to put on the include path, if there is a CCCL. It holds nothing else. CCCL is often installed beside a
 * vendor's or a whole environment's headers, which must stay out of sight, and the folder then has links to its parts.
 */
export function ccclIncludeFolders(cccl = findCccl()): string[] {
  if (!cccl) return [];
  const parent = resolve(cccl.headerFolders.thrust!, "..");
  const holdsParts = Object.entries(cccl.headerFolders).every(([name, path]) => path === join(parent, name));
  if (holdsParts && readdirSync(parent).every((name) => headerNames.includes(name))) return [parent];
  const name = `cccl-${cccl.version}-${digestOf(JSON.stringify(cccl.headerFolders)).slice(0, 8)}`;
  try {
    return [linkParts(cccl, join(cacheDirectory(), name))];
  } catch {
    // The cache only ever saves time, so one that cannot be written must not stop a compile.
    return [linkParts(cccl, join(lastingScratchDirectory(), name))];
  }
}

function linkParts({ headerFolders }: Cccl, folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, target] of Object.entries(headerFolders)) {
    try {
      symlinkSync(target, join(folder, name));
    } catch (error) {
      if (!existsSync(join(folder, name))) throw error;
    }
  }
  return folder;
}

/**
 * Leaves out the thousand headers of an installed CCCL, for which its identity stands in a cache key. Those that give
 * its version stay, so that a copy which appears in one of the project's folders is noticed.
 */
export function withoutCcclHeaders(files: readonly string[], includeFolders: readonly string[]): string[] {
  const isInstalled = (file: string): boolean => includeFolders.some((folder) => file.startsWith(`${folder}/`));
  return files.filter((file) => !isInstalled(file) || /\/version(\.\w+)?$/.test(file));
}
