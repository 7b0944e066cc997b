// Generates the checker's calls in a trial that runs as vector code: see src/simt/check/vector-trial.ts.
import { likelyFalse } from "../../../ir/builder.js";
import type { Instruction } from "../../../ir/instructions.js";
import { integerIn, type Value, zero } from "../../../ir/model.js";
import { i64, pointer, voidType } from "../../../ir/types.js";
import { askWorker, blockField, blockServiceField } from "../../common/abi.js";
import { isUniform } from "../analysis/shape.js";
import type { Warp } from "./warp.js";

/** A trap fails the trial like any finding. */
export function emitGiveUp(warp: Warp, condition: Value): void {
  const { builder } = warp;
  const [trap, goesOn] = [builder.newBlock(), builder.newBlock()];
  const holds = condition.type.kind === "vector" ? warp.any(warp.where(condition)) : condition;
  builder.branch(holds, trap, goesOn, likelyFalse);
  builder.block = trap;
  builder.jump(warp.place.trapped);
  builder.block = goesOn;
}

export function emitWarpEvent(warp: Warp, { operands: [event, word] }: Instruction): void {
  const { builder, place } = warp;
  const first = warp.inLane(word!, () => warp.firstLane());
  // LLVM may have merged the marks of two places into one.
  if (!isUniform(warp.shapeOf(word!))) emitGiveUp(warp, builder.compare("ne", warp.vectorOf(word!), warp.splat(first)));
  askWorker(builder, place.block, "checkWarpEvent", voidType, place.index, lanesOn(warp), event!, first);
}

export function emitWarpAccess(warp: Warp, call: Instruction): Value {
  const { builder, place } = warp;
  const [index, tag, size, address, base] = call.operands as [Value, Value, Value, Value, Value];
  const inMemory = (value: Value, name: string): Value => {
    const cells = warp.scratch(name, warp.wide(pointer));
    builder.store(warp.vectorOf(value), cells, 8);
    return cells;
  };
  const bases = isUniform(warp.shapeOf(base))
    ? [warp.scalarOf(base), zero(pointer)]
    : [zero(pointer), inMemory(base, "bases")];
  const services = builder.loadInvariant(pointer, place.block, blockField.services);
  const offset = blockServiceField.checkWarpAccess + 8 * (1 + Number(integerIn(index)));
  const operands = [place.block, place.index, lanesOn(warp), tag, inMemory(address, "addresses"), ...bases, size];
  return builder.emit("call", i64, [builder.loadInvariant(pointer, services, offset), ...operands], {
    callee: undefined,
  });
}

function lanesOn(warp: Warp): Value {
  return warp.builder.resize(warp.bitsOf(), i64);
}
