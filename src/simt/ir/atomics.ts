// Builds atomic operations out of compare-and-swap.
import type { Builder } from "./builder.js";
import type { CompareAndSwap } from "./instructions.js";
import type { Value } from "./model.js";
import { i1, structType, type Type } from "./types.js";

/** The most that a GPU loads or stores in one access. */
export const widestAccessBytes = 16;

/** Returns the value that was found. */
export function compareAndSwap(builder: Builder, operands: CompareAndSwap["operands"], ordering: string): Value {
  const { type } = operands[1];
  const pair = builder.emit("cmpxchg", structType([type, i1]), operands, { ordering, alignment: type.size });
  return builder.emit("extractvalue", type, [pair], { indices: [0] });
}

/** Replaces the integer at `address` by what `update` makes of it, as one atomic step, and returns the one replaced. */
export function updateAtomically(
  builder: Builder,
  address: Value,
  type: Type,
  ordering: string,
  update: (old: Value) => Value,
): Value {
  let found: Value = Object.assign(builder.load(type, address), { ordering: "monotonic" });
  builder.repeat(found, (expected) => {
    found = compareAndSwap(builder, [address, expected, update(expected)], ordering);
    return { next: found, again: builder.compare("ne", found, expected) };
  });
  return found;
}
