// Runs random kernels on both of the CPU device's paths. As a program, `node differential.js FIRST COUNT [WARP]`
// tries many more seeds than the tests do.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { inputLength, outputWords, prelude, randomKernel } from "./random-kernel.js";

const grid = 3;
const input = Uint32Array.from(
  { length: inputLength },
  (_, index) => Math.imul(index + 1, 0x9e3779b1) >>> (index % 29),
);

async function runAll(kernels, options) {
  const device = await openDevice("cpu", options);
  try {
    const module = await device.compile(prelude + kernels.map(({ source }) => source).join("\n"));
    const data = await device.upload(input);
    return await Promise.all(
      kernels.map(async ({ name, block }) => {
        const kernel = module.kernel(name);
        const out = device.alloc("u32", outputWords * grid * block.reduce((a, b) => a * b));
        kernel.launch(
          { grid, block: block.length > 1 ? block : block[0], stream: device.createStream() },
          data,
          out,
          inputLength,
          5,
          0xfffffff7,
        );
        return { words: await out.read().catch((error) => error.message), path: kernel.info.path };
      }),
    );
  } finally {
    await device.dispose();
  }
}

/** Throws if the paths differ, and otherwise returns how many of the kernels were vectorised. */
export async function comparePaths(seeds, warpSize) {
  const kernels = seeds.map((seed) => ({ name: `seed${seed}`, ...randomKernel(seed, `seed${seed}`) }));
  const [vector, lanes] = await Promise.all([
    runAll(kernels, { warpSize }),
    runAll(kernels, { warpSize, laneByLane: true }),
  ]);
  const faults = kernels.flatMap(({ name, block }, index) => {
    const [got, wanted] = [vector[index].words, lanes[index].words];
    if (typeof got === "string" || typeof wanted === "string")
      return `${name}: ${typeof got === "string" ? got : wanted}`;
    const at = got.findIndex((word, place) => word !== wanted[place]);
    const total = got.length / outputWords;
    return at < 0
      ? []
      : `${name} [${block}]: row ${Math.floor(at / total)}, thread ${at % total}: ${got[at]} for ${wanted[at]}`;
  });
  assert.deepEqual(faults, []);
  return vector.filter(({ path }) => path === "vector").length;
}

if (process.argv[1] === import.meta.filename) {
  const [first, count, warpSize = 32] = process.argv.slice(2).map(Number);
  for (let start = first; start < first + count; start += 10) {
    const seeds = Array.from({ length: Math.min(10, count) }, (_, index) => start + index);
    console.log(start, await comparePaths(seeds, warpSize).catch((error) => error.actual ?? error.stack));
  }
}
