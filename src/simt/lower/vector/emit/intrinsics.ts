// Generates the operations of include/hipts/cpu/intrinsics.h that do not suspend: indices, votes and shuffles.

import type { Instruction } from "../../../ir/instructions.js";
import { axisOf, intrinsicOf } from "../../../ir/intrinsics.js";
import { present } from "../../../ir/invariant.js";
import { int, type Value, zero } from "../../../ir/model.js";
import { i32, i64, mangled, pointer, vectorType, voidType } from "../../../ir/types.js";
import { askWorker, launchField, loadFragments, readContext } from "../../common/abi.js";
import { callProduct, slotOf } from "../../common/matrix-products.js";
import { axisSteps } from "../analysis/divergence.js";
import { isUniform, knownValues, varying } from "../analysis/shape.js";
import { isSurely } from "./agreement.js";
import { emitGiveUp, emitWarpAccess, emitWarpEvent } from "./checks.js";
import { emitCount } from "./counts.js";
import { constantVector, range, type Warp } from "./warp.js";

export function emitIntrinsic(warp: Warp, call: Instruction): Value[] {
  const { builder } = warp;
  const [first, second, third] = call.operands as [Value, Value, Value];
  switch (intrinsicOf(call)) {
    case "threadIndex":
      return fromRank(warp, call, (rank) => threadIndex(warp, rank, axisOf(call)));
    case "blockIndex":
      return [axisOf(call) === 0 ? warp.place.column : readContext(builder, warp.place, call)!];
    case "lane":
      return fromRank(warp, call, (rank) => builder.binary("urem", rank, warp.kernel.warpSize));
    case "vectorLane":
    case "syncWarp":
      return [];
    case "count":
      emitCount(warp, call);
      return [];
    case "checkWarpAccess":
      return [emitWarpAccess(warp, call)];
    case "checkWarpEvent":
      emitWarpEvent(warp, call);
      return [];
    case "giveUpTrial":
      emitGiveUp(warp, warp.compactOf(first));
      return [];
    case "locals":
      return [warp.place.locals];
    case "inFirstLane":
      return [warp.inLane(first, () => int(i32, 0))];
    case "endBundle":
      // LLVM's scheduler would mix the bundles again, but it keeps the order of these stores and of later loads.
      for (const sum of call.operands.map((operand) => warp.vectorOf(operand)))
        builder.store(sum, warp.scratch(`bundle of ${sum.type.text}`, sum.type)).flags = ["volatile"];
      warp.compilerFence();
      return [];
    case "allLanes":
      return [
        isSurely(warp, first, true) ?? builder.binary("xor", warp.any(warp.masks.split(warp.vectorOf(first))[1]), 1),
      ];
    case "activeMask":
    case "convergedMask":
      return [builder.resize(warp.bitsOf(), i64)];
    case "ballot": {
      const votes = builder.resize(warp.bitsOf(warp.where(warp.vectorOf(second))), i64);
      return [builder.binary("and", warp.compactOf(first), isUniform(warp.shapeOf(first)) ? votes : warp.splat(votes))];
    }
    case "shuffle":
      return [shuffle(warp, second, third)];
    case "shuffleAddress":
      return shuffleAddress(warp, call, second, third);
    case "arriveAtBarrier": {
      const scalars = call.operands.map((operand) => warp.inLane(operand, () => warp.firstLane()));
      return [askWorker(builder, warp.place.block, "arriveAtBarrier", voidType, warp.place.index, ...scalars)];
    }
    case "pollBarrier":
      return [askWorker(builder, warp.place.block, "pollBarrier", i32, warp.place.index)];
    case "leaveBarriers": {
      const lanes = builder.resize(builder.intrinsic("ctpop", warp.bitsOf()), i32);
      return [askWorker(builder, warp.place.block, "leaveBarriers", voidType, warp.place.index, lanes)];
    }
    case "putFragment":
      builder.store(warp.vectorOf(second), slotOf(builder, loadFragments(builder, warp.place), call), 64);
      return [];
    case "multiplyFragments":
      callProduct(builder, loadFragments(builder, warp.place), call);
      return [];
    case "getFragment":
      return [builder.load(warp.wide(i32), slotOf(builder, loadFragments(builder, warp.place), call), 64)];
    default:
      return [readContext(builder, warp.place, call, warp.variant.block)!];
  }
}

/** The rank in the block of each lane's thread. */
export function ranks(warp: Warp): Value {
  const first = warp.builder.binary("mul", warp.place.index, warp.lanes);
  return warp.builder.binary("add", warp.splat(first), constantVector(i32, range(warp.lanes)));
}

function fromRank(warp: Warp, call: Instruction, compute: (rank: Value) => Value): Value[] {
  const { builder, lanes } = warp;
  const shape = warp.shapeOf(call);
  if (shape === varying) return [compute(ranks(warp))];
  const first = builder.binary("mul", warp.place.index, lanes);
  return range(shape.parts).map((part) => compute(warp.add(first, BigInt((part * lanes) / shape.parts))));
}

function threadIndex(warp: Warp, rank: Value, axis: number): Value {
  const { builder } = warp;
  if (warp.variant.block) {
    const { below, size } = axisSteps(warp.variant.block, axis);
    const count = builder.binary("udiv", rank, below);
    return size === undefined ? count : builder.binary("urem", count, size);
  }
  // Ranks and sizes are at most 1024, for which a 21-bit reciprocal divides exactly.
  const sizeOf = (index: number): Value =>
    builder.loadInvariant(i32, warp.place.launch, launchField.blockSize + 4 * index);
  const quotient = (count: Value, size: Value): Value => {
    const reciprocal = builder.binary("add", builder.binary("udiv", int(i32, 1 << 21), size), 1);
    return builder.binary("lshr", builder.binary("mul", count, warp.splat(reciprocal)), 21);
  };
  const count = range(axis).reduce((rest, index) => quotient(rest, sizeOf(index)), rank);
  return builder.binary("sub", count, builder.binary("mul", quotient(count, sizeOf(axis)), warp.splat(sizeOf(axis))));
}

/** A source that is off gives zero, as on both vendors' GPUs. */
function shuffle(warp: Warp, value: Value, source: Value): Value {
  const { builder, lanes } = warp;
  const bits = builder.resize(warp.bitsOf(), warp.kernel.warpSize > 32 ? i64 : i32);
  const isOn = (lane: Value): Value => {
    const all = lane.type.kind === "vector" ? warp.splat(bits) : bits;
    const place = builder.binary("and", builder.resize(lane, bits.type), warp.kernel.warpSize - 1);
    return builder.compare("ne", builder.binary("and", builder.binary("lshr", all, place), 1), 0);
  };
  const isAlwaysOn = warp.isFull && lanes === warp.kernel.warpSize;
  if (isUniform(warp.shapeOf(source))) {
    const lane = warp.scalarOf(source);
    const held = warp.inLane(value, () => builder.binary("and", lane, lanes - 1));
    return isAlwaysOn ? held : builder.select(isOn(lane), held, zero(i32));
  }
  const own = builder.emit("freeze", warp.wide(i32), [warp.vectorOf(value)]);
  const known = knownValues(warp.shapeOf(source), lanes);
  const sources = known ? warp.vectorOf(source) : builder.emit("freeze", own.type, [warp.vectorOf(source)]);
  const moved = known
    ? warp.shuffle(
        own,
        known.map((lane) => Number(lane) % lanes),
      )
    : permute(warp, own, sources);
  return isAlwaysOn ? moved : builder.select(isOn(sources), moved, zero(own.type));
}

/** Where the result is affine, the lanes of each part ask for one source, which is known and must be on. */
function shuffleAddress(warp: Warp, call: Instruction, value: Value, source: Value): Value[] {
  if (isUniform(warp.shapeOf(value))) return [warp.scalarOf(value)];
  const shape = warp.shapeOf(call);
  if (shape === varying || isUniform(shape)) return [shuffle(warp, value, source)];
  const { builder, lanes } = warp;
  const sources = present(knownValues(warp.shapeOf(source), lanes), "an affine shuffle has known sources");
  return range(shape.parts).map((part) => {
    const lane = Number(sources[(part * lanes) / shape.parts]) % lanes;
    if (warp.shapeOf(value) !== varying) return warp.basesOf(value, lanes)[lane]!;
    return builder.emit("extractelement", i32, [warp.vectorOf(value), int(i32, lane)]);
  });
}

const permuteInstructions = {
  avx512: { name: "llvm.x86.avx512.permvar.si.512", length: 16 },
  avx2: { name: "llvm.x86.avx2.permd", length: 8 },
  other: undefined,
};

/** LLVM has no portable shuffle whose sources are chosen at run time. */
function permute(warp: Warp, values: Value, sources: Value): Value {
  const { builder, lanes } = warp;
  const native = permuteInstructions[warp.variant.processor.family];
  if (!native || native.length > lanes) {
    const cells = warp.variable(values.type);
    builder.store(values, cells, 4);
    const pointers = builder.offset(cells, builder.binary("and", sources, lanes - 1), 4);
    const callee = `llvm.masked.gather.${mangled(values.type)}.${mangled(warp.wide(pointer))}`;
    return builder.call(callee, values.type, pointers, int(i32, 4), warp.allOn, zero(values.type));
  }
  const { name, length } = native;
  const choose = (tables: readonly Value[], indices: Value): Value => {
    if (tables.length === 1) return builder.call(name, vectorType(i32, length), tables[0]!, indices);
    const half = tables.length / 2;
    const isHigh = builder.compare("ne", builder.binary("and", indices, half * length), 0);
    return builder.select(isHigh, choose(tables.slice(half), indices), choose(tables.slice(0, half), indices));
  };
  const tables = warp.slices(values, length);
  return warp.concatenate(warp.slices(sources, length).map((indices) => choose(tables, indices)));
}
