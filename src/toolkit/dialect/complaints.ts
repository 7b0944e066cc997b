// Reads clang's log as errors and warnings, each with its notes, and finds their places in the text that it compiled.
import type { SourceText } from "./text.js";

export interface Remark {
  readonly message: string;
  /** In the user's terms. */
  readonly file: string;
  readonly line: number;
  /** The token that it points at. Undefined if that is not in the text, as in the precompiled prelude. */
  readonly token: number | undefined;
  /** The first and last tokens of each expression that it underlines. */
  readonly ranges: readonly (readonly [first: number, last: number])[];
}

export interface Complaint extends Remark {
  readonly isError: boolean;
  readonly notes: Remark[];
  /** All of its lines, with the user's files and line numbers. */
  readonly log: string[];
}

/** The text that clang was given, and the path under which it read it. */
export interface Compiled {
  readonly text: SourceText;
  readonly path: string;
}

const heading = /^(\S.*?):(\d+):(\d+):(?:((?:\{[\d:-]+\})+):)? (?:fatal )?(error|warning|note): (.*)$/;

/** Without `compiled`, the log is of the user's own files, and no remark has a token. */
export function complaintsIn(log: string, compiled?: Compiled): Complaint[] {
  const complaints: Complaint[] = [];
  let includedFrom: string[] = [];
  for (const line of log.split("\n")) {
    const match = heading.exec(line);
    if (line.startsWith("In file included from ")) includedFrom.push(line);
    else if (match) {
      const [, , , column, , severity] = match;
      const remark = remarkOf(match, compiled);
      if (severity === "note") complaints.at(-1)?.notes.push(remark);
      else complaints.push({ ...remark, isError: severity === "error", notes: [], log: [] });
      complaints
        .at(-1)
        ?.log.push(...includedFrom, `${remark.file}:${remark.line}:${column}: ${severity}: ${remark.message}`);
      includedFrom = [];
    } else if (line !== "" && !/^\d+ (warning|error).* generated/.test(line)) complaints.at(-1)?.log.push(line);
  }
  return complaints;
}

export function logOf(complaints: readonly Complaint[]): string {
  return complaints.map(({ log }) => `${log.join("\n")}\n`).join("");
}

export function noteOf({ notes }: Complaint, pattern: RegExp): Remark | undefined {
  return notes.find(({ message }) => pattern.test(message));
}

function remarkOf(match: RegExpExecArray, compiled: Compiled | undefined): Remark {
  const [, file = "", line, column, underlined = "", , message = ""] = match;
  if (file !== compiled?.path) return { message, file, line: Number(line), token: undefined, ranges: [] };
  const { text } = compiled;
  // A range ends at the column after its last character.
  const ranges = Array.from(underlined.matchAll(/(\d+):(\d+)-(\d+):(\d+)/g), ([, a, b, c, d]) => {
    return [text.tokenAt(Number(a), Number(b)), text.tokenAt(Number(c), Number(d) - 1)] as const;
  });
  const origin = text.originOfLine(Number(line));
  return { message, file: origin.file, line: origin.line, token: text.tokenAt(Number(line), Number(column)), ranges };
}
