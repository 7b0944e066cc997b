// Gives a GPU's result to arithmetic that C++ leaves undefined and kernels rely on, before the optimiser exploits it.
import { constantLike } from "../ir/builder.js";
import { rewrite } from "../ir/edit.js";
import { type IrFunction, isConstant, zero } from "../ir/model.js";
import { bitsOf, elementOf, i32, mangled, shapedLike } from "../ir/types.js";

export function defineArithmetic(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    const { op, type, operands } = each;
    if (op === "fptosi" || op === "fptoui") {
      // The conversion saturates, and narrow results are cut from 32 bits.
      const wide = bitsOf(elementOf(type)) < 32 ? shapedLike(type, i32) : type;
      const name = `llvm.${op}.sat.${mangled(wide)}.${mangled(operands[0]!.type)}`;
      return builder.resize(builder.call(name, wide, operands[0]), elementOf(type));
    }
    if (op === "shl" || op === "lshr" || op === "ashr") {
      // A shift by the width or more moves every bit out.
      const [value, amount] = [operands[0], operands[1]];
      const bits = bitsOf(elementOf(type));
      if (amount.kind === "int" ? amount.value >= 0 && amount.value < bits : isConstant(amount)) return undefined;
      if (op === "ashr")
        return builder.binary(op, value, builder.intrinsic("umin", amount, constantLike(each, bits - 1)));
      return builder.select(builder.compare("ult", amount, bits), builder.binary(op, value, amount), zero(type));
    }
    return undefined;
  });
}
