// One kernel cut out of its optimised module: its own copy of the code, and where the variables that it uses lie.
import { roundUp } from "../../../base/numbers.js";
import { demangledName } from "../../../codeobject/demangle.js";
import { CallGraph } from "../../analysis/call-graph.js";
import { cloneFunction } from "../../ir/edit.js";
import { argumentsSymbol, calls, dynamicSharedSymbol, intrinsicNamed, pureIntrinsics } from "../../ir/intrinsics.js";
import {
  type Instruction,
  type IrFunction,
  type IrModule,
  instructionsOf,
  isOp,
  refusal,
  type Value,
  type Variable,
} from "../../ir/model.js";
import { type Type, voidType } from "../../ir/types.js";

export interface Placement {
  readonly variable: Variable;
  /** From the start of the globals, of the block's shared memory or of the arguments. */
  readonly offset: number;
}

export interface Kernel {
  readonly entry: IrFunction;
  /** What the entry calls that was not inlined. */
  readonly callees: readonly IrFunction[];
  readonly placements: ReadonlyMap<string, Placement>;
  readonly staticSharedBytes: number;
  /** At or past the end of static shared memory. */
  readonly dynamicSharedOffset: number;
  readonly warpSize: number;
}

const cacheLineBytes = 64;

export function extractKernel(
  module: IrModule,
  symbol: string,
  globalOffsets: ReadonlyMap<string, number>,
  warpSize: number,
): Kernel {
  const functions = new CallGraph(module.functions).reachableFrom(module.functions.get(symbol)!).map(cloneFunction);
  const used = new Set<string>();
  for (const each of functions.flatMap(instructionsOf)) {
    checkRunnable(module, each);
    for (const operand of each.operands) if (operand.kind === "address") used.add(operand.symbol);
  }
  const placements = new Map<string, Placement>();
  const variables = [...module.variables.values()].filter(({ name }) => used.has(name));
  for (const variable of variables) {
    placements.set(variable.name, { variable, offset: globalOffsets.get(variable.name) ?? 0 });
  }
  // Arrays of whole cache lines come first, so that they are aligned with no padding.
  const alignmentOf = ({ type, alignment }: Variable): number =>
    Math.max(alignment, type.size % cacheLineBytes === 0 ? cacheLineBytes : 1);
  const shared = variables.filter(({ space, initializer }) => space === "shared" && initializer);
  let end = 0;
  for (const variable of shared.sort((a, b) => alignmentOf(b) - alignmentOf(a))) {
    placements.set(variable.name, { variable, offset: roundUp(end, variable.alignment) });
    end = roundUp(end, variable.alignment) + variable.type.size;
  }
  const dynamicSharedOffset = roundUp(end, 2 * cacheLineBytes);
  const dynamic = placements.get(dynamicSharedSymbol)?.variable;
  if (dynamic) placements.set(dynamicSharedSymbol, { variable: dynamic, offset: dynamicSharedOffset });
  const [entry, ...callees] = functions;
  return { entry: entry!, callees, placements, staticSharedBytes: end, dynamicSharedOffset, warpSize };
}

export function sourceName(symbol: string): string {
  return demangledName(symbol) ?? symbol;
}

function checkRunnable(module: IrModule, { op, callee, assembly, operands, location }: Instruction): void {
  if (op === "asm" && assembly!.text.trim() !== "") throw refusal(`the inline assembly "${assembly!.text}"`, location);
  if (callee && /^llvm\.(nvvm|amdgcn|va_)/.test(callee)) throw refusal(`the built-in ${callee}`, location);
  if (callee && !intrinsicNamed(callee) && module.functions.get(callee)?.blocks.length === 0) {
    throw refusal(`a call of ${sourceName(callee)}, which has no definition for the device`, location);
  }
  for (const operand of operands) {
    if (operand.kind !== "address" || [argumentsSymbol, dynamicSharedSymbol].includes(operand.symbol)) continue;
    if (!module.variables.get(operand.symbol)?.initializer) {
      throw refusal(`a use of ${sourceName(operand.symbol)}, which has no definition for the device`, location);
    }
  }
}

/** The values from which a pointer was derived by offsets, phis and selects. */
export function rootsOf(address: Value): Value[] {
  const seen = new Set([address]);
  const roots: Value[] = [];
  for (const value of seen) {
    if (isOp(value, "offset", "freeze")) seen.add(value.operands[0]!);
    else if (isOp(value, "phi", "select"))
      for (const each of value.operands.slice(value.op === "phi" ? 0 : 1)) seen.add(each);
    else roots.push(value);
  }
  return roots;
}

/** Whether the pointer is known to lead into a variable that passes `test`. */
export function pointsInto(kernel: Kernel, address: Value, test: (variable: Variable) => boolean): boolean {
  return rootsOf(address).every(
    (root) => root.kind === "address" && test(kernel.placements.get(root.symbol)!.variable),
  );
}

export function isShared(kernel: Kernel, address: Value): boolean {
  return pointsInto(kernel, address, ({ space }) => space === "shared");
}

/** The pointer through which an instruction reads or writes one value. */
export function accessedAddress({ op, operands }: Instruction): Value | undefined {
  if (op === "store") return operands[1];
  return op === "load" || op === "atomicrmw" || op === "cmpxchg" ? operands[0] : undefined;
}

export function accessedType(access: Instruction): Type {
  return access.op === "store" ? access.operands[0]!.type : access.type;
}

/** Whether an instruction must run even if nothing uses its result. */
export function hasEffect(each: Instruction): boolean {
  if (each.type === voidType || each.ordering || each.flags.includes("volatile")) return true;
  return each.op === "call" && !each.callee?.startsWith("llvm.") && !calls(each, pureIntrinsics);
}

export function writesMemory({ op, callee }: Instruction): boolean {
  return op === "store" || op === "atomicrmw" || op === "cmpxchg" || callee?.startsWith("llvm.mem") === true;
}
