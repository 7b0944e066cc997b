// The checker's half of the compiler. A module is inlined by one run of `opt`, marked, and optimised as usual by another.

import { dynamicSharedSymbol } from "../ir/intrinsics.js";
import { type Instruction, type IrModule, instructionsOf, type SourceLocation } from "../ir/model.js";
import { parseModule } from "../ir/parse.js";
import { layOutGlobals } from "../lower/common/globals-image.js";
import { prepareModule, printForOptimiser } from "../prepare/index.js";
import { chooseInlining } from "../prepare/inlining.js";
import { managedSuffix } from "../prepare/variables.js";
import { SimtProgram } from "../program.js";
import { declaredVariables, locateLocals } from "./declarations.js";
import { interceptHeap, labelLibraryParts } from "./library.js";
import { lowerChecked } from "./lower.js";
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

export interface MarkedModule {
  readonly ir: string;
  readonly sites: readonly Site[];
  /** The site of each variable's declaration: by its symbol, or for a local one by its place. */
  readonly declarations: ReadonlyMap<string, number>;
}

export const inlinerArguments: readonly string[] = [
  "-S",
  "-passes=cgscc(inline<only-mandatory>,function(mem2reg,lower-expect)),globaldce,function(lower-switch,fix-irreducible)",
];

/** From the front end's IR to what `opt` is given with `inlinerArguments`. */
export function prepareForInlining(source: string, warpSize: number): string {
  const module = parseModule(locateLocals(source));
  interceptHeap(module);
  labelLibraryParts(module);
  return prepareModule(module, warpSize);
}

/** From what that run gives to what the usual one is given. `library` is the folder of hipts's own headers. */
export function markModule(source: string, inlined: string, warpSize: number, library: string): MarkedModule {
  const module = parseModule(inlined);
  const table = new SiteTable(library);
  for (const fn of module.functions.values()) if (fn.blocks.length > 0) markFunction(fn, table);

  const declarations = new Map<string, number>();
  const declared = declaredVariables(source);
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
  chooseInlining(module, warpSize);
  return { ir: printForOptimiser(module), sites: table.sites, declarations };
}

function placeKey(location: SourceLocation | undefined): string {
  return location ? `${location.file}:${location.line}:${location.column}` : ":";
}

/** A marked module after the usual run of `opt`. */
export class CheckedProgram {
  readonly program: SimtProgram;
  private readonly module: IrModule;

  constructor(
    optimised: string,
    private readonly declarations: MarkedModule["declarations"],
    warpSize: 32 | 64,
  ) {
    this.module = parseModule(optimised);
    this.program = new SimtProgram(this.module, { warpSize, laneByLane: true });
  }

  globalVariables(): VariableTable {
    const { variables } = this.module;
    return [...layOutGlobals(this.module).offsets].flatMap(([name, at]) =>
      this.row(name, at, variables.get(name)!.type.size),
    );
  }

  sharedVariables(symbol: string): VariableTable {
    const { placements, dynamicSharedOffset } = this.program.kernel(symbol);
    const fixed = [...placements.values()].filter(
      ({ variable }) => variable.space === "shared" && variable.initializer,
    );
    const rows = fixed
      .sort((a, b) => a.offset - b.offset)
      .map(({ variable, offset }) => this.row(variable.name, offset, variable.type.size));
    return [...rows.flat(), ...this.row(dynamicSharedSymbol, dynamicSharedOffset, 0)];
  }

  /** The host's IR for the kernel's library. */
  lower(symbol: string): string {
    const siteOfLocal = ({ location }: Instruction): number => this.declarations.get(placeKey(location)) ?? 0;
    return lowerChecked(this.program.kernel(symbol), siteOfLocal);
  }

  private row(symbol: string, offset: number, size: number): number[] {
    return [offset, size, this.declarations.get(symbol) ?? 0];
  }
}
