// The program's process, as the CPU device and the handlers act in it: by calling its functions, and loading kernels.
import assert from "node:assert/strict";
import type { KernelCode, NativeFunction, ProgramProcess } from "../../backends/process-contract.js";
import { readAddress } from "../../base/ffi.js";
import { readBytes, writeBytes } from "./c-memory.js";
import * as jobs from "./jobs.js";
import { headerFields } from "./layout.js";
import { copyToSharedHeap, sharedBytesAt, sharedHeap } from "./shared-heap.js";

const longestPath = 4096;

/** A call that the thread being served is to make while the server goes on with other calls. */
export interface Errand {
  readonly address: number;
  readonly values: readonly number[];
  onReturn(): void;
}

export class ConnectedProgram implements ProgramProcess {
  readonly sharedMemory = sharedHeap;
  errno = 0;
  onWorkEnded = (): void => {};
  /** Set by a handler. The channel sends the thread on it, and holds the call's answer until it is back. */
  errand: Errand | undefined = undefined;
  readonly #services = new Map<string, number>();
  /** What errands have loaded, or why they could not, by path. */
  readonly #loaded = new Map<string, KernelCode | Error>();
  readonly #unwanted: number[] = [];

  constructor(readonly libraryFolder: string) {}

  get id(): number {
    return jobs.view.getInt32(headerFields.program, true);
  }

  func(declaration: string): NativeFunction {
    const [, result = "", name = "", list = ""] = /^(.*?) (\w+)\((.*)\)$/.exec(declaration) ?? [];
    const isWritten = list.split(",").map((parameter) => !parameter.includes("const"));
    return (...values) => {
      const address = this.addressOf(name);
      const copies = values.map((value) =>
        typeof value === "object" || typeof value === "string" ? bytesOf(value) : undefined,
      );
      const words = copies.map((copy, index) => (copy ? copyToSharedHeap(copy) : Number(values[index])));
      jobs.addCall(address, words);
      const outcome = jobs.resultOfCall(result);
      this.errno = jobs.errnoOfCall();
      for (const [index, word] of words.entries()) {
        const copy = copies[index];
        if (copy && isWritten[index]) copy.set(sharedBytesAt(word, copy.length));
        if (copy) sharedHeap.free(word);
      }
      return outcome;
    };
  }

  read(address: number, bytes: number): Uint8Array {
    return readBytes(address, bytes);
  }

  write(address: number, bytes: Uint8Array): void {
    writeBytes(address, bytes);
    jobs.runJobs();
  }

  /**
   * Loading takes the dynamic linker's lock, which a constructor holds while it makes its calls. So the server must not
   * wait for it, and each thread that needs a kernel loads it for itself: the thread that holds the lock always can.
   */
  loadKernel(path: string): KernelCode | Promise<void> {
    const loaded = this.#loaded.get(path);
    this.#loaded.delete(path);
    if (loaded instanceof Error) throw loaded;
    // A thread runs one errand at a time, and its call is served again afterwards.
    return loaded ?? (this.errand ? Promise.resolve() : this.#load(path));
  }

  /** Has the thread that is being served call a function that may need the dynamic linker's lock. */
  runAsErrand(address: number, values: readonly number[]): Promise<void> {
    assert(jobs.currentSlot() !== jobs.serviceSlot && this.errand === undefined, "A thread is free for the errand");
    return new Promise((onReturn) => {
      this.errand = { address, values, onReturn };
    });
  }

  /** Has the thread that is being answered unload the kernels that are no longer wanted, as its call returns. */
  unloadUnwanted(): void {
    for (let handle = this.#unwanted.pop(); handle !== undefined; handle = this.#unwanted.pop()) {
      jobs.addCall(this.addressOf("dlclose"), [handle]);
    }
  }

  readonly writeOutput = this.func("void writeOutput(const char*, size_t)");
  readonly #writeError = this.func("void writeError(const char*, size_t)");
  readonly #getFolder = this.func("uintptr_t getcwd(char*, size_t)");

  say(text: string): void {
    const bytes = Buffer.from(text);
    this.#writeError(bytes, bytes.length);
  }

  /** The folder that the program's relative paths start from. Empty if it has been removed. */
  currentFolder(): string {
    const path = Buffer.alloc(longestPath);
    return this.#getFolder(path, path.length) === 0 ? "" : path.toString("utf8", 0, path.indexOf(0));
  }

  #load(path: string): Promise<void> {
    // `dlclose` is looked up now, so that answering a call never needs a round trip.
    const [address] = ["loadKernel", "dlclose"].map((name) => this.addressOf(name)) as [number, number];
    const values = [
      copyToSharedHeap(bytesOf(path)),
      copyToSharedHeap(new Uint8Array(0), 16 + longestPath + 1),
    ] as const;
    return new Promise((resolve) => {
      const onReturn = (): void => {
        this.#noteLoaded(path, sharedBytesAt(values[1], 16 + longestPath + 1));
        for (const value of values) sharedHeap.free(value);
        resolve();
      };
      if (jobs.currentSlot() !== jobs.serviceSlot) {
        this.errand = { address, values, onReturn };
        return;
      }
      jobs.addCall(address, values);
      jobs.runJobs();
      onReturn();
    });
  }

  /** `results` are as `loadKernel` in native/library/jobs.c leaves them. */
  #noteLoaded(path: string, results: Uint8Array): void {
    const [handle, address] = [0, 8].map((at) => readAddress(new DataView(results.buffer), at)) as [number, number];
    const unload = (): void => void this.#unwanted.push(handle);
    const reason = (): string => Buffer.from(results.subarray(16, results.indexOf(0, 16))).toString();
    if (address !== 0 && this.#loaded.has(path)) unload();
    else this.#loaded.set(path, address === 0 ? new Error(reason()) : { address, unload });
  }

  /** Of a function that native/library/jobs.c lists, or that a math library has offered. */
  addressOf(name: string): number {
    let address = this.#services.get(name);
    if (address === undefined) {
      const text = copyToSharedHeap(bytesOf(name));
      jobs.addCall(readAddress(jobs.view, headerFields.findService), [text]);
      address = jobs.resultOfCall("uintptr_t");
      sharedHeap.free(text);
      assert(address !== 0, `The program's library lists no service ${name}`);
      this.#services.set(name, address);
    }
    return address;
  }
}

function bytesOf(value: string | ArrayBufferView): Uint8Array {
  if (typeof value === "string") return Buffer.from(`${value}\0`);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
