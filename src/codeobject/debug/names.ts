// Spells the names of debug entries the same way whichever compiler wrote them.
import { corrupt } from "../bytes.js";
import type { DebugEntry } from "./entry.js";

/** No real type is declared this deep, but a corrupt one may never end. */
const deepestNesting = 256;

export function checkDepth(depth: number, entry: DebugEntry): void {
  if (depth > deepestNesting) throw corrupt(`a type contains itself, ${entry.place}`);
}

/** Evens out spacing, literals' suffixes, anonymous namespaces and AMD's names for vector types. */
export function canonicalName(name: string): string {
  return name
    .replaceAll(/(\(anonymous namespace\)|<unnamed>)::/g, "")
    .replaceAll(/\b(\d+)[UL]+\b/gi, "$1")
    .replaceAll(/\s*,\s*/g, ", ")
    .replaceAll(/\s+(?=[>*&[])/g, "")
    .replaceAll(/\bHIP_vector_type<([a-z ]+), ([1-4])>/g, (_, element: string, length: string) => {
      return element.replace("unsigned ", "u").replace("signed ", "").replace(" ", "") + length;
    });
}

export function qualifiedName(entry: DebugEntry): string | undefined {
  if (entry.name === undefined) return undefined;
  const parts = [entry.name];
  for (let scope = entry.scope; scope && ["namespace", "struct", "union"].includes(scope.tag); scope = scope.scope) {
    if (scope.name !== undefined) parts.unshift(scope.name);
  }
  return canonicalName(parts.join("::"));
}

/** A type with its typedefs and qualifiers taken off. */
export interface Resolved {
  /** Undefined for void. */
  readonly entry: DebugEntry | undefined;
  readonly isConst: boolean;
  /** Outermost first. */
  readonly typedefs: readonly DebugEntry[];
}

export function resolve(type: DebugEntry | undefined): Resolved {
  const typedefs: DebugEntry[] = [];
  let isConst = false;
  let entry = type;
  for (let depth = 0; entry && ["typedef", "const", "qualifier"].includes(entry.tag); entry = entry.type) {
    checkDepth(depth++, entry);
    if (entry.tag === "typedef") typedefs.push(entry);
    isConst ||= entry.tag === "const";
  }
  return { entry: entry?.tag === "void" ? undefined : entry, isConst, typedefs };
}

/** An array's lengths, outermost first. */
export function dimensionsOf(array: DebugEntry): number[] {
  return array.children.filter((child) => child.tag === "subrange").map((child) => Math.max(child.value ?? 0, 0));
}

export function arrayName(element: string, length: number): string {
  return element.replace(/(\[\d+\])*$/, `[${length}]$&`);
}
