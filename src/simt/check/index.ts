// The checker's tables: the places in the source that a finding can name, and the variables that an address can lie in.

import type { Instruction } from "../ir/instructions.js";
import { dynamicSharedSymbol } from "../ir/intrinsics.js";
import { type IrModule, instructionsOf, type SourceLocation } from "../ir/model.js";
import { layOutGlobals } from "../lower/common/globals-image.js";
import type { Kernel } from "../lower/common/kernel.js";
import { managedSuffix } from "../prepare/variables.js";
import type { Declaration } from "./declarations.js";
import { markFunction, SiteTable } from "./mark.js";
import type { Site } from "./marks.js";

/** Offset, size and site, for one variable after another by address. */
export type VariableTable = readonly number[];

export interface CheckTables {
  readonly sites: readonly Site[];
  /** Those of the module. */
  readonly variables: VariableTable;
  /** By the kernel's symbol. The last is always the dynamic part, with no size. */
  readonly shared: ReadonlyMap<string, VariableTable>;
}

/** What marking a module finds out, for the passes that come later and for reports. */
export interface CheckNotes {
  readonly sites: readonly Site[];
  /** The site of each variable's declaration: by its symbol, or for a local one by its place. */
  readonly declarations: ReadonlyMap<string, number>;
}

/** `declared` has the front end's variables. */
export function markAccesses(module: IrModule, declared: ReadonlyMap<string, Declaration>): CheckNotes {
  const table = new SiteTable();
  for (const fn of module.functions.values()) if (fn.blocks.length > 0) markFunction(fn, table);

  const declarations = new Map<string, number>();
  for (const { name: symbol, space } of module.variables.values()) {
    const { name, location } = declared.get(symbol) ?? declared.get(symbol.slice(0, -managedSuffix.length)) ?? {};
    if (space !== "arguments")
      declarations.set(symbol, table.add("declaration", location, { space, ...(name && { name }) }));
  }
  for (const { op, location } of [...module.functions.values()].flatMap(instructionsOf)) {
    if (op === "alloca" && !declarations.has(placeKey(location))) {
      declarations.set(placeKey(location), table.add("declaration", location && { ...location, inlinedAt: undefined }));
    }
  }
  return { sites: table.sites, declarations };
}

function placeKey(location: SourceLocation | undefined): string {
  return location ? `${location.file}:${location.line}:${location.column}` : ":";
}

export function siteOfLocal({ declarations }: CheckNotes, { location }: Instruction): number {
  return declarations.get(placeKey(location)) ?? 0;
}

/** `module` is optimised, and `kernels` are all of its kernels. */
export function checkTablesOf(module: IrModule, kernels: readonly Kernel[], notes: CheckNotes): CheckTables {
  const row = (symbol: string, offset: number, size: number): number[] => [
    offset,
    size,
    notes.declarations.get(symbol) ?? 0,
  ];
  const sharedVariables = ({ placements, dynamicSharedOffset }: Kernel): VariableTable => {
    const rows = [...placements.values()]
      .filter(({ variable }) => variable.space === "shared" && variable.initializer)
      .sort((a, b) => a.offset - b.offset)
      .flatMap(({ variable, offset }) => row(variable.name, offset, variable.type.size));
    return [...rows, ...row(dynamicSharedSymbol, dynamicSharedOffset, 0)];
  };
  const { offsets } = layOutGlobals(module);
  return {
    sites: notes.sites,
    variables: [...offsets].flatMap(([name, offset]) => row(name, offset, module.variables.get(name)!.type.size)),
    shared: new Map(kernels.map((kernel) => [kernel.entry.name, sharedVariables(kernel)])),
  };
}
