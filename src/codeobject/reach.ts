// Finds which kernels can reach the runtime's variables, such as the hostcall channel.
import type { ModuleDescription } from "./signature.js";

/** A function or variable of a module. */
export interface ModuleItem {
  readonly name: string;
  /** What it names, among which are the functions and variables that it uses. */
  readonly references: Iterable<string>;
  readonly callsThroughPointer: boolean;
}

/** Matches the start of each top-level item of PTX, and captures the name of one that can be called. */
const ptxItem = /^(?:\.\w+\s+)*?\.(?:(?:entry|func|alias)\s+(?:\([^)]*\)\s*)?([\w$]+)|global\b|const\b|section\b)/gm;

const runtimeVariable = /^__hipts_[a-z]+_v\d/;
const anyFunction = "*";

/** The description, with its `users`. A kernel that calls through a pointer is taken to reach all that any code does. */
export function withUsers(description: ModuleDescription, readItems: () => readonly ModuleItem[]): ModuleDescription {
  const variables = description.globals.filter(({ name }) => runtimeVariable.test(name));
  const mentions = mentionsAmong(variables.length > 0 ? readItems() : []);
  const users = variables.map(({ symbol }): [string, Set<string>] => {
    const reaching = new Set(mentions.has(symbol) ? [symbol, anyFunction] : []);
    for (const name of reaching) for (const user of mentions.get(name) ?? []) reaching.add(user);
    const kernels = description.kernels.map((kernel) => kernel.symbol);
    return [symbol, new Set(kernels.filter((kernel) => reaching.has(kernel) || !/^[\w$]+$/.test(kernel)))];
  });
  return { ...description, users: new Map(users) };
}

/** For each name, the other items that mention it. */
function mentionsAmong(items: readonly ModuleItem[]): Map<string, Set<string>> {
  const mentions = new Map<string, Set<string>>();
  for (const { name: item, references, callsThroughPointer } of items) {
    for (const name of [...references, ...(callsThroughPointer ? [anyFunction] : [])]) {
      if (name !== item) mentions.set(name, (mentions.get(name) ?? new Set<string>()).add(item));
    }
  }
  return mentions;
}

export function functionsOfPtx(text: string): ModuleItem[] {
  const items = [...text.matchAll(ptxItem)];
  return items.flatMap(({ 1: name, index }, position) => {
    if (name === undefined) return [];
    const body = text.slice(index, items[position + 1]?.index).replace(/^\s*\/\/.*/gm, "");
    const references = new Set(body.match(/[A-Za-z_$][\w$]*/g));
    return { name, references, callsThroughPointer: /\.call(?:prototype|targets)\b/.test(body) };
  });
}
