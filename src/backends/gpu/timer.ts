// A timer: an event that takes the device's time.
import type { BackendTimer } from "../contract.js";
import type { Context } from "./context.js";

export class GpuTimer implements BackendTimer {
  readonly event: number;
  readonly #context: Context;

  constructor(context: Context) {
    this.event = context.get("createEvent", 0);
    this.#context = context;
  }

  millisecondsSince(earlier: BackendTimer): number {
    const milliseconds = new Float32Array(1);
    this.#context.call("elapsedTime", milliseconds, (earlier as GpuTimer).event, this.event);
    return milliseconds[0]!;
  }

  dispose(): void {
    this.#context.release("destroyEvent", this.event);
  }
}
