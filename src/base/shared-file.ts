// Changes a file of results that many processes add to at once, any of which may be killed at any moment.
import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { constants as system } from "node:os";
import { dirname } from "node:path";
import { getSystemErrorName } from "node:util";
import { cannotWrite } from "./errors.js";
import { ffi } from "./ffi.js";

const exclusiveLock = 2;
let flock: ((descriptor: number, operation: number) => number) | undefined;

/**
 * Gives `change` the file's text, which is empty for a new file, and puts its result in the file's place. Processes
 * take turns, and a reader sees the whole of the old text or of the new. If `change` throws, the file stays as it was.
 */
export function changeSharedFile(path: string, change: (text: string) => string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    while (!tryChange(path, change));
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

/** Returns false if another process replaced the file while this one waited for its lock. */
function tryChange(path: string, change: (text: string) => string): boolean {
  const descriptor = openSync(path, constants.O_RDWR | constants.O_CREAT);
  try {
    const opened = fstatSync(descriptor);
    if (!opened.isFile()) throw new Error("it is not a regular file");
    lock(descriptor);
    if (statSync(path, { throwIfNoEntry: false })?.ino !== opened.ino) return false;
    const before = new TextDecoder().decode(readFileSync(descriptor));
    const after = change(before);
    if (after === before) return true;
    const target = realpathSync(path);
    writeFileSync(`${target}.partial`, after, { mode: opened.mode });
    renameSync(`${target}.partial`, target);
    return true;
  } finally {
    closeSync(descriptor);
  }
}

/** The system lets go of the lock when the descriptor is closed, also by the death of the process. */
function lock(descriptor: number): void {
  flock ??= ffi().load(null).func("int flock(int, int)");
  while (flock(descriptor, exclusiveLock) !== 0) {
    const error = ffi().errno();
    if (error !== system.errno.EINTR) throw new Error(`it cannot be locked (${getSystemErrorName(-error)})`);
  }
}
