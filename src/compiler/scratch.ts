// Temporary folders for the files that tools read and write.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { HipError, messageOf } from "../base/errors.js";

const live = new Set<string>();
let lasting: string | undefined;

const processToken = Math.random().toString(36).slice(2, 12).padEnd(10, "0");

/** How the paths of this process's folders begin, and those of no other: for removing them after it has been killed. */
export function scratchPrefix(): string {
  return resolve(tmpdir(), `hipts-${processToken}-`);
}

/** Runs `work` with an empty folder, which is removed afterwards. */
export async function withScratchDirectory<Result>(work: (directory: string) => Promise<Result>): Promise<Result> {
  const directory = create();
  try {
    return await work(directory);
  } finally {
    remove(directory);
  }
}

/** A folder that is removed when the process exits. */
export function lastingScratchDirectory(): string {
  lasting ??= create();
  return lasting;
}

function create(): string {
  try {
    const directory = mkdtempSync(scratchPrefix());
    if (live.size === 0) process.on("exit", removeAll);
    live.add(directory);
    return directory;
  } catch (cause) {
    const message = `Compiling needs a writable temporary folder (set TMPDIR): ${messageOf(cause)}`;
    throw new HipError("hipErrorOperatingSystem", "toolchain", message, { cause });
  }
}

function remove(directory: string): void {
  rmSync(directory, { recursive: true, force: true, maxRetries: 2 });
  live.delete(directory);
  if (live.size === 0) process.off("exit", removeAll);
}

function removeAll(): void {
  for (const directory of live) remove(directory);
}
