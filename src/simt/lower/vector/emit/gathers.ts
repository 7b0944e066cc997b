// Gathers for processors with no fast instruction for them: a scalar load for each lane, in straight-line code.
//
// What costs is getting each lane's address out of a vector. So the vector is stored, and its elements are loaded again
// as scalars. Where it can be, it holds 32-bit indices from one base.
import { int, type Value } from "../../../ir/model.js";
import { elementOf, i32, type Type, vectorType } from "../../../ir/types.js";
import { baseAndIndexOf, range, type Warp } from "./warp.js";

/** Generates the address for one lane. */
export type LaneAddress = (lane: number) => Value;

/**
 * Each lane's pointer, as a scalar. A lane that is off gets the pointer of one that is on, so a load from any is safe.
 * The result serves only until the next call.
 */
export function scalarAddresses(warp: Warp, pointers: Value): LaneAddress {
  const { builder } = warp;
  const { base, index = pointers, scale } = baseAndIndexOf(pointers) ?? {};
  const element = elementOf(index.type);
  const cells = warp.scratch(`addresses as ${element.text}`, index.type);
  // Volatile, because LLVM would otherwise take each element straight from the vector again.
  const read = (lane: Value | number): Value =>
    builder.emit(
      "load",
      element,
      [
        typeof lane === "number"
          ? builder.offset(cells, lane * element.size)
          : builder.offset(cells, lane, element.size),
      ],
      {
        alignment: element.size,
        flags: ["volatile"],
      },
    );
  builder.store(index, cells);
  if (!warp.isFull) builder.store(builder.select(warp.mask, index, warp.splat(read(warp.firstLane()))), cells);
  return (lane) => (base ? builder.offset(base, read(lane), scale) : read(lane));
}

export function gather(warp: Warp, element: Type, addressOf: LaneAddress): Value {
  const { builder, lanes } = warp;
  const type = vectorType(element, Math.min(warp.variant.processor.registerBytes / element.size, lanes));
  const registers = range(lanes / type.length).map((register) =>
    range(type.length).reduce(
      (vector: Value, at) => {
        const loaded = builder.load(element, addressOf(register * type.length + at), 1);
        return builder.emit("insertelement", type, [vector, loaded, int(i32, at)]);
      },
      { kind: "undefined", type },
    ),
  );
  return warp.concatenate(registers);
}
