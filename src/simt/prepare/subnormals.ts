// Spells out nvcc's `-ftz=true`, and the division of its `--use_fast_math`, in a module that was built with them.
//
// A *flush* replaces a subnormal float by zero, and is written as a call of `llvm.canonicalize`. The pass puts one on
// each float that enters or leaves an operation. It leaves alone what a GPU does not flush: moves, doubles, 16-bit
// floats and inline PTX, which is why it runs before `lower-ptx`. It also leaves the inside of the device library,
// whose headers flush what they take and give.
//
// Flushes would make a kernel two or three times slower. The processor has a mode that does them for nothing, but that
// flushes everything. So the pass marks each kernel which has no subnormals to keep, and `lower-flushes` uses the mode
// for those.
import { CallGraph, isLibraryFunction } from "../analysis/call-graph.js";
import { hasOption } from "../analysis/options.js";
import type { Builder } from "../ir/builder.js";
import { rewrite } from "../ir/edit.js";
import { fastDivisor, numberIn } from "../ir/floats.js";
import { calleeOf, type Instruction, isOp, mapOperands } from "../ir/instructions.js";
import { llvmIntrinsicOf } from "../ir/intrinsics.js";
import { type IrFunction, type IrModule, instructionsOf, type Value } from "../ir/model.js";
import { double, elementOf, float } from "../ir/types.js";

/** On every function of a module that flushes. It tells LLVM that a flush is no mere copy. */
export const flushingAttribute = '"denormal-fp-math-f32"="dynamic,dynamic"';
/** On a kernel whose results would be the same if every subnormal were flushed. */
export const keepsNothingAttribute = '"hipts.keeps-no-subnormals"';

/** The parts of the device library that compute in floats, but keep subnormals under any option. */
const keepingFunction = /BrainFormat|__fmaf_ieee/;

export function applyMathOptions(module: IrModule): void {
  const defined = [...module.functions.values()].filter(({ blocks }) => blocks.length > 0);
  const affected = defined.filter(followsOptions);
  if (hasOption(module, "divides_fast")) for (const fn of affected) divideFast(fn);
  if (!hasOption(module, "flushes_subnormals")) return;

  const keeping = functionsThatKeep(module, defined);
  for (const fn of defined) {
    fn.attributes.push(flushingAttribute, ...(fn.isKernel && !keeping.has(fn) ? [keepsNothingAttribute] : []));
  }
  for (const fn of affected) insertFlushes(fn);
}

/** Of the functions whose names mention bfloat16, hipts's own are those with no source line. */
function followsOptions({ name, location }: IrFunction): boolean {
  return !isLibraryFunction(name) && (location !== undefined || !name.includes("bfloat16"));
}

function divideFast(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    if (each.op === "fdiv" && elementOf(each.type) === float) each.operands[1] = fastDivisor(builder, each.operands[1]);
    return undefined;
  });
}

/** Whether the processor's mode decides what an operation makes of a subnormal operand or result. */
export function obeysFlushMode(each: Instruction): boolean {
  return (
    isOp(each, "fadd", "fsub", "fmul", "fdiv", "fcmp", "fpext", "fptrunc") ||
    /^(fma|fmuladd|sqrt)$/.test(llvmIntrinsicOf(each) ?? "")
  );
}

function computes(each: Instruction): boolean {
  return obeysFlushMode(each) || isOp(each, "frem") || /^(floor|ceil)$/.test(llvmIntrinsicOf(each) ?? "");
}

/** For these it comes to the same to flush only the result. */
export function onlySelects(each: Instruction): boolean {
  return each.op === "fneg" || /^(fabs|minnum|maxnum)$/.test(llvmIntrinsicOf(each) ?? "");
}

function flush(builder: Builder, value: Value): Value {
  return elementOf(value.type) === float ? builder.intrinsic("canonicalize", value) : value;
}

function insertFlushes(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    if (computes(each)) mapOperands(each, (operand) => flush(builder, operand));
    else if (!onlySelects(each)) return undefined;
    return elementOf(each.type) === float ? flush(builder, builder.append({ ...each })) : undefined;
  });
}

/** The functions that may lead to a subnormal which a GPU would keep. */
function functionsThatKeep(module: IrModule, defined: readonly IrFunction[]): Set<IrFunction> {
  const isKeeper = (fn: IrFunction): boolean =>
    keepingFunction.test(fn.name) || (followsOptions(fn) && instructionsOf(fn).some(mayKeep));
  const keepers = new Set(defined.filter(isKeeper).map(({ name }) => name));
  return new CallGraph(module.functions).leadingTo((each) => keepers.has(calleeOf(each) ?? ""));
}

function mayKeep(each: Instruction): boolean {
  if (each.op === "asm") {
    const opcodes = each.assembly.text.match(/\b[a-z]\w*(\.[\w:]+)+/g) ?? [];
    const isOnlyMove = /^(ld|ldu|st|mov|selp|shfl|atom|red)\./;
    return opcodes.some(
      (opcode) =>
        /\.(f64|bf16)/.test(opcode) || (/\.f32/.test(opcode) && !/\.ftz/.test(opcode) && !isOnlyMove.test(opcode)),
    );
  }
  if (each.op === "call" && isLibraryFunction(each.callee ?? "")) return each.type === double;
  const hasDoubles = each.operands.some(({ type }) => elementOf(type) === double);
  return hasDoubles && (computes(each) || onlySelects(each)) && each.op !== "fptrunc" && !staysNormal(each);
}

/**
 * Whether an expression in doubles is like `x * 0.5` for a float `x`, and so can never be subnormal. Each of its leaves
 * lies within a factor of 2^150 of 1, and each sum can cancel 53 bits, so five leaves stay above 2^-1022.
 */
function staysNormal(expression: Instruction): boolean {
  let leaves = 0;
  const isFine = (value: Value): boolean => {
    if (isOp(value, "fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp") || llvmIntrinsicOf(value) === "fmuladd") {
      return value.kind === "instruction" && value.operands.every(isFine);
    }
    const size = Math.abs(numberIn(value) ?? NaN);
    const isModerate = size === 0 || (size > 2 ** -150 && size < 2 ** 150);
    return ++leaves <= 5 && (isModerate || isOp(value, "fpext", "sitofp", "uitofp"));
  };
  return isFine(expression);
}
