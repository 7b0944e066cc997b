// Finds which kernels can reach the runtime's variables, such as the hostcall channel, in PTX or LLVM IR as text.
import type { ModuleDescription } from "./signature.js";

interface Syntax {
  /** Matches the start of each top-level item, and captures the name of one that can be called. */
  readonly item: RegExp;
  readonly name: RegExp;
  readonly indirectCall: RegExp;
}

const syntaxes = {
  ptx: {
    item: /^(?:\.\w+\s+)*?\.(?:(?:entry|func|alias)\s+(?:\([^)]*\)\s*)?([\w$]+)|global\b|const\b|section\b)/gm,
    name: /[A-Za-z_$][\w$]*/g,
    indirectCall: /\.call(?:prototype|targets)\b/,
  },
  ir: {
    item: /^(?:(?:define [^@\n]*)?@("[^"]*"|[\w$.]+)|declare |attributes |!)/gm,
    name: /(?<=@)(?:"[^"]*"|[\w$.]+)/g,
    indirectCall: /\b(?:call|invoke) [^@\n]*%[\w.]+\(/,
  },
} satisfies Record<string, Syntax>;

const runtimeVariable = /^__hipts_[a-z]+_v\d/;
const anyFunction = "*";

/** The description, with its `users`. A kernel that calls through a pointer is taken to reach all that any code does. */
export function withUsers(
  description: ModuleDescription,
  text: string,
  format: keyof typeof syntaxes,
): ModuleDescription {
  const variables = description.globals.filter(({ name }) => runtimeVariable.test(name));
  const mentions = variables.length > 0 ? readMentions(text, syntaxes[format]) : new Map<string, Set<string>>();
  const users = variables.map(({ symbol }): [string, Set<string>] => {
    const reaching = new Set(mentions.has(symbol) ? [symbol, anyFunction] : []);
    for (const name of reaching) for (const user of mentions.get(name) ?? []) reaching.add(user);
    const kernels = description.kernels.map((kernel) => kernel.symbol);
    return [symbol, new Set(kernels.filter((kernel) => reaching.has(kernel) || !/^[\w$]+$/.test(kernel)))];
  });
  return { ...description, users: new Map(users) };
}

/** For each name, the other items that mention it. */
function readMentions(text: string, syntax: Syntax): Map<string, Set<string>> {
  const mentions = new Map<string, Set<string>>();
  const items = [...text.matchAll(syntax.item)];
  for (const [position, { 1: item, index }] of items.entries()) {
    if (item === undefined) continue;
    const body = text.slice(index, items[position + 1]?.index).replace(/^\s*\/\/.*/gm, "");
    const names = new Set<string>(body.match(syntax.name));
    if (syntax.indirectCall.test(body)) names.add(anyFunction);
    names.delete(item);
    for (const name of names) mentions.set(name, (mentions.get(name) ?? new Set<string>()).add(item));
  }
  return mentions;
}
