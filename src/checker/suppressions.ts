// Suppression files, in which a project lists the reports that it accepts.
//
// Each line is an entry: a kind, and then optionally `kernel=NAME` and `file=PATH`. A value with spaces is quoted as in
// JSON, a `*` stands for any text, and a `#` begins a comment. An entry accepts a report if all of its parts match.
import { readFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { type CheckKind, type CheckReport, checkKinds, type SourcePlace } from "../base/check-report.js";
import { cannotRead, HipError, messageOf } from "../base/errors.js";
import { repositoryOf } from "../base/source-files.js";
import { briefName } from "../codeobject/readable-names.js";

export interface Suppression {
  /** From 1. */
  readonly line: number;
  readonly text: string;
  /** A part that is undefined matches every report. */
  readonly kind: CheckKind | undefined;
  readonly kernel: RegExp | undefined;
  readonly file: RegExp | undefined;
  /** Where paths are taken to begin, so that `file=src/` does not match a whole project that lies in some `src`. */
  readonly root: string;
}

const wordOrComment = /#.*|(?:"(?:\\.|[^"\\])*"|\S)+/g;

/** `path` is absolute. Throws if the file cannot be read, or has a bad line. */
export function readSuppressions(path: string): Suppression[] {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    throw cannotRead(path, cause);
  }
  const root = repositoryOf(dirname(path));
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const words = line.match(wordOrComment)?.filter((word) => !word.startsWith("#")) ?? [];
    try {
      return words.length === 0 ? [] : { line: index + 1, text: words.join(" "), ...entryOf(words, root) };
    } catch (cause) {
      throw new HipError("hipErrorInvalidValue", "argument", `${path}:${index + 1}: ${messageOf(cause)}`, { cause });
    }
  });
}

function entryOf([first, ...words]: readonly string[], root: string | undefined): Omit<Suppression, "line" | "text"> {
  const kind = checkKinds.find((each) => each === first);
  if (kind === undefined && first !== "*") {
    throw new Error(`expected * or a kind (${checkKinds.join(", ")}), but got ${JSON.stringify(first)}`);
  }
  const values = new Map<string, string>();
  for (const word of words) {
    const [, key, value] = /^(kernel|file)=([^"]+|".+")$/.exec(word) ?? [];
    if (key === undefined || value === undefined) {
      throw new Error(`expected kernel=NAME or file=PATH, with any spaces in quotes, but got ${JSON.stringify(word)}`);
    }
    if (values.has(key)) throw new Error(`${key} is given twice. Give each its own line`);
    values.set(key, value.startsWith('"') ? JSON.parse(value) : value);
  }
  return {
    kind,
    root: root === undefined || values.get("file")?.startsWith("/") ? "" : `${root}/`,
    kernel: patternForEnd(values.get("kernel"), "::"),
    file: patternForEnd(values.get("file")?.replace(/^\.\//, "").replace(/\/$/, "/*"), "/"),
  };
}

/** Matches a whole name, or what follows any of the separators in it. */
function patternForEnd(glob: string | undefined, separator: string): RegExp | undefined {
  const pieces = glob?.normalize().split("*");
  const pattern = pieces?.map((piece) => piece.replaceAll(/[\\^$.+?()[\]{}|]/g, "\\$&")).join(".*");
  return pattern === undefined ? undefined : new RegExp(`(^|${separator})${pattern}$`, "s");
}

export function accepts({ kind, kernel, file, root }: Suppression, report: CheckReport): boolean {
  const hasKernel = (pattern: RegExp): boolean =>
    kernelsOf(report).some((name) => [name, briefName(name), bareName(name)].some((each) => pattern.test(each)));
  const fromRoot = (path: string): string => (path.startsWith(root) ? path.slice(root.length) : path).normalize();
  const hasFile = (pattern: RegExp): boolean =>
    placesOf(report).some((place) => pattern.test(fromRoot(resolve(place.file))));
  return (kind ?? report.kind) === report.kind && (!kernel || hasKernel(kernel)) && (!file || hasFile(file));
}

/** The entry that accepts this report, in any instance of its kernel, and wherever the project is checked out. */
export function entryFor(report: CheckReport): string {
  const [[kernel], [place]] = [kernelsOf(report), placesOf(report)];
  const parts = [kernel && `kernel=${quoted(bareName(kernel))}`, place && `file=${quoted(portablePath(place.file))}`];
  return [report.kind, ...parts].filter(Boolean).join(" ");
}

function kernelsOf({ kernel, action, other }: CheckReport): string[] {
  return [kernel, action?.kernel, other?.kernel].filter((name) => name !== undefined);
}

/** The places of the actions, each with its callers. A leak has no action, and is known by its allocation. */
function placesOf({ action, other, object }: CheckReport): SourcePlace[] {
  const withCallers = (place: SourcePlace | undefined): SourcePlace[] =>
    place ? [place, ...withCallers(place.calledFrom)] : [];
  const places = action ? [action.place, other?.place, action.queuedAt, other?.queuedAt] : [object?.allocatedAt];
  return places.flatMap(withCallers);
}

/** With no template arguments and no anonymous namespace. */
function bareName(name: string): string {
  const shorter = name.replaceAll(/<[^<>]*>/g, "");
  return shorter === name ? briefName(name.replaceAll("(anonymous namespace)::", "")) : bareName(shorter);
}

function portablePath(file: string): string {
  if (file === basename(file)) return file;
  const root = repositoryOf(dirname(resolve(file)));
  return root === undefined ? basename(file) : relative(root, file);
}

function quoted(value: string): string {
  return /[\s"]/.test(value) ? JSON.stringify(value) : value;
}
