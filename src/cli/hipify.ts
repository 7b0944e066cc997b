// `hipts hipify`: translates a file to standard output, or files and trees in place or into another folder.
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { badCommand, HipError, messageOf } from "../base/errors.js";
import { type HipifyResult, hipify } from "../names/hipify/index.js";
import { columns } from "./output.js";

export interface HipifyCommandOptions {
  readonly inPlace?: boolean;
  readonly out?: string;
  readonly stats?: boolean;
}

interface FoundFile {
  readonly path: string;
  /** Its path under `--out`. */
  readonly name: string;
  readonly isSource: boolean;
}

const sourceName = /\.(cu|cuh|hip|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|tpp)$/i;

export function hipifyCommand(paths: string[], options: HipifyCommandOptions): void {
  try {
    translatePaths(paths, options);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new HipError("hipErrorFileNotFound", "not-found", messageOf(cause), { cause });
  }
}

function translatePaths(paths: string[], { inPlace, out, stats }: HipifyCommandOptions): void {
  if (inPlace && out !== undefined) throw badCommand("--in-place and --out exclude each other");
  const files = paths.flatMap((path) => filesAt(path, out));
  const isOneFile = paths.length === 1 && files[0]?.path === paths[0];
  const writes = inPlace || out !== undefined;
  if (!writes && !isOneFile && !stats)
    throw badCommand("Several files, or a folder, need --in-place, --out or --stats");
  if (out !== undefined) checkTargets(files, out);

  // Everything is translated first, so that a file which cannot be read leaves the others as they were.
  const results = files.map(({ path, isSource }) => isSource && hipify(fs.readFileSync(path), { file: path }));
  for (const [index, { path, name }] of files.entries()) {
    const result = results[index];
    for (const { line, message } of result ? result.warnings : [])
      console.error(`${path}:${line}: warning: ${message}`);
    if (out !== undefined) {
      const target = join(out, name);
      fs.mkdirSync(dirname(target), { recursive: true });
      if (result) replaceFile(target, result.output, path);
      else copyFile(path, target);
    } else if (inPlace && result && result.replaced.length > 0) replaceFile(fs.realpathSync(path), result.output, path);
    else if (!inPlace && result && isOneFile) process.stdout.write(result.output);
  }
  if (stats) console.error(summary(results.filter((result) => result !== false)).join("\n"));
}

/** A file that is named is a source whatever its extension. In a tree, links and hidden folders are not entered. */
function filesAt(root: string, out: string | undefined): FoundFile[] {
  if (!fs.statSync(root).isDirectory()) return [{ path: root, name: basename(root), isSource: true }];
  const walk = (folder: string): FoundFile[] =>
    fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = join(folder, entry.name);
      const path = join(root, name);
      if (entry.isDirectory())
        return entry.name.startsWith(".") || (out && placeOf(path) === placeOf(out)) ? [] : walk(name);
      return entry.isFile() || entry.isSymbolicLink()
        ? [{ path, name, isSource: entry.isFile() && sourceName.test(name) }]
        : [];
    });
  return walk("");
}

/** Where a path leads, or would if it existed, with every link followed. */
function placeOf(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : entryOf(path);
}

/** What writing to a path replaces: if it is itself a link, the link. */
function entryOf(path: string): string {
  const whole = resolve(path);
  return join(placeOf(dirname(whole)), basename(whole));
}

function checkTargets(files: readonly FoundFile[], out: string): void {
  const sources = new Set(files.flatMap(({ path, isSource }) => [entryOf(path), ...(isSource ? [placeOf(path)] : [])]));
  const taken = new Map<string, string>();
  for (const { path, name } of files) {
    const target = join(out, name);
    if (sources.has(entryOf(target))) throw badCommand(`--out would overwrite ${target}: use --in-place for that`);
    if (taken.has(name)) throw badCommand(`${taken.get(name)} and ${path} would both be written to ${target}`);
    taken.set(name, path);
  }
}

/** A link is copied as a link, even one that leads nowhere. */
function copyFile(path: string, target: string): void {
  if (fs.lstatSync(target, { throwIfNoEntry: false })) fs.unlinkSync(target);
  fs.cpSync(path, target, { verbatimSymlinks: true });
}

/** By way of another file, so that a full disk loses nothing. */
function replaceFile(target: string, contents: Uint8Array, model: string): void {
  const partial = `${target}.${process.pid}.partial`;
  try {
    fs.writeFileSync(partial, contents);
    fs.chmodSync(partial, fs.statSync(model).mode);
    fs.renameSync(partial, target);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

function summary(results: readonly HipifyResult<Uint8Array>[]): string[] {
  const uses = new Map<string, number>();
  const add = (what: string, count: number): unknown => uses.set(what, (uses.get(what) ?? 0) + count);
  let [replaced, left] = [0, 0];
  for (const result of results) {
    for (const { cuda, hip, count } of result.replaced) {
      add(`${cuda} -> ${hip}`, count);
      replaced += count;
    }
    for (const { message } of result.warnings) add(message, 1);
    left += result.warnings.length;
  }
  const changed = results.filter((result) => result.replaced.length > 0).length;
  const rows = [...uses].sort((a, b) => b[1] - a[1]).map(([what, count]) => [`${count}`, what]);
  return [
    `files: ${results.length}, changed: ${changed}, replaced: ${replaced}, left: ${left}`,
    ...columns(rows, "  "),
  ];
}
