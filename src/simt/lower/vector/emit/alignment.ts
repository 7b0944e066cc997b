// Makes a warp's access to `float4`, `int2` and their kin fail when it is misaligned, as it does on NVIDIA's GPUs.
//
// The fields of such a value arrive here as a group of scalar accesses, of which the first has the whole value's
// alignment. A GPU moves them with one instruction, which demands it. The test is made only where it is certain and
// next to free: the address comes from one of the launch's arguments, so it lies as it would on a GPU, and all lanes
// are misaligned if one is. The checker finds the other misaligned accesses.
import { accessedType, rootsOf } from "../../../analysis/memory.js";
import { isOp } from "../../../ir/instructions.js";
import type { Value } from "../../../ir/model.js";
import { float, i64, vectorType, voidType } from "../../../ir/types.js";
import { pointsInto } from "../../common/kernel.js";
import type { AccessGroup } from "../analysis/addresses.js";
import type { AffineAddress } from "./addresses.js";
import type { Warp } from "./warp.js";

/** The sizes of a GPU's vector accesses, widest first. */
const vectorBytes = [16, 8];

/** The widest vector that the group moves whole: its size, and its offset from the group's address. */
function vectorIn({ members }: AccessGroup): { readonly bytes: number; readonly offset: bigint } | undefined {
  for (const bytes of vectorBytes) {
    const first = members.find(({ access, offset }) => {
      const { size } = accessedType(access);
      const fields = members.filter((each) => each.offset >= offset && each.offset < offset + BigInt(bytes));
      return access.alignment >= bytes && fields.length > 1 && fields.length * size === bytes;
    });
    if (first) return { bytes, offset: first.offset };
  }
  return undefined;
}

/** Whether misalignment here would be the program's fault. Warps of 64 stand for AMD's GPUs, which allow it. */
export function demandsAlignment({ kernel }: Warp, address: Value): boolean {
  return (
    kernel.warpSize === 32 &&
    rootsOf(address).every(
      (root) => isOp(root, "load") && pointsInto(kernel, root.operands[0], ({ space }) => space === "arguments"),
    )
  );
}

/** `base` is that of the address's first part. */
export function emitAlignmentTest(warp: Warp, group: AccessGroup, address: AffineAddress, base: Value): void {
  const { builder } = warp;
  const vector = vectorIn(group);
  if (!vector || !demandsAlignment(warp, group.sum.root)) return;
  const isFirstPartOn = address.parts === 1 || warp.isFull;
  if (!isFirstPartOn || address.offsets.some((offset) => offset % BigInt(vector.bytes) !== 0n)) return;
  const start = builder.offset(base, vector.offset);
  const lowBits = builder.binary("and", builder.cast("ptrtoint", start, i64), vector.bytes - 1);
  const [misaligned, aligned] = [builder.newBlock(), builder.newBlock()];
  builder.branch(builder.compare("ne", lowBits, 0), misaligned, aligned, 1);
  builder.block = misaligned;
  // The processor refuses this load, and native/workers/alignment.c recognises why.
  builder.emit("load", vectorType(float, 4), [start], { alignment: 16, flags: ["volatile"] });
  // A path that rejoined the kernel would keep LLVM from combining the code on either side, at a cost of a third.
  builder.call("llvm.trap", voidType);
  builder.emit("unreachable", voidType, []);
  builder.block = aligned;
}
