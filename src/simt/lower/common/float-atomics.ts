// Atomic additions of floats outside known shared memory, for both paths.
//
// A GPU flushes subnormal operands and results of such an addition in global memory, and keeps them in shared memory.
// Neither can matter unless the amount is tiny, so only then does the code ask where the pointer leads.
import { updateAtomically } from "../../ir/atomics.js";
import type { Builder } from "../../ir/builder.js";
import { asBits, compareSize, flushed, negated } from "../../ir/floats.js";
import { type AtomicUpdate, type Instruction, withOperands } from "../../ir/instructions.js";
import { present } from "../../ir/invariant.js";
import type { Value } from "../../ir/model.js";
import { float, i32, i64 } from "../../ir/types.js";
import { type BlockContext, launchField } from "./abi.js";
import { isSurelyGlobal, type Kernel } from "./kernel.js";

/** A subnormal is lost when it is added to a number of this size, and what cancels one leaves zero or a normal number. */
export const leastOrdinaryAmount = 2 ** -100;

export function addsFloat(each: Instruction): each is AtomicUpdate {
  return each.op === "atomicrmw" && each.type === float && (each.operation === "fadd" || each.operation === "fsub");
}

export class FloatAdder {
  private readonly isGlobal: boolean;

  /** `source` is the pointer as the kernel has it, from which the compiler may be able to tell where it leads. */
  constructor(
    private readonly builder: Builder,
    private readonly context: BlockContext,
    private readonly kernel: Kernel,
    source: Value,
  ) {
    this.isGlobal = isSurelyGlobal(kernel, source);
  }

  /** Does the work of `atomic` on one thread's operands, and returns the value that it found. */
  add(atomic: AtomicUpdate, address: Value, value: Value): Value {
    const { builder } = this;
    const addTiny = (): Value[] => {
      const amount = this.asMemoryTakes(address, atomic.operation === "fsub" ? negated(builder, value) : value);
      const found = updateAtomically(builder, address, i32, atomic.ordering, (bits) => {
        const old = this.asMemoryTakes(address, builder.bitcast(bits, float));
        return asBits(builder, this.asMemoryTakes(address, builder.binary("fadd", old, amount)));
      });
      return [builder.bitcast(found, float)];
    };
    const isOrdinary = compareSize(builder, "uge", value, leastOrdinaryAmount);
    const [old] = builder.choose(
      isOrdinary,
      () => [builder.append(withOperands(atomic, [address, value]))],
      addTiny,
      0,
    );
    return present(old, "each side gives the old value");
  }

  /** A float, flushed unless the address is in the block's shared memory. */
  asMemoryTakes(address: Value, value: Value): Value {
    const { builder, context } = this;
    if (this.isGlobal) return flushed(builder, value);
    const dynamicBytes = builder.resize(
      builder.loadInvariant(i32, context.launch, launchField.dynamicSharedBytes),
      i64,
    );
    const distance = builder.binary(
      "sub",
      builder.cast("ptrtoint", address, i64),
      builder.cast("ptrtoint", context.shared, i64),
    );
    const isInShared = builder.compare(
      "ult",
      distance,
      builder.binary("add", dynamicBytes, this.kernel.dynamicSharedOffset),
    );
    return builder.select(isInShared, value, flushed(builder, value));
  }
}
