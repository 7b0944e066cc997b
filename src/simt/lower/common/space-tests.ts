// The pass `lower-space-tests`: answers `__isShared`, `__isGlobal` and their kin.
//
// The CPU device has one range of addresses, so the pointer is compared with each variable that the kernel uses, and
// with each local that it was derived from. Anything else is global memory. That includes a pointer to a local which
// was read back from memory, or passed to a function that was not inlined.
import { rootsOf } from "../../analysis/memory.js";
import type { Builder } from "../../ir/builder.js";
import { rewrite } from "../../ir/edit.js";
import { isOp } from "../../ir/instructions.js";
import { calls, dynamicSharedSymbol, intrinsics } from "../../ir/intrinsics.js";
import { present } from "../../ir/invariant.js";
import { addressOf, instructionsOf, int, type Value } from "../../ir/model.js";
import { i32, i64 } from "../../ir/types.js";
import { functionsOf, type Kernel } from "./kernel.js";

/** As include/hipts/cpu/intrinsics.h numbers them. */
const spaceNumbers = { global: 0, shared: 1, constant: 2, arguments: 3, local: 4 } as const;

export function lowerSpaceTests(kernel: Kernel): void {
  for (const fn of functionsOf(kernel)) {
    if (!instructionsOf(fn).some((each) => calls(each, ["spaceOf"]))) continue;
    rewrite(fn, (each, builder) =>
      calls(each, ["spaceOf"])
        ? spaceOf(present(each.operands[0], "a test has a pointer"), kernel, builder)
        : undefined,
    );
  }
}

function spaceOf(pointer: Value, { placements }: Kernel, builder: Builder): Value {
  let answer: Value = int(i32, spaceNumbers.global);
  const consider = (start: Value, bytes: Value, space: number): void => {
    const distance = builder.binary(
      "sub",
      builder.cast("ptrtoint", pointer, i64),
      builder.cast("ptrtoint", start, i64),
    );
    answer = builder.select(builder.compare("ult", distance, bytes), int(i32, space), answer);
  };
  for (const [name, { variable }] of placements) {
    if (variable.space === "global") continue;
    const bytes =
      name === dynamicSharedSymbol
        ? builder.resize(builder.call(intrinsics.dynamicSharedBytes, i32), i64)
        : int(i64, variable.type.size);
    consider(addressOf(name), bytes, spaceNumbers[variable.space]);
  }
  for (const root of rootsOf(pointer)) {
    if (isOp(root, "alloca")) consider(root, int(i64, root.allocated.size), spaceNumbers.local);
  }
  return answer;
}
