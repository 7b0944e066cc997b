// How LLVM passes values to an `asm` statement, and takes its results.

import type { Builder } from "../ir/builder.js";
import type { InlineAssembly, Instruction } from "../ir/instructions.js";
import type { Value } from "../ir/model.js";
import { type Type, voidType } from "../ir/types.js";

/** Outputs first, each beginning with "=". One with "*" is in memory, and an input may be an output's number. */
export function constraintsOf({ assembly }: InlineAssembly): string[] {
  return assembly.constraints.split(",").filter((each) => each !== "" && !each.startsWith("~"));
}

/** Of the outputs that are not in memory. */
export function outputTypesOf({ type }: Instruction): readonly Type[] {
  return type.kind === "struct" ? type.fields : type === voidType ? [] : [type];
}

export function resultOf({ type }: Instruction, outputs: readonly Value[], builder: Builder): Value {
  if (type.kind !== "struct") return outputs[0] ?? { kind: "undefined", type };
  return outputs.reduce<Value>(
    (result, value, index) => builder.emit("insertvalue", type, [result, value], { indices: [index] }),
    { kind: "undefined", type },
  );
}
