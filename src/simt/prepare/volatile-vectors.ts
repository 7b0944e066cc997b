// Makes a volatile access of a whole vector, or a volatile copy of a small struct, one access of an integer.
//
// A GPU moves up to 16 aligned bytes at once, and kernels publish a flag together with its value in that way. Later
// passes would split a vector or a copy, but never an integer. What is larger, or less aligned, may still be split.
import { widestAccessBytes } from "../ir/atomics.js";
import { rewrite } from "../ir/edit.js";
import { isVolatile } from "../ir/instructions.js";
import { llvmIntrinsicOf } from "../ir/intrinsics.js";
import { type IrFunction, integerIn, type Value } from "../ir/model.js";
import { bitsOf, intType, pointer, type Type, voidType } from "../ir/types.js";

export function joinVolatileVectors(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    const load = (type: Type, from: Value): Value =>
      builder.emit("load", type, [from], { alignment: type.size, flags: ["volatile"] });
    const store = (value: Value, to: Value): Value =>
      builder.emit("store", voidType, [value, to], { alignment: value.type.size, flags: ["volatile"] });

    if (each.op === "load" && isVolatile(each)) {
      const word = wordForVector(each.type, each.alignment);
      return word && builder.bitcast(load(word, each.operands[0]), each.type);
    }
    if (each.op === "store" && isVolatile(each)) {
      const [value, to] = each.operands;
      const word = wordForVector(value.type, each.alignment);
      return word && store(builder.bitcast(value, word), to);
    }
    if (each.op !== "call" || llvmIntrinsicOf(each) !== "memcpy") return undefined;
    const [to, from, size, volatile] = each.operands as [Value, Value, Value, Value];
    const word =
      size.kind === "int" && integerIn(volatile) !== 0n ? wordOf(Number(size.value), each.alignment ?? 1) : undefined;
    return word && store(load(word, from), to);
  });
}

function wordForVector(type: Type, alignment: number): Type | undefined {
  return type.kind === "vector" && type.element !== pointer ? wordOf(bitsOf(type) / 8, alignment) : undefined;
}

function wordOf(bytes: number, alignment: number): Type | undefined {
  return bytes >= 1 && widestAccessBytes % bytes === 0 && alignment >= bytes ? intType(8 * bytes) : undefined;
}
