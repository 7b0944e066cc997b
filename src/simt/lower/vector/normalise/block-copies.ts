// The pass `expand-block-copies`: turns memcpy, memmove and memset of a known size into loads and stores.
//
// Those vectorise as any others do, while a call would be made once for each lane. A short copy becomes straight code
// that reads everything before it writes. A long one becomes a loop only if it touches a local, and otherwise stays a
// call, as does any copy whose size is not a constant.
import { rootsOf } from "../../../analysis/memory.js";
import type { Builder } from "../../../ir/builder.js";
import { rewrite } from "../../../ir/edit.js";
import { type Call, isOp, type Load, type Store } from "../../../ir/instructions.js";
import { llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import { type IrFunction, int, type Value } from "../../../ir/model.js";
import { i32, intType, pointer } from "../../../ir/types.js";

const mostPieces = 32;

export function expandBlockCopies(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    const name = llvmIntrinsicOf(each);
    const size = each.operands[2];
    if (each.op !== "call" || !name?.startsWith("mem") || size?.kind !== "int") return undefined;
    const bytes = Number(size.value);
    if (bytes === 0) return "drop";
    const touchesLocal = each.operands.some((operand) => rootsOf(operand).some((root) => isOp(root, "alloca")));
    // clang gives `*(uint4*)&halves[i]` the alignment of a half. Only a local's layout depends on the size of the pieces.
    const unit = Math.min(touchesLocal ? (each.alignment ?? 1) : 4, bytes & -bytes || 4, 4);
    const count = bytes / unit;
    const { read, write } = pieceMover(each, unit, builder);
    if (count <= mostPieces) {
      const indices = Array.from({ length: count }, (_, index) => int(i32, index));
      for (const [index, value] of indices.map(read).entries()) write(indices[index]!, value);
      return "drop";
    }
    // Any other is left to the C library, but a local that it saw could not be interleaved.
    if (name === "memmove" || !touchesLocal) return undefined;
    builder.repeat(int(i32, 0), (index) => {
      write(index, read(index));
      const next = builder.binary("add", index, 1);
      return { next, again: builder.compare("ult", next, count) };
    });
    return "drop";
  });
}

interface PieceMover {
  read(index: Value): Value;
  write(index: Value, value: Value): void;
}

function pieceMover({ operands, alignment = 1 }: Call, unit: number, builder: Builder): PieceMover {
  const [to, from] = operands as [Value, Value];
  const type = intType(unit * 8);
  const filler = from.type === pointer ? undefined : builder.binary("mul", builder.resize(from, type), 0x01010101);
  // The first piece keeps the whole value's alignment, by which a vector type is recognised.
  const alignmentOf = (index: Value): number =>
    index.kind === "int" && index.value === 0n ? alignment : Math.min(unit, alignment);
  const piece = (access: Load | Store): Value => Object.assign(access, { isPiece: true });
  return {
    read: (index) => filler ?? piece(builder.load(type, builder.offset(from, index, unit), alignmentOf(index))),
    write: (index, value) => piece(builder.store(value, builder.offset(to, index, unit), alignmentOf(index))),
  };
}
