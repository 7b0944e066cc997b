// Repeats launches, or allocations of mixed sizes, checks the result, and prints the process's peak memory in MiB.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { peakMebibytes } from "./measure.js";

const [workload, count] = [process.argv[2], Number(process.argv[3])];
const device = await openDevice();
const module = await device.compile("__global__ void tally(int* total, const int* zeros) { *total += 1 + *zeros; }");
const tally = module.kernel("tally");
const [total, zero] = [device.alloc("i32", 1), device.alloc("i32", 1)];

for (let i = 0; i < count; i++) {
  const zeros = workload === "allocations" ? device.alloc("i32", 1 + ((i * 7919) % 4096)) : zero;
  tally.launch({ grid: 1, block: 1 }, total, zeros);
  if (zeros !== zero) zeros.dispose();
  if (i % 1000 === 0) await device.defaultStream.ready();
}
assert.deepEqual(await total.read(), Int32Array.of(count));
await device.dispose();
console.log(peakMebibytes());
