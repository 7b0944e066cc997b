// An `asm` statement with no instructions still hides values from the optimiser, and orders memory.

import type { Builder } from "../ir/builder.js";
import type { InlineAssembly } from "../ir/instructions.js";
import { type Value, zero } from "../ir/model.js";
import { type Type, voidType } from "../ir/types.js";
import { constraintsOf, outputTypesOf, resultOf } from "./operands.js";
import { reinterpret } from "./step.js";

/** Leaves statements of two forms: one returns its only operand, and the other has none and orders memory. */
export function lowerEmptyAsm(asm: InlineAssembly, builder: Builder): Value {
  const emit = (type: Type, constraints: string, ...operands: Value[]): Value =>
    builder.emit("asm", type, operands, { flags: asm.flags, assembly: { text: "", constraints } });
  const constraints = constraintsOf(asm);
  const [given, types] = [[...asm.operands], [...outputTypesOf(asm)]];
  const operands = constraints.map((each) => (/^=[^*]/.test(each) ? undefined : given.shift()));
  const outputs: Value[] = [];
  for (const [index, constraint] of constraints.entries()) {
    if (!constraint.startsWith("=")) break;
    const [address, tied] = [operands[index], operands[constraints.findIndex((each) => parseInt(each, 10) === index)]];
    const type = address ? undefined : types.shift();
    if (type) outputs.push(emit(type, "=r,0", tied ? reinterpret(builder, tied, type) : zero(type)));
    else if (tied) builder.store(tied, address!, 1);
  }
  if (outputs.length === 0 || /\*|~\{memory\}/.test(asm.assembly.constraints)) emit(voidType, "~{memory}");
  return resultOf(asm, outputs, builder);
}
