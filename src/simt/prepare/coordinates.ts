// The pass `lower-coordinates`: gives each thread its own threadIdx, blockIdx, blockDim and gridDim, and warpSize.
//
// The source declares them as constants that nothing defines, so that they have CUDA's own types. A load of one member
// becomes a call of its intrinsic. A function that does anything else with one, such as copy it or bind a reference to
// it, gets a local that holds its value.
import type { Builder } from "../ir/builder.js";
import { prepend, rewrite } from "../ir/edit.js";
import { mapOperands } from "../ir/instructions.js";
import { intrinsics } from "../ir/intrinsics.js";
import { type IrFunction, type IrModule, instructionsOf, int, refusal, type Value } from "../ir/model.js";
import { arrayType, i32 } from "../ir/types.js";

/** Makes the value of each 32-bit member of a built-in variable. */
type Members = readonly ((builder: Builder) => Value)[];

const coordinates = {
  threadIdx: intrinsics.threadIndex,
  blockIdx: intrinsics.blockIndex,
  blockDim: intrinsics.blockSize,
  gridDim: intrinsics.gridSize,
};

export function lowerCoordinates(module: IrModule, warpSize: number): void {
  const builtIn = new Map<string, Members>([["warpSize", [() => int(i32, warpSize)]]]);
  for (const [name, intrinsic] of Object.entries(coordinates)) {
    const read = (axis: number) => (builder: Builder) => builder.call(intrinsic, i32, int(i32, axis));
    builtIn.set(name, [read(0), read(1), read(2)]);
  }
  for (const name of [...builtIn.keys()]) {
    const variable = module.variables.get(name);
    if (variable && !variable.initializer) module.variables.delete(name);
    else builtIn.delete(name);
  }
  if (builtIn.size > 0) for (const fn of module.functions.values()) lowerIn(fn, builtIn);
}

function lowerIn(fn: IrFunction, builtIn: ReadonlyMap<string, Members>): void {
  rewrite(fn, (each, builder) => {
    const [address] = each.op === "load" && each.type === i32 ? each.operands : [];
    return address?.kind === "address" ? builtIn.get(address.symbol)?.[address.offset / 4]?.(builder) : undefined;
  });
  for (const each of instructionsOf(fn)) {
    mapOperands(each, (operand) => {
      const members = operand.kind === "address" && builtIn.get(operand.symbol);
      if (!members) return operand;
      if (each.op === "ret") throw refusal(`a function that returns a reference to ${operand.symbol}`, each.location);
      return prepend(fn, (builder) => {
        const local = builder.alloca(arrayType(i32, members.length));
        for (const [index, member] of members.entries())
          builder.store(member(builder), builder.offset(local, 4 * index));
        const address = builder.offset(local, operand.offset);
        return operand.type === address.type ? address : builder.cast("ptrtoint", address, operand.type);
      });
    });
  }
}
