// Turns the flushes of prepare/subnormals.ts into code for the host, and removes those that would change nothing.
//
// A value is *clean* if it cannot be subnormal. In a kernel that keeps no subnormals, the worker sets the processor to
// flush, so each arithmetic result is clean, and no arithmetic operand needs a flush of its own. The flushes that
// remain there are those around negation, magnitudes and the like, which the processor does on the bits.
import { closure, rewrite, usersOf } from "../../ir/edit.js";
import { flushed, leastNormalFloat, numberIn } from "../../ir/floats.js";
import { type Instruction, isOp } from "../../ir/instructions.js";
import { llvmIntrinsicOf } from "../../ir/intrinsics.js";
import { type IrFunction, instructionsOf, type Value } from "../../ir/model.js";
import { elementOf, float } from "../../ir/types.js";
import { flushingAttribute, keepsNothingAttribute, obeysFlushMode, onlySelects } from "../../prepare/subnormals.js";
import { functionsOf, isSurelyGlobal, type Kernel } from "./kernel.js";

export function lowerFlushes(kernel: Kernel): void {
  const { attributes } = kernel.entry;
  if (!attributes.includes(flushingAttribute)) return;
  // Only now can it be seen where an atomic's pointer leads.
  const keeps = (each: Instruction): boolean =>
    each.op === "atomicrmw" &&
    each.type.kind === "float" &&
    !(each.type === float && isSurelyGlobal(kernel, each.operands[0]));
  kernel.usesFlushMode =
    attributes.includes(keepsNothingAttribute) && !functionsOf(kernel).flatMap(instructionsOf).some(keeps);
  for (const fn of functionsOf(kernel)) {
    if (kernel.usesFlushMode) removeBeforeArithmetic(fn);
    removeOnCleanValues(fn, kernel.usesFlushMode);
    if (kernel.usesFlushMode) removeBeforeArithmetic(fn);
    rewrite(fn, (each, builder) => {
      const operand = flushedBy(each);
      return operand && flushed(builder, operand);
    });
    fn.attributes = fn.attributes.filter((each) => each !== flushingAttribute && each !== keepsNothingAttribute);
  }
}

/** What a flush was given. Undefined for any other value. */
export function flushedBy(value: Value): Value | undefined {
  const isFlush = isOp(value, "call") && llvmIntrinsicOf(value) === "canonicalize" && elementOf(value.type) === float;
  return isFlush ? value.operands[0] : undefined;
}

function removeBeforeArithmetic(fn: IrFunction): void {
  const users = usersOf(fn);
  rewrite(fn, (each) =>
    flushedBy(each) && (users.get(each) ?? []).every(obeysFlushMode) ? flushedBy(each) : undefined,
  );
}

function removeOnCleanValues(fn: IrFunction, usesFlushMode: boolean): void {
  const users = usersOf(fn);
  const passesOn = (each: Instruction): boolean => isOp(each, "phi", "select", "freeze") || onlySelects(each);
  const mayMakeSubnormal = (value: Value): boolean => {
    if (elementOf(value.type) !== float) return false;
    if (value.kind !== "instruction") {
      const size = Math.abs(numberIn(value) ?? Number.MIN_VALUE);
      return size > 0 && size < leastNormalFloat;
    }
    const isClean = flushedBy(value) || isOp(value, "sitofp", "uitofp") || (usesFlushMode && obeysFlushMode(value));
    return !isClean && !passesOn(value);
  };
  const unclean = closure(
    [...users.keys()].filter(mayMakeSubnormal),
    (value) => users.get(value)?.filter(passesOn) ?? [],
  );
  rewrite(fn, (each) => {
    const operand = flushedBy(each);
    return operand && !unclean.has(operand) ? operand : undefined;
  });
}
