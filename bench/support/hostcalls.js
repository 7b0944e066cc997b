// Measures hostcalls and printf on one device. Run as a script, it prints some lines and then its peak memory in MiB.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createWriteStream } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { openDevice } from "hipts";
import { millisecondsOf, peakMebibytes } from "./measure.js";

const source = new URL("../kernels/hostcalls.hip", import.meta.url);
const script = fileURLToPath(import.meta.url);

export const perThread = (value) => value + 1;
export const batched = {
  batch(values) {
    for (let index = 0; index < values.length; index++) values[index]++;
    return values;
  },
};

async function timeKernel(device, name, options, config, ...args) {
  const module = await device.compileFile(source, { hostcalls: { next: perThread }, ...options });
  const kernel = module.kernel(name);
  const run = (grid) => {
    kernel.launch({ ...config, grid }, ...args);
    return device.synchronize();
  };
  // The first launch on the CPU device builds the kernel.
  await run(1);
  return millisecondsOf(() => run(config.grid)).finally(() => module.dispose());
}

async function timeCalls(device, next, grid, block, calls) {
  const out = device.alloc("i32", grid * block);
  const time = await timeKernel(device, "count", { hostcalls: { next } }, { grid, block }, out, calls);
  assert.ok((await out.read()).every((value, thread) => value === thread + calls));
  out.dispose();
  return time;
}

/** In microseconds, for one warp. */
export async function roundTrip(device, calls) {
  return (1000 * (await timeCalls(device, perThread, 1, 32, calls))) / calls;
}

/** In millions of threads' calls a second, with every resident thread calling. */
export async function callRate(device, handler, calls) {
  const threads = device.properties.multiprocessors * device.properties.maxThreadsPerMultiprocessor;
  return (threads * calls) / 1000 / (await timeCalls(device, handler, threads / 256, 256, calls));
}

/** As `callRate`, for the batch handler by itself, on an array that stays in the cache. No channel can be quicker. */
export async function batchHandlerRate() {
  const [values, calls] = [new Int32Array(16_384), 1000];
  const time = await millisecondsOf(() => {
    for (let call = 0; call < calls; call++) batched.batch(values);
  });
  assert.ok(values.every((value) => value === calls));
  return (values.length * calls) / 1000 / time;
}

/** In milliseconds, into a file. */
export async function printTime(device, lines, kernel = "printLines") {
  const folder = await mkdtemp(join(tmpdir(), "hipts-bench-"));
  const stdout = createWriteStream(join(folder, "lines"));
  const time = await timeKernel(device, kernel, { stdout }, { grid: lines / 250, block: 250 });
  stdout.end();
  assert.equal(new Set((await readFile(stdout.path, "latin1")).split("\n")).size, lines + 1);
  await rm(folder, { recursive: true });
  return time;
}

/** The row that shows whether memory stays flat. */
export function memoryRow(id) {
  const peakAt = (lines) => Number(execFileSync(process.execPath, [script, id, lines]));
  return { unit: "MiB", figures: { hipts: peakAt(10_000_000), "at 1M lines": peakAt(1_000_000) } };
}

if (process.argv[1] === script) {
  const [device, lines] = [await openDevice(process.argv[2]), Number(process.argv[3])];
  let delivered = 0;
  const write = (chunk, _encoding, done) => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) delivered++;
    setImmediate(done);
  };
  await timeKernel(device, "printLines", { stdout: new Writable({ write }) }, { grid: lines / 250, block: 250 });
  assert.equal(delivered, lines + 250);
  console.log(peakMebibytes());
}
