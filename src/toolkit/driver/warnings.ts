// Picks out the warnings that a driver shows.
import { resolve, sep } from "node:path";
import { isLibraryHeader } from "../../base/headers.js";
import { includeDirectory } from "../../base/package.js";
import { withoutWarnings } from "../../compiler/diagnostics.js";
import { compileOptions } from "./host-options.js";
import type { Session } from "./session.js";

/**
 * Leaves out the warnings about hipts's headers and those that `-isystem` named. clang is not told that they are system
 * headers, as it would then hide the warnings that wide-shifts.ts acts on.
 */
export function ownWarnings(log: string, { invocation }: Session): string {
  const systemFolders = compileOptions(invocation.args).flatMap(([name, folder = ""]) =>
    name === "-isystem" ? resolve(folder) + sep : [],
  );
  const isSystem = (file: string): boolean =>
    isLibraryHeader(file, [includeDirectory]) || systemFolders.some((folder) => resolve(file).startsWith(folder));
  return withoutWarnings(log, isSystem).replace(/^\d+ warnings? generated.*\n/m, "");
}
