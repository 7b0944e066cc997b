// One long kernel looks for the longest Collatz sequence and drives a progress bar. Ctrl-C cancels it.
//
//   node examples/progress.js [LIMIT]
import { openDevice } from "hipts";

const source = `
HIPTS_HOSTCALL_NOWAIT(progress, void(int numbersDone, unsigned long long bestStart, int bestSteps));

__global__ void longest(unsigned long long limit) {
  __shared__ unsigned long long best;  // The steps above bit 48, and the start below.
  const unsigned long long first = 1 + 1ull * blockIdx.x * SHARE, end = min(first + SHARE, limit + 1);
  if (threadIdx.x == 0) best = 0;
  __syncthreads();

  unsigned long long mine = 0;
  for (unsigned long long start = first + threadIdx.x; start < end; start += blockDim.x) {
    unsigned long long steps = 0;
    for (unsigned long long n = start; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    mine = max(mine, steps << 48 | start);
  }
  atomicMax(&best, mine);
  __syncthreads();
  if (threadIdx.x == 0) progress(end - first, best % (1ull << 48), best >> 48);
}`;

const share = 2 ** 17;
const device = await openDevice();
// Past 12 billion, a sequence can leave 64 bits.
const limit = Number(process.argv[2] ?? (device.properties.kind === "cpu" ? 1e8 : 1e10));
if (!Number.isInteger(limit) || limit < 1 || limit > 1.2e10) {
  console.error("Usage: node examples/progress.js [LIMIT], with a LIMIT from 1 to 12000000000");
  process.exit(2);
}

let [done, shown] = [0, -1];
let best = { start: 1n, steps: 0 };

function progress(numbers, start, steps) {
  done += numbers;
  if (steps > best.steps) best = { start, steps };
  const percent = Math.floor((100 * done) / limit);
  if (percent > shown) process.stderr.write(`\r[${"#".repeat(percent / 2).padEnd(50)}] ${percent}%`);
  shown = percent;
}

const module = await device.compile(source, { defines: { SHARE: share }, hostcalls: { progress } });
const cancel = new AbortController();
process.once("SIGINT", () => cancel.abort());
module.kernel("longest").launch({ grid: Math.ceil(limit / share), block: 256, signal: cancel.signal }, limit);

try {
  await device.synchronize();
} catch (error) {
  if (error.kind !== "aborted") throw error;
}
console.error();
console.log(
  `${cancel.signal.aborted ? "Cancelled. " : ""}Of ${done} numbers, ${best.start} takes the most steps: ${best.steps}`,
);
await device.dispose();
