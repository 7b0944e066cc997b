// The launches in flight that can call the host. A driver call that waits for kernels would deadlock with them.
import { currentCaller, deadlock } from "../queue/waiting.js";
import type { Work } from "../queue/work.js";

export class HostCallers {
  /** While this is set, no such launch may start. */
  ban: Promise<unknown> | undefined = undefined;
  private readonly works = new Set<Work>();

  get isEmpty(): boolean {
    return this.works.size === 0;
  }

  add(work: Work): void {
    this.works.add(work);
  }

  delete(work: Work): void {
    this.works.delete(work);
  }

  /** Runs `action` once there are none, and holds new ones until it settles. */
  async exclude<T>(operation: string, action: () => Promise<T>): Promise<T> {
    const caller = currentCaller();
    if (caller !== undefined && this.works.has(caller)) throw deadlock(operation, caller);
    while (this.ban !== undefined || !this.isEmpty) await (this.ban ?? [...this.works].at(-1)!.settled());
    const result = action();
    const lift = (): void => {
      this.ban = undefined;
    };
    this.ban = result.then(lift, lift);
    return result;
  }
}
