// Places in source files, with their lines: of device code, and of the JavaScript that calls the runtime.
import { readFileSync } from "node:fs";
import { normalize } from "node:path";
import { fileURLToPath } from "node:url";
import type { LazyPlace } from "../backends/check-contract.js";
import type { SourcePlace } from "../base/check-report.js";
import type { SourcePoint } from "../simt/check/marks.js";

/** Source that is in no file, or may have changed since. */
export interface NamedText {
  readonly name: string;
  readonly text: string;
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** `frames` are a place, and then the calls that lead to it. */
export function placeOf(frames: readonly SourcePoint[], source?: NamedText): SourcePlace | undefined {
  const [frame, ...callers] = frames;
  if (frame === undefined) return undefined;
  const lines = (frame.file === source?.name ? source.text : textOf(frame.file))
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/);
  const [text, calledFrom] = [lines[frame.line - 1], placeOf(callers, source)];
  return { ...frame, file: normalize(frame.file), ...(text && { text }), ...(calledFrom && { calledFrom }) };
}

const ownFolder = fileURLToPath(new URL("../", import.meta.url));

/** By stack, so that a loop's allocations share one. */
const callers = new Map<string, LazyPlace>();
const mostCallers = 4096;

/** The innermost call on the stack that is neither Node's nor hipts's own. */
export function callerInJavaScript(): LazyPlace {
  const { stack = "" } = new Error();
  if (callers.size === mostCallers) callers.clear();
  if (!callers.has(stack)) callers.set(stack, () => placeOf(userFramesOf(stack).slice(0, 1)));
  return callers.get(stack)!;
}

function userFramesOf(stack: string): SourcePoint[] {
  const matches = stack.matchAll(/^ +at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm);
  const frames = Array.from(matches, ([, name, line, column]) => ({
    file: name!.startsWith("file://") ? fileURLToPath(name!) : name!,
    line: Number(line),
    column: Number(column),
  }));
  return frames.filter(({ file }) => !file.startsWith(ownFolder) && !file.startsWith("node:"));
}
