// The event loop's end of the bridge: takes calls from the program's threads, and answers them.
import { performance } from "node:perf_hooks";
import { messageOf } from "../../base/errors.js";
import { ffi } from "../../base/ffi.js";
import { toolFailure } from "../../compiler/run-tool.js";
import { int, pointer, struct, type ValueOf } from "./c-types.js";

/** The start of `Call` in native/program/bridge.h. */
const callHeader = struct({
  arguments: pointer,
  function: int,
  thread: int,
  callers: pointer,
  callerCount: int,
  isDetached: int,
});

export type Call = ValueOf<typeof callHeader>;

export interface Answer {
  readonly status: number;
  /** The thread's current device, which it keeps for `hipGetDevice`. */
  readonly device: number;
  /** See native/program/bridge_repeats.c. 0 is none. */
  readonly permit: number;
}

export interface CallServer {
  /** Never throws or rejects. */
  serve(call: Call): Answer | Promise<Answer>;
  /** Whether some thread is waiting for work, whose end only the event loop can see. */
  readonly isWaiting: boolean;
}

/** How long `take` waits for a call. While it waits, the event loop stands still. */
const patience = { none: 0, spin: 1, nap: 2 } as const;
/** However fast calls come, timers and completions get a turn this often. */
const sliceMilliseconds = 0.25;

export class Channel {
  readonly withdrawPermits: () => void;
  readonly startCallbackThread: () => boolean;
  readonly #take: (patience: number) => number;
  readonly #defer: (call: number) => void;
  readonly #answer: (call: number, status: number, device: number, permit: number) => void;
  readonly #server: CallServer;
  #isScheduled = false;

  constructor(libraryPath: string, server: CallServer) {
    this.#server = server;
    try {
      process.dlopen({ exports: { name: "hipts", onCall: () => this.#pump() } }, libraryPath);
    } catch (cause) {
      throw toolFailure(`Cannot load the library of HIP's C API: ${messageOf(cause)}`, "", cause);
    }
    const library = ffi().load(libraryPath);
    this.#take = library.func("uintptr_t hipts_bridge_take(int)");
    this.#defer = library.func("void hipts_bridge_defer(uintptr_t)");
    this.#answer = library.func("void hipts_bridge_answer(uintptr_t, int, int, uintptr_t)");
    this.withdrawPermits = library.func("void hipts_bridge_withdraw_permits()");
    this.startCallbackThread = library.func("bool hipts_bridge_start_callback_thread()");
  }

  /** Serves the launches that have returned without waiting. A thread that goes on calling cannot hold this up. */
  catchUp(): void {
    for (let call = this.#take(patience.none); call !== 0; call = this.#take(patience.none)) {
      const { isDetached } = callHeader.read(call);
      this.#serve(call);
      if (!isDetached) break;
    }
    this.#schedule();
  }

  #pump(): void {
    const end = performance.now() + sliceMilliseconds;
    let wait: number = this.#server.isWaiting ? patience.none : patience.nap;
    for (let call = this.#take(wait); call !== 0; call = this.#take(wait)) {
      wait = this.#serve(call) ? Math.max(wait, patience.spin) : patience.none;
      if (performance.now() > end) {
        this.#schedule();
        return;
      }
    }
  }

  /** Returns whether the call has been answered. */
  #serve(call: number): boolean {
    const answer = this.#server.serve(callHeader.read(call));
    if (!(answer instanceof Promise)) {
      this.#answer(call, answer.status, answer.device, answer.permit);
      return true;
    }
    this.#defer(call);
    void answer.then(({ status, device, permit }) => {
      this.#answer(call, status, device, permit);
      // That thread is likely to call again at once.
      this.#schedule();
    });
    return false;
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#pump();
    });
  }
}
