// Runs random kernels on both of the CPU device's paths. As a program, it tries many more seeds than the tests do:
//
//   node test/simt/differential.js FIRST COUNT [--warp 64] [--waiting | --indexing] [--print]
//
// `--waiting` adds the statements of random-waiting.js, and `--indexing` those of random-indexing.js. `--print` shows the
// kernels instead of running them.
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { openDevice } from "hipts";
import { grid, input, prelude, randomKernel, scalarArguments } from "./random-kernel.js";

/** A kernel takes milliseconds, so one that runs for this long will never end. */
const hangMs = 20_000;

export function sourceOf(kernels) {
  return prelude + kernels.map(({ source }) => source).join("\n");
}

/** Resolves with each kernel's `path`, and its output as `words` or the message of its `failure`. */
export async function runKernels(kernels, options) {
  const device = await openDevice("cpu", options);
  try {
    const module = await device.compile(sourceOf(kernels));
    const data = await device.upload(input);
    const launch = ({ name, block, cooperative, outputLength }, scalars, signal) => {
      const out = device.alloc("u32", outputLength);
      const config = { grid, block: block.length > 1 ? block : block[0], cooperative, signal };
      module.kernel(name).launch({ ...config, stream: device.createStream() }, data, out, ...scalars);
      return out.read().then(
        (words) => ({ words }),
        (error) => ({ failure: signal?.aborted ? "it did not end" : error.message }),
      );
    };
    // A launch that does nothing builds the kernel, so that building does not count as hanging.
    await Promise.all(kernels.map((kernel) => launch(kernel, [0, 0, 0])));
    const results = [];
    for (const kernel of kernels) {
      const result = await launch(kernel, scalarArguments, AbortSignal.timeout(hangMs));
      results.push({ ...result, path: module.kernel(kernel.name).info.path });
    }
    return results;
  } finally {
    await device.dispose();
  }
}

function differenceOf({ name, block, threads }, planned, lanes) {
  const title = `${name} [${block}]`;
  if (lanes.failure) return `${title}, lane by lane: ${lanes.failure}`;
  if (planned.failure) return `${title}: ${planned.failure}`;
  const at = planned.words.findIndex((word, index) => word !== lanes.words[index]);
  if (at < 0) return undefined;
  return `${title}: row ${Math.floor(at / threads)}, thread ${at % threads}: ${planned.words[at]} for ${lanes.words[at]}`;
}

/** Throws if the paths differ, and otherwise returns how many of the kernels were vectorised. */
export async function comparePaths(seeds, { warpSize, ...kind }) {
  const kernels = seeds.map((seed) => randomKernel(seed, kind));
  const [planned, lanes] = await Promise.all([
    runKernels(kernels, { warpSize }),
    runKernels(kernels, { warpSize, laneByLane: true }),
  ]);
  assert.deepEqual(
    kernels.flatMap((kernel, index) => differenceOf(kernel, planned[index], lanes[index]) ?? []),
    [],
  );
  return planned.filter(({ path }) => path === "vector").length;
}

if (process.argv[1] === import.meta.filename) {
  const options = {
    warp: { type: "string", default: "32" },
    waiting: { type: "boolean" },
    indexing: { type: "boolean" },
    print: { type: "boolean" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [first, count] = positionals.map(Number);
  const settings = { warpSize: Number(values.warp), waiting: values.waiting, indexing: values.indexing };
  for (let start = first; start < first + count; start += 10) {
    const seeds = Array.from({ length: Math.min(10, first + count - start) }, (_, index) => start + index);
    if (values.print) console.log(sourceOf(seeds.map((seed) => randomKernel(seed, settings))));
    else console.log(start, await comparePaths(seeds, settings).catch((error) => error.actual ?? error.stack));
  }
}
