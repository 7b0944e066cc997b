// Changes which symbols a module refers to. The module stays text, and so keeps the debug information that parsing
// and printing would drop.
import { malformed, operandsAt, replaceSymbols, type Scope, Tokens, tokenise } from "./tokens.js";
import type { Type } from "./types.js";

/** The arguments of a variadic call are scalars and vectors, and only their types are read. */
const typesOnly: Scope = { namedType: unexpected, local: unexpected, compute: unexpected };

function unexpected(): never {
  throw malformed("a struct is passed to a variadic function");
}

/** Puts `prefix` before each symbol that starts with `start`. Neither may need quotes. */
export function prefixSymbols(ir: string, start: string, prefix: string): string {
  return replaceSymbols(ir, (token) => (token.startsWith(`@${start}`) ? `@${prefix}${token.slice(1)}` : token));
}

/**
 * Gives each call of a variadic function a callee of its own with fixed parameters, and declares that. `choose` gets
 * the types of the call's arguments, and returns the new callee's name.
 */
export function fixVariadicCalls(ir: string, callee: string, choose: (types: readonly Type[]) => string): string {
  const declarations: string[] = [];
  const lines = ir.split("\n").map((line) => {
    const [before, after] = line.split(`@${callee}(`);
    if (line[0] !== " " || before === undefined || after === undefined) return line;
    const parameters = operandsAt(tokenise(`(${after}`), 0).map((operand) => {
      const tokens = new Tokens(line, typesOnly, operand);
      return { type: tokens.type(), space: tokens.addressSpace };
    });
    const symbol = choose(parameters.map(({ type }) => type));
    // Such a call spells out its callee's type, as in `call i32 (ptr, ...) @printf(ptr %0, i32 1)`.
    const upToResult = before.slice(0, before.indexOf("("));
    const spelled = parameters.map(({ type, space }) => (space === 0 ? type.text : `${type.text} addrspace(${space})`));
    declarations.push(`declare ${tokenise(upToResult).at(-1)} @${symbol}(${spelled.join(", ")})\n`);
    return `${upToResult}@${symbol}(${after}`;
  });
  return lines.join("\n") + declarations.join("");
}
