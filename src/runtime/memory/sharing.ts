// Lets another program of the same user map an allocation.
//
// Device memory is private to its program. The first time that an allocation is exported, the segment that holds it
// moves into an anonymous file, which the server keeps until the segment is given back. Small allocations share pages,
// which is why the whole segment moves. An importer maps only the pages that its allocation touches.
import { unsupported } from "../../base/errors.js";
import { roundUp } from "../../base/numbers.js";
import type { Context } from "../context.js";
import type { Allocation } from "./allocations.js";
import type { Segment } from "./pool.js";
import { type FilePlace, mapAnywhere, moveInto, PhysicalMemory, pageBytesOf, programOf } from "./virtual-memory.js";

/** Where another process finds an allocation. */
export interface SharedRange {
  readonly file: FilePlace;
  readonly offset: number;
  readonly bytes: number;
}

const files = new WeakMap<Segment, PhysicalMemory>();

/** The allocation is one of the context's pool. It keeps its address and contents, and work may be using it. */
export function exportAllocation(context: Context, { address, bytes }: Allocation): SharedRange {
  if (context.backend.checker !== undefined) {
    throw unsupported("The checker hides allocations, so they cannot be shared; memory from hipMemCreate can");
  }
  const program = programOf(context);
  const pageBytes = pageBytesOf(program);
  const segment = context.pool.segmentAt(address);
  const start = segment.address - (segment.address % pageBytes);
  let memory = files.get(segment);
  if (memory === undefined) {
    const end = roundUp(segment.address + segment.slotBytes * segment.slots.length, pageBytes);
    const moved = moveInto(program, start, end - start);
    segment.onRelease = (): void => moved.dispose();
    files.set(segment, moved);
    memory = moved;
  }
  return { file: memory.place, offset: address - start, bytes };
}

/** The result stays valid when the exporter frees the allocation or ends. Releasing it unmaps it, at once. */
export function importAllocation(context: Context, { file, offset, bytes }: SharedRange): Allocation {
  const memory = PhysicalMemory.open(file);
  try {
    return mapAnywhere(context, memory, offset, bytes);
  } finally {
    memory.dispose();
  }
}
