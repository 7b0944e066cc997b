// Corrects how clang names static device variables in relocatable code.
//
// Such a variable is given a unique name once clang sees host code use it. Device code that was generated before that
// still uses the plain name, which is then left as a declaration that nothing defines.

const renamedVariable = /^@([\w$]+)(\.static\.[0-9a-f]+) = /gm;

/** `ir` is the text of one file's device code. */
export function withStaticVariablesJoined(ir: Uint8Array): Uint8Array {
  const text = Buffer.from(ir).toString("latin1");
  const suffixes = new Map(Array.from(text.matchAll(renamedVariable), ([, name, suffix]) => [name, suffix]));
  if (suffixes.size === 0) return ir;
  const joined = text
    .replace(/^@([\w$]+) = external .*\n/gm, (line, name: string) => (suffixes.has(name) ? "" : line))
    .replace(/"[^"\n]*"|@([\w$.]+)/g, (whole, name?: string) => whole + (suffixes.get(name) ?? ""));
  return Buffer.from(joined, "latin1");
}
