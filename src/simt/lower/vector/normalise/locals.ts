// The pass `place-locals`: gives each lane its own copy of the locals that stayed in memory, and removes every
// `alloca`.
//
// A warp's locals are one area of its block's frame. Offsets in it are counted in bytes for each lane, so a local at
// offset `n` begins `n * lanes` bytes in. A local has one of two layouts:
//
// - *Interleaved*, as on a GPU: element `i` of all lanes lies together, so lanes that use the same index make one
//   vector access. This needs every access to be visible, so no pointer into the local may escape or mix with another
//   kind.
// - *Separate*: each lane has an ordinary array, and accesses are gathers and scatters.
//
// A local whose size is not a constant sends the kernel lane by lane.
import { roundUp } from "../../../../base/numbers.js";
import { accessedAddress, accessedType } from "../../../analysis/memory.js";
import type { Builder } from "../../../ir/builder.js";
import { closure, rewrite, usersOf } from "../../../ir/edit.js";
import {
  type Alloca,
  type Instruction,
  type InstructionOf,
  isOp,
  type Load,
  type Store,
} from "../../../ir/instructions.js";
import { intrinsics } from "../../../ir/intrinsics.js";
import { describeLocation, type IrFunction, instructionsOf, int, type Value } from "../../../ir/model.js";
import { bitsOf, i32, intType, pointer } from "../../../ir/types.js";
import { functionsOf, type Kernel } from "../../common/kernel.js";
import { NotInLockStep } from "../variant.js";
import { recut } from "./scalarise.js";

/** Keeps a pointer that steps below the first local from wrapping round. Accesses take only the low 32 bits. */
const interleavedOrigin = 2 ** 32;
/** A warp's locals begin on a multiple of this, and no more is known of their address. */
const localsAlignment = 64;

export function placeLocals(kernel: Kernel, lanes: number): void {
  for (const fn of functionsOf(kernel)) kernel.localBytes = placeLocalsOf(fn, lanes, kernel.localBytes);
}

/** Starts at `firstByte` of each lane's locals, and returns where it ended. */
function placeLocalsOf(fn: IrFunction, lanes: number, firstByte: number): number {
  const users = usersOf(fn);
  const locals = instructionsOf(fn).filter((each) => each.op === "alloca");
  const starts = new Map<Value, number>();
  /** For each pointer into interleaved locals, how many bytes of one lane lie together. */
  const units = new Map<Value, number>();
  let bytes = firstByte;
  for (const local of locals) {
    if (local.operands.length > 0) {
      throw new NotInLockStep(`the size of the local at ${describeLocation(local.location)} is not a constant`);
    }
    starts.set(local, roundUp(bytes, Math.max(local.alignment, 8)));
    bytes = starts.get(local)! + strideOf(local);
    if (units.has(local)) continue;
    const web = closure<Value>([local], (value) => relatedPointers(value, users));
    const unit = interleavingUnit(web, users);
    if (unit) for (const member of web) units.set(member, unit);
    else if (local.alignment > localsAlignment) {
      const place = describeLocation(local.location);
      throw new NotInLockStep(`the local at ${place} is aligned to more than ${localsAlignment} bytes`);
    }
  }

  rewrite(fn, (each, builder) => {
    if (each.op === "alloca") {
      // An interleaved local's pointers hold its offset in one lane's bytes, as if nothing were interleaved.
      if (units.has(each)) return int(pointer, interleavedOrigin + starts.get(each)!);
      const first = builder.offset(builder.call(intrinsics.locals, pointer), starts.get(each)! * lanes);
      return builder.offset(first, builder.call(intrinsics.vectorLane, i32), strideOf(each));
    }
    if (!isOp(each, "load", "store")) return undefined;
    const unit = units.get(accessedAddress(each));
    return unit ? interleavedAccess(each, unit, lanes, builder) : undefined;
  });
  return roundUp(bytes, 16);
}

function strideOf({ allocated, alignment }: Alloca): number {
  return roundUp(allocated.size, Math.max(alignment, 8));
}

function derivesPointer(value: Value): value is InstructionOf<"offset" | "phi" | "select" | "freeze"> {
  return isOp(value, "offset", "phi", "select", "freeze") && value.type === pointer;
}

function relatedPointers(value: Value, users: ReadonlyMap<Value, Instruction[]>): Value[] {
  const pointers = (each: Instruction): Value[] => each.operands.filter(({ type }) => type === pointer);
  const using = users.get(value) ?? [];
  return [
    ...(derivesPointer(value) ? pointers(value) : []),
    ...using.filter(derivesPointer),
    ...using.filter(({ op }) => op === "icmp").flatMap(pointers),
  ].filter(({ kind }) => kind !== "undefined");
}

/** The commonest size of access, or undefined if a pointer escapes or comes from elsewhere. */
function interleavingUnit(web: ReadonlySet<Value>, users: ReadonlyMap<Value, Instruction[]>): number | undefined {
  const counts = new Map<number, number>();
  let largest = 8;
  for (const member of web) {
    if (!derivesPointer(member) && !isOp(member, "alloca")) return undefined;
    for (const user of users.get(member) ?? []) {
      if (derivesPointer(user) || isOp(user, "icmp")) continue;
      if (!isOp(user, "load", "store") || (user.op === "store" && user.operands[0] === member)) return undefined;
      const size = bitsOf(accessedType(user)) / 8;
      if (!Number.isInteger(size)) return undefined;
      if (user.alignment < size) largest = Math.min(largest, user.alignment);
      if (size !== (size & -size)) largest = Math.min(largest, size & -size);
      counts.set(size, (counts.get(size) ?? 0) + 1);
    }
  }
  const [commonest] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [4];
  return Math.min(commonest & -commonest, largest);
}

function offsetInLane(address: Value, builder: Builder): Value {
  if (!isOp(address, "offset")) return builder.cast("ptrtoint", address, i32);
  const step = builder.binary("mul", builder.resize(address.operands[1], i32, "sext"), address.scale);
  return builder.binary("add", offsetInLane(address.operands[0], builder), step);
}

function interleavedAccess(access: Load | Store, unit: number, lanes: number, builder: Builder): Value | "drop" {
  const type = accessedType(access);
  const size = bitsOf(type) / 8;
  const offset = offsetInLane(access.operands.at(-1)!, builder);
  let index = builder.binary("mul", builder.call(intrinsics.vectorLane, i32), unit);
  if (size < unit) index = builder.binary("add", index, builder.binary("and", offset, unit - 1));
  const row = size < unit ? builder.binary("and", offset, -unit) : offset;
  index = builder.binary("add", index, builder.binary("mul", row, lanes));
  const first = builder.offset(builder.call(intrinsics.locals, pointer), index);

  const pieceType = size > unit ? intType(unit * 8) : type;
  const pieces = Array.from({ length: Math.ceil(size / unit) }, (_, piece) => ({
    type: pieceType,
    address: builder.offset(first, piece * unit * lanes),
  }));
  if (access.op === "load") {
    const loaded = pieces.map(({ address }) => builder.load(pieceType, address));
    return size > unit ? recut(builder, loaded, [{ type }])[0]! : loaded[0]!;
  }
  const values = size > unit ? recut(builder, [access.operands[0]], pieces) : [access.operands[0]];
  for (const [piece, { address }] of pieces.entries()) builder.store(values[piece]!, address);
  return "drop";
}
