// Translates CUDA source to HIP, token by token. Whatever is not one of CUDA's names or headers is kept exactly.
import { type Diagnostic, invalidValue, unsupported } from "../../base/errors.js";
import { allHeaderTwins, allTwins, withoutTwin } from "../index.js";
import { forEachName } from "./tokens.js";

export interface HipifyOptions {
  /** The name that warnings give the source. */
  readonly file?: string;
}

export interface HipifyResult<Source extends string | Uint8Array = string> {
  /** The translation: text for text, and bytes for bytes. */
  readonly output: Source;
  /** One for each use of a CUDA name or header that HIP has no twin of. */
  readonly warnings: readonly Diagnostic[];
  /** The names and headers that were replaced, in the order of their first use. */
  readonly replaced: readonly { readonly cuda: string; readonly hip: string; readonly count: number }[];
}

/** Translates CUDA source to HIP. Given bytes, it keeps those that are not UTF-8 too. */
export function hipify(source: string, options?: HipifyOptions): HipifyResult<string>;
export function hipify(source: Uint8Array, options?: HipifyOptions): HipifyResult<Uint8Array>;
export function hipify(source: string | Uint8Array, options?: HipifyOptions): HipifyResult<string | Uint8Array> {
  const file = options?.file ?? "<source>";
  if (typeof source === "string") return translate(source, file);
  if (!(source instanceof Uint8Array)) throw invalidValue("hipify's source", "a string or a Uint8Array", source);
  // Latin-1 has one character for each byte, so every byte comes back as it was.
  const text = Buffer.from(source.buffer, source.byteOffset, source.byteLength).toString("latin1");
  if (/^(\xff\xfe|\xfe\xff)/.test(text)) throw unsupported(`${file} is in UTF-16: save it as UTF-8`);
  const result = translate(text, file);
  return { ...result, output: Buffer.from(result.output, "latin1") };
}

function translate(text: string, file: string): HipifyResult {
  const pieces: string[] = [];
  const warnings: Diagnostic[] = [];
  const replaced = new Map<string, { cuda: string; hip: string; count: number }>();
  const warningOf = new Map<string, string | undefined>();
  const variables = new Set<string>();
  const place = placeFinder(text);
  const [names, headers] = [allTwins(), allHeaderTwins()];
  let copied = 0;
  forEachName(text, (name, start, isHeader) => {
    const hip = (isHeader ? headers : names).get(name);
    if (hip === undefined) {
      if (!warningOf.has(name)) warningOf.set(name, warningFor(name));
      const message = warningOf.get(name);
      if (message) warnings.push({ severity: "warning", message, file, ...place(start) });
      return;
    }
    if (declaresVariable(text, start, name, hip)) variables.add(name);
    if (variables.has(name)) return;
    pieces.push(text.slice(copied, start), hip);
    copied = start + name.length;
    if (!replaced.has(name)) replaced.set(name, { cuda: name, hip, count: 0 });
    replaced.get(name)!.count++;
  });
  return { output: pieces.join("") + text.slice(copied), warnings, replaced: [...replaced.values()] };
}

/** In `cublasStatus_t cublasStatus`, the second is the program's own name, and as `hipblasStatus_t` would hide the type. */
function declaresVariable(text: string, start: number, name: string, hip: string): boolean {
  if (!hip.endsWith("_t") || name.endsWith("_t")) return false;
  const before = text.slice(Math.max(0, start - 64), start);
  const type = /(\w+)[ \t*&]+$/.exec(before)?.[1];
  return type === hip || type === `${name}_t`;
}

function warningFor(name: string): string | undefined {
  const retirement = withoutTwin(name);
  if (!retirement) return undefined;
  const history = Object.entries(retirement).map(([event, version]) => `${event} in CUDA ${version}`);
  return `${name} has no HIP equivalent${history.length ? ` (${history.join(", ")})` : ""}`;
}

/** Gives the line and column of offsets, which must come in order. */
function placeFinder(text: string): (offset: number) => { line: number; column: number } {
  const lineEnd = /\r\n?|\n/g;
  let [line, lineStart, next] = [1, 0, lineEnd.exec(text)];
  return (offset) => {
    for (; next && next.index < offset; next = lineEnd.exec(text)) [line, lineStart] = [line + 1, lineEnd.lastIndex];
    return { line, column: offset - lineStart + 1 };
  };
}
