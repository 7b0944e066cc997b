// Makes each volatile access of 16 bytes atomic, as the host would otherwise do it in two halves.
//
// LLVM then uses one vector instruction where the processor has AVX, and a 16-byte compare-and-swap where it has not.
// This comes after the checker has marked the access, as that has other rules for atomics than for volatile accesses.
import { accessedAddress, accessedType, rootsOf } from "../../analysis/memory.js";
import { widestAccessBytes } from "../../ir/atomics.js";
import { isOp, isVolatile } from "../../ir/instructions.js";
import { instructionsOf } from "../../ir/model.js";
import { intType } from "../../ir/types.js";
import { functionsOf, isShared, type Kernel } from "./kernel.js";

export function keepWideAccessesWhole(kernel: Kernel): void {
  for (const each of functionsOf(kernel).flatMap(instructionsOf)) {
    if (!isOp(each, "load", "store") || !isVolatile(each) || each.alignment < widestAccessBytes) continue;
    if (accessedType(each) !== intType(8 * widestAccessBytes)) continue;
    // No other worker sees a block's own memory.
    const address = accessedAddress(each);
    if (!isShared(kernel, address) && !rootsOf(address).every((root) => isOp(root, "alloca")))
      each.ordering ??= "monotonic";
  }
}
