// Generates atomic updates: one for the warp where its lanes can be combined, and otherwise one for each lane.

import { updateAtomically } from "../../../ir/atomics.js";
import { asBits, compareSize } from "../../../ir/floats.js";
import { type AtomicUpdate, type CompareAndSwap, withOperands } from "../../../ir/instructions.js";
import { type Constant, int, real, type Value } from "../../../ir/model.js";
import { bitsOf, double, float, i1, i32, intType, mangled, structType, voidType } from "../../../ir/types.js";
import { addsFloat, FloatAdder, leastOrdinaryAmount } from "../../common/float-atomics.js";
import { isShared } from "../../common/kernel.js";
import { plainUpdate } from "../../common/plain-atomics.js";
import { isUniform } from "../analysis/shape.js";
import { range, type Warp } from "./warp.js";

/** For each operation, the reduction of its operands, and the operand that changes nothing. */
function reductionFor({ operation, type }: AtomicUpdate): { name: string; neutral: Constant } | undefined {
  const signBit = 1n << BigInt(bitsOf(type) - 1);
  const reductions: Record<string, [string, bigint]> = {
    add: ["add", 0n],
    sub: ["add", 0n],
    and: ["and", -1n],
    or: ["or", 0n],
    xor: ["xor", 0n],
    max: ["smax", signBit],
    min: ["smin", signBit - 1n],
    umax: ["umax", 0n],
    umin: ["umin", -1n],
  };
  const found = reductions[operation];
  return found && { name: found[0], neutral: int(type, found[1]) };
}

export function emitAtomic(warp: Warp, atomic: AtomicUpdate | CompareAndSwap, isUsed: boolean): Value | undefined {
  const { builder } = warp;
  const address = atomic.operands[0];
  const isPrivate = isShared(warp.kernel, address);
  const adder = isPrivate ? undefined : new FloatAdder(builder, warp.place, warp.kernel, address);
  const update = (operands: Value[]): Value => {
    if (adder && addsFloat(atomic)) return adder.add(atomic, ...(operands as [Value, Value]));
    const type = atomic.op === "cmpxchg" ? structType([atomic.type, i1]) : atomic.type;
    const scalar = { ...withOperands(atomic, operands), type };
    const result = (isPrivate && plainUpdate(scalar, operands, builder)) || builder.append(scalar);
    return atomic.op === "cmpxchg" ? builder.emit("extractvalue", atomic.type, [result], { indices: [0] }) : result;
  };
  if (isUniform(warp.shapeOf(atomic)))
    return update(atomic.operands.map((operand) => warp.inLane(operand, () => warp.firstLane())));

  const laneByLane = (): Value | undefined => {
    warp.noteSlow("scalar atomic", atomic);
    const operands = atomic.operands.map((operand) => warp.compactOf(operand));
    return warp.forEachLane(operands, isUsed ? atomic.type : voidType, update);
  };
  if (atomic.op === "cmpxchg" || !isUniform(warp.shapeOf(address))) return laneByLane();
  if (!isUsed && atomic.operation === "fadd" && (atomic.type === float || atomic.type === double)) {
    addInOrder(warp, atomic, adder, laneByLane);
    return undefined;
  }
  const reduction = reductionFor(atomic);
  if (!reduction || (isUsed && reduction.name !== "add")) return laneByLane();
  const amounts = builder.select(warp.mask, warp.vectorOf(atomic.operands[1]), warp.splat(reduction.neutral));
  const callee = `llvm.vector.reduce.${reduction.name}.${mangled(amounts.type)}`;
  const old = update([warp.scalarOf(address), builder.call(callee, atomic.type, amounts)]);
  if (!isUsed) return undefined;
  return builder.binary(
    atomic.operation as "add" | "sub",
    warp.splat(old),
    builder.binary("sub", runningSums(warp, amounts), amounts),
  );
}

/** With this many lanes on, or fewer, an addition for each is quicker than one sum over the whole warp. */
const fewLanes = 4;

/**
 * Adds the lanes' floats or doubles to one address, with one update of memory. They are still added one at a time, as
 * summing them first would round in a way that no order of atomics does. `adder` is undefined in shared memory.
 */
function addInOrder(warp: Warp, atomic: AtomicUpdate, adder: FloatAdder | undefined, laneByLane: () => unknown): void {
  const { builder } = warp;
  const { type, operands } = atomic;
  const address = warp.scalarOf(operands[0]);
  const amounts = builder.select(warp.mask, warp.vectorOf(operands[1]), warp.splat(real(type, -0)));
  const sumFrom = (old: Value): Value =>
    builder.call(`llvm.vector.reduce.fadd.${mangled(amounts.type)}`, type, old, amounts);
  const together = (): void => {
    if (!adder) builder.store(sumFrom(builder.load(type, address)), address);
    else {
      updateAtomically(builder, address, intType(bitsOf(type)), atomic.ordering, (bits) => {
        const old = builder.bitcast(bits, type);
        return asBits(builder, sumFrom(type === float ? adder.asMemoryTakes(address, old) : old));
      });
    }
  };
  let goesAlone: Value = builder.compare(
    "ule",
    builder.resize(builder.intrinsic("ctpop", warp.bitsOf()), i32),
    fewLanes,
  );
  if (adder && type === float) {
    const isTiny = builder.binary(
      "and",
      compareSize(builder, "olt", amounts, leastOrdinaryAmount),
      compareSize(builder, "ogt", amounts, 0),
    );
    goesAlone = builder.binary("or", goesAlone, warp.any(isTiny));
  }
  const withNoValue = (body: () => unknown) => (): Value[] => {
    body();
    return [];
  };
  builder.choose(goesAlone, withNoValue(laneByLane), withNoValue(together));
}

function runningSums(warp: Warp, amounts: Value): Value {
  let sums = amounts;
  for (let distance = 1; distance < warp.lanes; distance *= 2) {
    const sources = range(warp.lanes).map((lane) => (lane < distance ? warp.lanes : lane - distance));
    sums = warp.builder.binary("add", sums, warp.shuffle(sums, sources, { kind: "zero", type: sums.type }));
  }
  return sums;
}
