import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { inspectForCpu } from "hipts";
import { hipts } from "../cli/support.js";
import { folderWith } from "../compiler/support.js";
import { needsCpu } from "../support/devices.js";

const source = `#include <cuda_runtime.h>
__global__ void mixed(int n, const int* starts, const int* index, const float* in, float* out, int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = in[i] + in[min(i + 1, n)] + in[i & n];
  sum += in[index[i]] + in[index[i + n]];
  for (int j = starts[i]; j < starts[i + 1]; j++) sum += in[j] * in[index[j]];
  atomicAdd(&bins[index[i]], 1);
  out[index[i]] = sum;
}
__global__ void rows(int n, float* out) { out[threadIdx.y * n + threadIdx.x] = 1; }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recursive(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x); }
`;

describe("what is slow on the CPU", needsCpu, () => {
  it("is given by source line, for a block's shape", async (t) => {
    const cwd = folderWith(t, {
      "slow.cu": source,
      "program.cu": `${source}int main() { rows<<<1, 1>>>(0, nullptr); }`,
    });
    const [mixed, rows, recursive] = await inspectForCpu(join(cwd, "slow.cu"));
    assert.deepEqual(
      mixed.slowSpots.map(({ line, kind }) => `${line} ${kind}`),
      ["4 possible gather", "5 gather", "6 scalar loop", "7 scalar atomic", "8 scatter"],
    );
    assert.deepEqual([rows.slowSpots, recursive.path], [[], "lanes"]);

    const { stdout } = await hipts(["inspect", "program.cu", "--arch", "cpu", "--block", "2,64"], { cwd });
    assert.match(stdout, /^rows, in blocks of 2 by 64\n {2}\S*program\.cu:10 {2}possible scatter$/m);
    assert.match(stdout, /^recursive runs lane by lane, because fibonacci.* is recursive$/m);
    await assert.rejects(inspectForCpu(join(cwd, "slow.cu"), { block: [64, 64] }), /1 to 1024 threads.*64 by 64/);
  });
});
