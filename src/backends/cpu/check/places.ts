// Places in source files, with their lines: of device code, and of the JavaScript that calls the runtime.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { SourcePlace } from "../../../base/check-report.js";
import type { SourcePoint } from "../../../simt/check/marks.js";
import type { LazyPlace } from "../../check-contract.js";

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
  return { ...frame, ...(text && { text }), ...(calledFrom && { calledFrom }) };
}

const ownFolder = fileURLToPath(new URL("../../../", import.meta.url));

/** The innermost call on the stack that is neither Node's nor hipts's own. */
export function callerInJavaScript(): LazyPlace {
  const { stack = "" } = new Error();
  return () => {
    const frames = Array.from(
      stack.matchAll(/^ +at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm),
      ([, name, line, column]) => ({
        file: name!.startsWith("file://") ? fileURLToPath(name!) : name!,
        line: Number(line),
        column: Number(column),
      }),
    );
    return placeOf(frames.filter(({ file }) => !file.startsWith(ownFolder) && !file.startsWith("node:")).slice(0, 1));
  };
}
