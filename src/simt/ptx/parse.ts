// Splits the text of an `asm` statement into PTX statements.

export type Statement =
  | { readonly kind: "open" | "close" }
  | { readonly kind: "label"; readonly name: string }
  | { readonly kind: "registers"; readonly type: string; readonly names: readonly string[]; readonly text: string }
  | Operation;

/** `@!p add.sat.s32 d, a, b` has the guard "!p", the name "add" and the modifiers "sat" and "s32". */
export interface Operation {
  readonly kind: "operation";
  readonly guard: string | undefined;
  readonly name: string;
  readonly modifiers: readonly string[];
  readonly operands: readonly string[];
  readonly text: string;
}

/** Thrown for anything that is not understood. The statement is then refused by name, if a kernel can reach it. */
export class NotUnderstood extends Error {}

export function expect(condition: unknown): asserts condition {
  if (!condition) throw new NotUnderstood();
}

/** `source` has no comments. The statement's operands keep LLVM's names: `$0`, `$1` and so on. */
export function parsePtx(source: string): Statement[] {
  const text = source
    .replaceAll(/\$\{(\d*):\w+\}/g, (_, index) => (index === "" ? "0" : `$${index}`))
    .replaceAll("$(", "{")
    .replaceAll("$)", "}")
    .replaceAll("$|", "|");
  const pieces = text.match(/[{}]|[\w$%]+\s*:(?!:)|[^\s;{}](?:[^;{}]|\{[^;{}]*\})*/g) ?? [];
  return pieces.map((piece) => parseStatement(piece.trim().replaceAll(/\s+/g, " ")));
}

function parseStatement(text: string): Statement {
  if (text === "{" || text === "}") return { kind: text === "{" ? "open" : "close" };
  if (text.endsWith(":")) return { kind: "label", name: text.slice(0, -1).trim() };
  const [, type, names] = /^\.reg ?\.(\w+) (.*)$/.exec(text) ?? [];
  if (type !== undefined) return { kind: "registers", type, names: splitList(names!).flatMap(expandNames), text };
  const [, guard, opcode, operands] = /^(?:@ ?(!? ?[\w$%]+) )?([\w.:]*)(.*)$/.exec(text)!;
  const [name, ...modifiers] = opcode!.split(".");
  return { kind: "operation", guard, name: name!, modifiers, operands: splitList(operands!), text };
}

/** `t<3>` declares t0, t1 and t2. */
function expandNames(name: string): string[] {
  const [, stem, count] = /^(.*)<(\d{1,3})>$/.exec(name) ?? [];
  return stem === undefined ? [name] : Array.from({ length: Number(count) }, (_, index) => `${stem}${index}`);
}

/** At the commas outside braces. */
export function splitList(text: string): string[] {
  return text.replaceAll(" ", "").match(/(?:\{[^}]*\}|[^,])+/g) ?? [];
}
