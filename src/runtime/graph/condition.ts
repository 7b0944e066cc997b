// The word that a conditional node reads, and that kernels set. Only a program's CPU device has these.
import { HipError } from "../../base/errors.js";
import type { Context } from "../context.js";
import type { Task } from "../memory/copies.js";
import { Resource } from "../queue/resource.js";

const bytes = 4;

export class Condition {
  readonly address: number;
  /** Its maker holds it at first. */
  readonly resource: Resource;
  /** What each launch of the graph does first. Without it, the word keeps its value from one launch to the next. */
  readonly reset: Task | undefined;

  constructor(
    private readonly context: Context,
    initialValue: number | undefined,
  ) {
    // Apart from the pool, since this memory is not the user's to count.
    const address = context.backend.allocate("host", bytes);
    if (address === 0) throw new HipError("hipErrorOutOfMemory", "memory", "There is no memory for a condition");
    const free = context.own(() => context.backend.free("host", address, bytes));
    this.address = address;
    this.resource = new Resource(context, () => context.cleanUpLater(free));
    const fill = { kind: "fill", to: address, patternBytes: bytes, count: 1, rows: 1, pitch: bytes } as const;
    this.reset =
      initialValue === undefined
        ? undefined
        : { command: { ...fill, pattern: initialValue }, accesses: [this.resource.access("share")] };
  }

  /** The work that sets it must have ended. */
  read(): number {
    return Buffer.from(this.context.backend.program!.read(this.address, bytes)).readUInt32LE();
  }
}
