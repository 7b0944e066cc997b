// Something that commands use: what keeps it alive, which work is using it, and which failures have poisoned it.
import type { Context } from "../context.js";
import type { Poison } from "./failures.js";
import type { Use } from "./ordering.js";
import type { Range, Rows } from "./ranges.js";
import type { Work } from "./work.js";

/**
 * - "read" and "overwrite" are what they say; "modify" may do both, as through a kernel's non-const pointer.
 * - "initialize" is the overwrite that makes new memory usable. Even streams that do not order themselves wait for it.
 * - "share" is a kernel's use of its module's globals, which orders it against copies but not against other kernels.
 * - "turn" uses no data. It puts commands in the order in which they were queued, on whichever queues they are.
 */
export type AccessMode = "read" | "modify" | "overwrite" | "initialize" | "share" | "turn";

/** A command's use of the addresses from `start` up to `end`. */
export interface Access extends Range {
  readonly resource: Resource;
  readonly mode: AccessMode;
  /** For a box with gaps, the only addresses that it uses. Failures go by these, and ordering by the whole range. */
  readonly rows: Rows | undefined;
}

export const noAccesses: readonly Access[] = [];

/** Counted by its owner and by graphs. Queued work holds no count, so `destroy` must leave that work unharmed. */
export class Resource {
  uses: Use<Work>[] = [];
  /** In order of address, with no overlaps. Undefined rather than empty. */
  poison: readonly Poison[] | undefined = undefined;
  /** The program knows its address, so work may be using it without saying so. */
  isExposed = false;
  private references = 1;

  constructor(
    readonly context: Context,
    private readonly destroy: () => void,
  ) {}

  access(mode: AccessMode, start = 0, end = Number.MAX_SAFE_INTEGER, rows?: Rows): Access {
    return { resource: this, mode, start, end, rows };
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references !== 0 || this.context.isClosed) return;
    if (this.isExposed) {
      for (const user of this.context.unfinishedWork()) this.uses.push({ user, access: this.access("modify") });
    }
    this.destroy();
  }
}
