// Decides, in the host's module, whether multiply-adds are rounded once or twice.
//
// `lower-arithmetic` has chosen which products and sums to join, and written each as `llvm.fmuladd`. That intrinsic
// still lets LLVM round either way, and it does: with two constant factors it rounds the product even on a processor
// that fuses. Factors that depend only on the lane are constants in vector code and not in scalar code, so the two
// paths would differ. One of these two passes therefore replaces every such call.
//
// They do not join or part anything else, and leave an explicit `fma` as it is.

import type { Builder } from "../../ir/builder.js";
import { rewrite } from "../../ir/edit.js";
import { llvmIntrinsicOf } from "../../ir/intrinsics.js";
import { invariant } from "../../ir/invariant.js";
import type { IrModule, Value } from "../../ir/model.js";

/** For a processor with a fused multiply-add. */
export function fuseMultiplyAdds(module: IrModule): void {
  replaceMultiplyAdds(module, (builder, a, b, c) => builder.intrinsic("fma", a, b, c));
}

/** For a processor with none, where `fma` would be a slow call of the C library. */
export function partMultiplyAdds(module: IrModule): void {
  replaceMultiplyAdds(module, (builder, a, b, c) => builder.binary("fadd", builder.binary("fmul", a, b), c));
}

function replaceMultiplyAdds(module: IrModule, write: (builder: Builder, a: Value, b: Value, c: Value) => Value): void {
  for (const fn of module.functions.values()) {
    rewrite(fn, (each, builder) => {
      if (llvmIntrinsicOf(each) !== "fmuladd") return undefined;
      const [a, b, c] = each.operands;
      invariant(a && b && c, "a multiply-add has three operands");
      return write(builder, a, b, c);
    });
  }
}
