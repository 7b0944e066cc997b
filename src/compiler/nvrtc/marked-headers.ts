// NVRTC rejects a header that opens with a byte-order mark, so such headers are given to it in memory, without one.
//
// It knows a header in memory by how an `#include` spells it, and one spelling can mean several files. So each
// `#include` of a user's header is rewritten to spell the whole path.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { CompileRequest } from "../contract.js";

export interface UnmarkedSource {
  readonly text: string;
  /** By path. Empty when no header has a mark. */
  readonly headers: ReadonlyMap<string, string>;
}

const byteOrderMark = "\uFEFF";
const includeDirective = /^([ \t]*#[ \t]*include[ \t]*)(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

export function withoutMarkedHeaders({ text, directory, includeDirs }: CompileRequest): UnmarkedSource {
  const headers = new Map<string, string>();
  const rewrite = (source: string, folder: string): string =>
    source.replaceAll(includeDirective, (directive, opening: string, quoted?: string, angled?: string) => {
      const folders = quoted === undefined ? includeDirs : [folder, ...includeDirs];
      const path = folders.map((each) => resolve(each, (quoted ?? angled)!)).find(isFile);
      if (path === undefined) return directive;
      if (!headers.has(path)) headers.set(path, "");
      return `${opening}"${path}"`;
    });

  const rewritten = rewrite(text, directory);
  let isMarked = false;
  // The loop also reaches the paths that it adds.
  for (const path of headers.keys()) {
    const source = readFileSync(path, "utf8");
    isMarked ||= source.startsWith(byteOrderMark);
    headers.set(path, rewrite(source.slice(source.startsWith(byteOrderMark) ? 1 : 0), dirname(path)));
  }
  return isMarked ? { text: rewritten, headers } : { text, headers: new Map() };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
