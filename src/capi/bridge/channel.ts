// The event loop's end of the bridge: takes calls from the program's threads, and answers them.
import { performance } from "node:perf_hooks";
import { readAddress, writeAddress } from "../../base/ffi.js";
import * as jobs from "./jobs.js";
import { callFields, slotBytes, slotFields } from "./layout.js";
import type { NativeServer } from "./native.js";
import type { ConnectedProgram, Errand } from "./program-process.js";

export interface Call {
  /** The address of a struct of its arguments. */
  readonly arguments: number;
  /** Which table the function is in, and its place there. */
  readonly table: number;
  readonly function: number;
  readonly thread: number;
  /** For a program that is checked: its stack, from the inside out. */
  readonly callers: readonly number[] | undefined;
  /** Its thread has not waited, and will never see the answer. */
  readonly isDetached: boolean;
  /** Serves it from the start once more, after an answer that was a promise. */
  retry(): Answer | Promise<Answer>;
}

export interface Answer {
  readonly status: number;
  /** The thread's current device, which it keeps for `hipGetDevice`. */
  readonly device: number;
  /** See native/library/repeats.c. 0 is none. */
  readonly permit: number;
}

export interface CallServer {
  /** Never throws or rejects. */
  serve(call: Call): Answer | Promise<Answer>;
  /** Whether some thread is waiting for an answer that will take a while. */
  readonly isWaiting: boolean;
  /** Whether kernels may be calling the host, for which the event loop must keep turning. */
  readonly needsEventLoop: boolean;
}

/** How long `take` waits for news. While it waits, the event loop stands still. */
const patiences = { none: 0, spinThenNap: 1, nap: 2 } as const;
/** What `take` gives in place of a call's offset. */
const [nothingTaken, workHasEnded] = [0, 1];
/** However fast calls come, timers and completions get a turn this often. */
const sliceMilliseconds = 0.25;
const settled = Promise.resolve();

class PostedCall implements Call {
  readonly arguments: number;
  readonly table: number;
  readonly function: number;
  readonly thread: number;
  readonly callers: readonly number[] | undefined;
  readonly isDetached: boolean;
  readonly slot: number;

  constructor(
    offset: number,
    private readonly run: (call: PostedCall) => Answer | Promise<Answer>,
  ) {
    const { view } = jobs;
    this.arguments = jobs.base + view.getUint32(offset + callFields.argumentsOffset, true);
    this.function = view.getUint16(offset + callFields.function, true);
    this.table = view.getUint16(offset + callFields.function + 2, true);
    this.thread = view.getInt32(offset + callFields.thread, true);
    this.isDetached = view.getInt32(offset + callFields.isDetached, true) !== 0;
    this.slot = view.getInt32(offset + callFields.slot, true);
    const length = view.getInt32(offset + callFields.callerCount, true);
    this.callers =
      length === 0
        ? undefined
        : Array.from({ length }, (_, index) => readAddress(view, offset + slotFields.callers + 8 * index));
  }

  retry(): Answer | Promise<Answer> {
    return this.run(this);
  }
}

export class Channel {
  readonly #native: NativeServer;
  readonly #program: ConnectedProgram;
  readonly #server: CallServer;
  /** By the offset of the call that the thread posts again when it is back. */
  readonly #errands = new Map<number, { readonly onReturn: () => void; readonly returned: Promise<void> }>();
  #isScheduled = false;
  #endOfSlice = 0;

  constructor(native: NativeServer, program: ConnectedProgram, server: CallServer) {
    this.#native = native;
    this.#program = program;
    this.#server = server;
    native.onWake = (): void => void (this.#isScheduled || this.#beginSlice());
  }

  readonly #beginSlice = (): void => {
    this.#endOfSlice = performance.now() + sliceMilliseconds;
    this.#pump();
  };

  readonly #pump = (): void => {
    this.#isScheduled = false;
    for (;;) {
      const taken = this.#native.take(this.#patience());
      if (taken === nothingTaken) return;
      if (!this.#accept(taken) || performance.now() > this.#endOfSlice) break;
    }
    this.#schedule();
  };

  /** While a thread waits for work, spinning would take a core from that work. */
  #patience(): number {
    const server = this.#server;
    if (!server.isWaiting) return patiences.spinThenNap;
    return server.needsEventLoop ? patiences.none : patiences.nap;
  }

  /** Returns false if promises may be waiting to run. */
  #accept(taken: number): boolean {
    const onReturn = this.#errands.size > 0 ? this.#errands.get(taken)?.onReturn : undefined;
    if (taken === workHasEnded || onReturn !== undefined) {
      this.#errands.delete(taken);
      (onReturn ?? this.#program.onWorkEnded)();
      return false;
    }
    if (taken + slotBytes > jobs.viewBytes) jobs.widenView(taken);
    const call = new PostedCall(taken, this.#run);
    const answer = this.#run(call);
    if (!(answer instanceof Promise)) {
      this.#answer(call, answer);
      return true;
    }
    void answer.then((later) => {
      this.#answer(call, later);
      // That thread is likely to call again at once.
      this.#schedule();
    });
    return false;
  }

  // A thread that is on an errand can neither run jobs nor take an answer. Its handler need not be waiting for the
  // errand, as when a kernel is loaded for later launches, so both wait here for its return.
  readonly #run = (call: PostedCall): Answer | Promise<Answer> => {
    const away = this.#errands.size > 0 ? this.#errands.get(jobs.offsetOfSlot(call.slot)) : undefined;
    if (away !== undefined) return away.returned.then(() => this.#run(call));
    jobs.useSlot(call.slot);
    let answer = this.#server.serve(call);
    const { errand } = this.#program;
    if (errand !== undefined) {
      answer = Promise.all([answer, this.#sendOnErrand(call.slot, errand)]).then(([later]) => later);
    } else if (answer instanceof Promise && !call.isDetached) {
      // Later writes go by way of the service thread, and must not overtake these.
      jobs.runJobs();
      this.#native.defer(call.slot);
    }
    jobs.useSlot(jobs.serviceSlot);
    return answer;
  };

  /** Settles when the thread is back. */
  #sendOnErrand(slot: number, errand: Errand): Promise<void> {
    this.#program.errand = undefined;
    let noteReturn: () => void;
    const returned = new Promise<void>((resolve) => {
      noteReturn = resolve;
    });
    const onReturn = (): void => {
      errand.onReturn();
      noteReturn();
    };
    jobs.addCall(errand.address, errand.values);
    this.#errands.set(jobs.offsetOfSlot(slot), { onReturn, returned });
    this.#native.sendOnErrand(slot);
    return returned;
  }

  #answer({ slot, isDetached }: PostedCall, { status, device, permit }: Answer): void {
    if (isDetached) return;
    jobs.useSlot(slot);
    this.#program.unloadUnwanted();
    jobs.useSlot(jobs.serviceSlot);
    const offset = jobs.offsetOfSlot(slot);
    jobs.view.setInt32(offset + slotFields.status, status, true);
    jobs.view.setInt32(offset + slotFields.device, device, true);
    writeAddress(jobs.view, offset + slotFields.permit, permit);
    this.#native.answer(slot);
  }

  /** Goes on once the promises that are ready have run, and at the end of a slice once the event loop has turned too. */
  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    if (this.#server.needsEventLoop || performance.now() > this.#endOfSlice) setImmediate(this.#beginSlice);
    else void settled.then(this.#pumpAfterPromises);
  }

  /** A tick that is asked for by a promise's handler comes after all other handlers, and those that they lead to. */
  readonly #pumpAfterPromises = (): void => process.nextTick(this.#pump);
}
