// What the searches for each toolchain share: their report, and ways to look through folders.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { HipError } from "../../base/errors.js";
import { outerVariable } from "./environment.js";

export interface Search<Tool> {
  /** The tool's name in messages. */
  readonly name: string;
  readonly found: Tool | undefined;
  /** The folders or files that were looked at. */
  readonly looked: readonly string[];
  /** What was there but cannot be used, and why. */
  readonly rejected: readonly string[];
  /** The command that installs the tool. */
  readonly install: string;
}

export function requireFound<Tool>(search: Search<Tool>): Tool {
  if (search.found !== undefined) return search.found;
  const lines = [
    `${search.name} was not found.`,
    ...search.rejected.map((reason) => `${reason}.`),
    `To install it: ${search.install}`,
    `Looked in: ${search.looked.join(", ")}`,
  ];
  throw new HipError("hipErrorNotFound", "toolchain", lines.join("\n"));
}

/** Changes whenever the file is replaced. */
export function fileIdentity(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${realpathSync(path)} ${size} ${mtimeMs}`;
}

/** The folders in a variable such as PATH, without those of hipts's own toolkit. */
export function pathList(variable: string): string[] {
  return (outerVariable(variable) ?? "").split(delimiter).filter(Boolean);
}

/** The paths in a folder whose names match, highest version first. None if the folder cannot be read. */
export function entriesMatching(folder: string, pattern: RegExp): string[] {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return [];
  }
  const padded = (name: string): string => name.replaceAll(/\d+/g, (digits) => digits.padStart(8, "0"));
  const matching = names.filter((name) => pattern.test(name));
  return matching.sort((a, b) => (padded(a) < padded(b) ? 1 : -1)).map((name) => join(folder, name));
}
