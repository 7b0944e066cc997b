// Copies memory on several threads. One thread moves a fraction of what a GPU's bus can, and libuv has only four, so
// on a machine with cores to spare, worker threads join in while there is a long run of copies.

import { Worker } from "node:worker_threads";
import { usableCores } from "./machine.js";
import { copyMemory, memcpy } from "./memory.js";
import { copySlices, newSharedCopy, waitForSlices } from "./shared-copy.js";
import { setTimeout } from "./timers.js";

interface Copy {
  readonly range: readonly [to: number, from: number, bytes: number];
  resolve(): void;
  reject(error: Error): void;
}

type Copier = (copy: Copy) => void;

const libuvThreads = 4;
const maxWorkers = 8;
/** A worker takes tens of milliseconds to start, so there are none until this much has had to wait for a thread. */
const backlogForWorkers = 64 * 2 ** 20;
const workerIdleMilliseconds = 10_000;
/** Waking a worker takes about as long as copying this much. */
const bytesPerHelper = 2 ** 20;

const waiting: Copy[] = [];
const idle = new Set<Copier>(Array.from({ length: libuvThreads }, libuvCopier));
/** Each with the timer that ends it when it has been idle. */
const workers = new Map<Worker, NodeJS.Timeout>();
let backlog = 0;

/** Copies off the event loop. */
export function copyMemoryAsync(to: number, from: number, bytes: number): Promise<void> {
  return new Promise((resolve, reject) => {
    waiting.push({ range: [to, from, bytes], resolve, reject });
    const [copier] = idle;
    if (copier !== undefined) giveWork(copier);
    else addToBacklog(bytes);
  });
}

/** Has copied everything when it returns, with the help of any workers that are free. */
export function copyMemoryTogether(to: number, from: number, bytes: number): void {
  const helpers = Math.floor(bytes / bytesPerHelper) - 1;
  if (helpers < 1) {
    copyMemory(to, from, bytes);
    return;
  }
  addToBacklog(bytes);
  const copy = newSharedCopy(to, from, bytes);
  for (const [worker, retirement] of [...workers].slice(0, helpers)) {
    worker.postMessage(copy);
    retirement.refresh();
  }
  copySlices(copy);
  waitForSlices(copy);
}

function addToBacklog(bytes: number): void {
  backlog += bytes;
  if (backlog < backlogForWorkers) return;
  backlog = 0;
  while (workers.size < Math.min(maxWorkers, usableCores() - libuvThreads - 2)) startWorker();
}

function giveWork(copier: Copier): void {
  const copy = waiting.shift();
  if (copy === undefined) idle.add(copier);
  else {
    idle.delete(copier);
    copier(copy);
  }
}

function libuvCopier(): Copier {
  return function copier({ range, resolve, reject }: Copy): void {
    memcpy().async(...range, (error) => {
      if (error) reject(error);
      else resolve();
      giveWork(copier);
    });
  };
}

function startWorker(): void {
  const worker = new Worker(new URL("copy-worker.js", import.meta.url), { execArgv: [] });
  let current: Copy | undefined;
  const copier: Copier = (copy) => {
    current = copy;
    worker.ref();
    worker.postMessage(copy.range);
  };
  const retire = (): void => {
    if (!idle.delete(copier)) return;
    // A shared copy would wait for ever for a slice that this worker took as it was being ended.
    workers.delete(worker);
    void worker.terminate();
  };
  const retirement = setTimeout(retire, workerIdleMilliseconds).unref();
  workers.set(worker, retirement);
  worker.on("message", () => {
    current?.resolve();
    current = undefined;
    worker.unref();
    retirement.refresh();
    giveWork(copier);
  });
  worker.on("error", (error) => current?.reject(error));
  worker.on("exit", () => {
    idle.delete(copier);
    workers.delete(worker);
  });
  worker.unref();
}
