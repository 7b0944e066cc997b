// NVRTC rejects a byte-order mark, and takes a lone carriage return for no end of line. Headers that have either are
// given to it in memory, cleaned.
//
// It knows a header in memory by how an `#include` spells it, and one spelling can mean several files. So each
// `#include` of a user's header is rewritten to spell the whole path.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isFile } from "../cache/index.js";
import type { CompileRequest } from "../contract.js";

export interface CleanSource {
  readonly text: string;
  /** By path. Empty when every header is clean as it is. */
  readonly headers: ReadonlyMap<string, string>;
}

const includeDirective = /^([ \t]*#[ \t]*include[ \t]*)(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

export function cleanSource({ text, directory, includeDirs }: CompileRequest): CleanSource {
  const headers = new Map<string, string>();
  const rewrite = (source: string, folder: string): string =>
    source.replaceAll(includeDirective, (directive, opening: string, quoted?: string, angled?: string) => {
      const folders = quoted === undefined ? includeDirs : [folder, ...includeDirs];
      const path = folders.map((each) => resolve(each, (quoted ?? angled)!)).find(isFile);
      if (path === undefined) return directive;
      if (!headers.has(path)) headers.set(path, "");
      return `${opening}"${path}"`;
    });

  const rewritten = rewrite(cleaned(text), directory);
  let isNeeded = false;
  // The loop also reaches the paths that it adds.
  for (const path of headers.keys()) {
    const source = readFileSync(path, "utf8");
    isNeeded ||= cleaned(source) !== source;
    headers.set(path, rewrite(cleaned(source), dirname(path)));
  }
  return isNeeded ? { text: rewritten, headers } : { text: cleaned(text), headers: new Map() };
}

function cleaned(source: string): string {
  return source.replace(/^\uFEFF/, "").replaceAll(/\r(?!\n)/g, "\n");
}
