// Kernels on a device that checks them, beside the same kernels on Oclgrind with its race detector.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { openRunner as openHipts } from "./peers/hipts-runner.js";
import { openRunner as openOpenCl } from "./peers/opencl-runner.js";
import { interleave, least, millisecondsOf, repeat } from "./support/measure.js";
import { faster } from "./support/rows.js";

export const title = "Checked kernels: launch and wait, least time";

const oclgrind = process.env.HIPTS_BENCH_OCLGRIND ?? "/usr/lib/oclgrind/liboclgrind-rt.so";

const numbers = (length, Type = Float32Array) => Type.from({ length }, (_, index) => (index * 37) % 256);
const zeros = (length, Type = Float32Array) => new Type(length);
const line = (threads) => ({ grid: [threads / 256, 1], block: [256, 1] });
const square = (side) => ({ grid: [side / 16, side / 16], block: [16, 16] });

/** Sized for Oclgrind. The last argument is the result. */
const workloads = {
  saxpy: { ...line(65536), args: [65536, { float: 1.5 }, numbers(65536), numbers(65536)] },
  reduce: { ...line(16384), args: [16384, numbers(16384), zeros(64)] },
  matmul: { ...square(64), args: [64, numbers(64 ** 2), numbers(64 ** 2), zeros(64 ** 2)] },
  stencil: { ...square(256), args: [256, numbers(256 ** 2), zeros(256 ** 2)] },
  hist: { ...line(4096), args: [65536, numbers(65536, Uint32Array), zeros(256, Uint32Array)] },
};

/** Of as many runs as fill about 100 ms. */
async function leastTimeOf(work) {
  const first = await millisecondsOf(work);
  return least([first, ...(await repeat(Math.floor(100 / first), () => millisecondsOf(work)))]);
}

async function prepare(runner, name) {
  const source = readFileSync(new URL(`kernels/kernels.${runner.extension}`, import.meta.url), "utf8");
  runner.program ??= await runner.compile(source);
  const { args, ...shape } = workloads[name];
  const kernel = await runner.prepare(runner.program, { name, ...shape }, args);
  const launchAndWait = () => {
    kernel.launch();
    return runner.finish();
  };
  await launchAndWait();
  return { result: await kernel.read(args.length - 1), time: () => leastTimeOf(launchAndWait) };
}

export async function* rows(wanted) {
  // This is all that the `oclgrind` command does for --data-races.
  process.env.OCLGRIND_DATA_RACES = "1";
  const hipts = await openHipts("cpu", { check: true });
  const peer = existsSync(oclgrind) ? await openOpenCl(oclgrind) : undefined;
  try {
    for (const name of Object.keys(workloads).filter(wanted)) {
      const [ours, theirs] = [await prepare(hipts, name), peer && (await prepare(peer, name))];
      const isClose = (value, index) => Math.abs(value - ours.result[index]) <= 1e-5 * Math.abs(value);
      assert.ok(theirs?.result.every(isClose) ?? true, `${name} differs from Oclgrind's`);
      const figures = await interleave({ hipts: ours.time, Oclgrind: theirs?.time }, { rounds: 3 });
      yield { name, unit: "ms", figures, target: faster(50) };
    }
  } finally {
    await hipts.device.dispose();
  }
}
