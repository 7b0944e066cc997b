// The cache's folder. Files appear by rename and are never changed in place, so processes need no lock.
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { integerSetting, textSetting } from "../../base/settings.js";

const defaultLimitMb = 1024;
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

export function cacheDirectory(): string {
  const userCaches = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return resolve(textSetting("HIPTS_CACHE_DIR") ?? join(userCaches, "hipts"));
}

export function cacheLimitBytes(): number {
  return (integerSetting("HIPTS_CACHE_LIMIT_MB", 1, 2 ** 30) ?? defaultLimitMb) * 2 ** 20;
}

/** Reads a stored file and marks it as recently used. Throws if there is none. */
export function load(name: string): Buffer {
  const path = join(cacheDirectory(), name);
  const contents = readFileSync(path);
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A read-only cache still serves.
  }
  return contents;
}

/** Returns the file's path, or undefined if the cache cannot take it. */
export async function store(name: string, contents: Uint8Array): Promise<string | undefined> {
  const limit = cacheLimitBytes();
  if (contents.length > limit / 2) return undefined;
  const path = join(cacheDirectory(), name);
  const partial = `${path}.${randomBytes(8).toString("hex")}`;
  try {
    mkdirSync(cacheDirectory(), { recursive: true, mode: 0o700 });
    await makeRoom(contents.length, limit);
    writeFileSync(partial, contents, { mode: 0o755 });
    renameSync(partial, path);
    return path;
  } catch {
    await rm(partial, { force: true }).catch(() => {});
    return undefined;
  }
}

export async function listStoredFiles(): Promise<StoredFile[]> {
  const directory = cacheDirectory();
  const names = await readdir(directory).catch(() => []);
  const files: StoredFile[] = [];
  for (const name of names.filter((name) => storedName.test(name))) {
    const path = join(directory, name);
    const stats = await stat(path).catch(() => undefined);
    if (stats) files.push({ path, bytes: Math.ceil(stats.size / blockBytes) * blockBytes, usedAt: stats.mtimeMs });
  }
  return files;
}

async function makeRoom(incomingBytes: number, limit: number): Promise<void> {
  const tally = join(cacheDirectory(), tallyName);
  appendFileSync(tally, Buffer.alloc(Math.ceil(incomingBytes / blockBytes)));
  if (statSync(tally).size * blockBytes <= limit * slack) return;
  writeFileSync(tally, "");

  let room = limit * (1 - slack) - incomingBytes;
  const newestFirst = (await listStoredFiles()).sort((a, b) => b.usedAt - a.usedAt);
  for (const file of newestFirst) {
    room -= file.bytes;
    if (room < 0) await rm(file.path, { force: true });
  }
}
