// The cache's folder. Files appear by rename and are never changed in place, so processes need no lock.

import { createHash, randomBytes } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { integerSetting, textSetting } from "../../base/settings.js";
import { nextTurn, wallClock } from "../../base/timers.js";

const defaultLimitMb = 1024;
const digestLength = 64;
const bytesPerTurn = 2 ** 18;
const blockBytes = 4096;
/** Holds a byte for each block stored since the last trim, so that nobody has to list the folder to know. */
const tallyName = "hipts-growth";
/** The share of the limit that may be stored between trims. */
const slack = 0.1;
/** Nothing else in the folder is ours to remove. */
const storedName = /^[0-9a-f]{64}\.[\w.]+$/;

export interface StoredFile {
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
}

export function digestOf(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** As `digestOf`, with turns for the event loop in between. A module that uses CUB has megabytes of IR. */
export async function digestInTurns(data: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for (let start = 0; start < data.length; start += bytesPerTurn) {
    if (data.length > bytesPerTurn) await nextTurn();
    hash.update(data.subarray(start, start + bytesPerTurn));
  }
  return hash.digest("hex");
}

export function cacheDirectory(): string {
  const chosen = textSetting("HIPTS_CACHE_DIR");
  return resolve(chosen ?? join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "hipts"));
}

export function cacheLimitBytes(): number {
  return (integerSetting("HIPTS_CACHE_LIMIT_MB", 1, 2 ** 30) ?? defaultLimitMb) * 2 ** 20;
}

/** Reads a stored file and marks it as recently used. Throws if there is none. */
export function load(name: string): Buffer {
  return readFileSync(markUsed(name));
}

/** What `storeIntact` stored, or undefined if that is missing or damaged. */
export function loadIntact(name: string): Buffer | undefined {
  try {
    const contents = load(name);
    const payload = contents.subarray(digestLength);
    return contents.toString("latin1", 0, digestLength) === digestOf(payload) ? payload : undefined;
  } catch {
    return undefined;
  }
}

/** As `loadIntact`, for a file that may be large. Rejects if it is missing. */
export async function loadIntactInTurns(name: string): Promise<Buffer | undefined> {
  const contents = load(name);
  const payload = contents.subarray(digestLength);
  return contents.toString("latin1", 0, digestLength) === (await digestInTurns(payload)) ? payload : undefined;
}

export function storeIntact(name: string, payload: Uint8Array): void {
  store(name, Buffer.concat([Buffer.from(digestOf(payload)), payload]));
}

/** Returns the path of the file or folder. */
export function markUsed(name: string): string {
  const path = join(cacheDirectory(), name);
  try {
    utimesSync(path, wallClock() / 1000, wallClock() / 1000);
  } catch {
    // A read-only cache still serves.
  }
  return path;
}

/** Returns the file's path, or undefined if the cache cannot take it. */
export function store(name: string, contents: Uint8Array): string | undefined {
  return storeWith(name, contents.length, (path) => replaceFile(path, path, contents));
}

/** As `store`, for a copy of a folder of files. Until all of them are there, it does not match its name. */
export function storeFolder(name: string, source: string): string | undefined {
  const files = readdirSync(source).map((file) => ({ file, contents: readFileSync(join(source, file)) }));
  const bytes = files.reduce((sum, { contents }) => sum + contents.length, 0);
  return storeWith(name, bytes, (path) => {
    mkdirSync(path, { recursive: true });
    for (const { file, contents } of files) replaceFile(join(path, file), path, contents);
  });
}

function storeWith(name: string, bytes: number, write: (path: string) => void): string | undefined {
  const limit = cacheLimitBytes();
  if (bytes > limit / 2) return undefined;
  try {
    mkdirSync(cacheDirectory(), { recursive: true, mode: 0o700 });
    makeRoom(bytes, limit);
    write(join(cacheDirectory(), name));
    return join(cacheDirectory(), name);
  } catch {
    return undefined;
  }
}

/** The file is written beside `neighbour` first, under a name that is evicted like any other if it is left there. */
function replaceFile(path: string, neighbour: string, contents: Uint8Array): void {
  const partial = `${neighbour}.${randomBytes(8).toString("hex")}`;
  try {
    writeFileSync(partial, contents, { mode: 0o755 });
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Any file may be evicted at any moment, and the folder may not exist. */
function filesIn(folder: string, pattern: RegExp): StoredFile[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
  return names.flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return [];
    const own = Math.ceil(stats.size / blockBytes) * blockBytes;
    const parts = stats.isDirectory() ? filesIn(path, /./) : [];
    return { path, bytes: parts.reduce((sum, { bytes }) => sum + bytes, own), usedAt: stats.mtimeMs };
  });
}

export function listStoredFiles(): StoredFile[] {
  return filesIn(cacheDirectory(), storedName);
}

function makeRoom(incomingBytes: number, limit: number): void {
  const tally = join(cacheDirectory(), tallyName);
  appendFileSync(tally, Buffer.alloc(Math.ceil(incomingBytes / blockBytes)));
  if (statSync(tally).size * blockBytes <= limit * slack) return;
  writeFileSync(tally, "");

  let room = limit * (1 - slack) - incomingBytes;
  const newestFirst = listStoredFiles().sort((a, b) => b.usedAt - a.usedAt);
  for (const file of newestFirst) {
    room -= file.bytes;
    if (room < 0) rmSync(file.path, { force: true, recursive: true });
  }
}
