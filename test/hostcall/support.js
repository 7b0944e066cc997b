// What the hostcall tests share.
import { Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";

export const range = (length) => Array.from({ length }, (_, index) => index);

/** A Writable that keeps what it gets. `take()` returns the text so far, and forgets it. */
export function recorder(encoding = "utf8") {
  const chunks = [];
  const write = (chunk, _, done) => done(void chunks.push(chunk));
  const text = () => Buffer.concat(chunks).toString(encoding);
  return Object.assign(new Writable({ write }), { text, take: () => [text(), chunks.splice(0)][0] });
}

/** A promise with its own `open`. */
export function gate() {
  let open;
  const promise = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(promise, { open });
}

export async function until(condition) {
  while (!condition()) await setTimeout(1);
}

/** Launches with a zeroed buffer as the first argument, and resolves with its contents. */
export async function resultOf(device, kernel, config, type, length, ...args) {
  const out = device.alloc(type, length);
  kernel.launch(config, out, ...args);
  return [...(await out.read().finally(() => out.dispose()))];
}

export const threadIndex = "__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }\n";
