// Waits for a stream's tickets by polling: at first on the spot, then on every turn of the event loop, and then after
// pauses that stay a small part of the wait so far. A blocking wait on another thread would answer later, and would
// hold one of the four threads that file I/O needs for as long as the kernel ran.
import { performance } from "node:perf_hooks";
import { nap } from "../../base/nap.js";
import { clearTimeout, setImmediate, setTimeout } from "../../base/timers.js";

/** About what a short kernel takes from launch to end. */
const spinMilliseconds = 0.03;
/** Waits that end on the spot never reach the event loop, so one is sent through it this often. */
const yieldMilliseconds = 1;
/** After this long, the time that it takes to wake up is a small part of the wait. */
const hotMilliseconds = 3;
const pauseShare = 1 / 50;
const maxTimerMilliseconds = 8;

interface Waiter {
  readonly ticket: number;
  resolve(): void;
}

const done = Promise.resolve();

export class Waiters {
  readonly #poll: () => number;
  /** By ticket. */
  readonly #waiters: Waiter[] = [];
  #timer: NodeJS.Timeout | undefined;
  #lastTurn = 0;
  #lastWait = 0;

  /** `poll` returns the last completed ticket. */
  constructor(poll: () => number) {
    this.#poll = poll;
  }

  wait(ticket: number): Promise<void> {
    const waiters = this.#waiters;
    const now = performance.now();
    if (waiters.length === 0 && now - this.#lastTurn < yieldMilliseconds) {
      do {
        if (this.#poll() >= ticket) return done;
      } while (performance.now() - now < spinMilliseconds);
    }
    this.#lastWait = now;
    if (waiters.length === 0 || this.#timer) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      setImmediate(this.#turn);
    }
    return new Promise((resolve) => {
      waiters.splice(waiters.findLastIndex((waiter) => waiter.ticket <= ticket) + 1, 0, { ticket, resolve });
    });
  }

  readonly #turn = (): void => {
    const waiters = this.#waiters;
    this.#timer = undefined;
    const turnBefore = this.#lastTurn;
    this.#lastTurn = performance.now();
    const completed = this.#poll();
    const firstPending = waiters.findIndex((waiter) => waiter.ticket > completed);
    for (const waiter of waiters.splice(0, firstPending < 0 ? waiters.length : firstPending)) waiter.resolve();
    if (waiters.length === 0) return;
    const waited = this.#lastTurn - this.#lastWait;
    const pause = Math.min(waited * pauseShare, maxTimerMilliseconds);
    // Where other work makes each turn long, as serving hostcalls does, a short pause would only cost a thread's waking.
    const isLoopBusy = pause < 1 && this.#lastTurn - turnBefore >= 1;
    if (waited < hotMilliseconds || isLoopBusy) setImmediate(this.#turn);
    else this.#pause(pause);
  };

  /** A timer is too coarse for a short pause, but backs it up in case libuv's threads are all busy. */
  #pause(milliseconds: number): void {
    const timer = setTimeout(this.#turn, Math.ceil(milliseconds));
    this.#timer = timer;
    if (milliseconds >= 1) return;
    nap(milliseconds).then(() => {
      if (this.#timer !== timer) return;
      clearTimeout(timer);
      this.#turn();
    });
  }
}
