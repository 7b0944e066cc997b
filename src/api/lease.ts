// A user's hold on a resource, which `dispose()` ends, or failing that, the garbage collector.
import { disposed } from "../base/errors.js";
import type { Context } from "../runtime/context.js";
import type { Resource } from "../runtime/queue/resource.js";

const abandoned = new FinalizationRegistry<() => void>((release) => release());

/** Whatever can use the resource refers to its lease. `release` must not, or the lease is never collected. */
export class Lease {
  isEnded = false;

  constructor(
    readonly context: Context,
    private readonly subject: string,
    private readonly release: () => void,
  ) {
    abandoned.register(this, release, this);
  }

  /** A lease that holds the owner's count on a resource. */
  static on(resource: Resource, subject: string): Lease {
    return new Lease(resource.context, subject, () => resource.release());
  }

  check(): void {
    if (this.isEnded) throw disposed(this.subject);
    if (this.context.isClosed) this.context.checkUsable();
  }

  /** From now on only `end` ends it. */
  keepFromCollector(): void {
    abandoned.unregister(this);
  }

  end(): void {
    if (this.isEnded) return;
    this.isEnded = true;
    abandoned.unregister(this);
    this.release();
  }
}
