import assert from "node:assert/strict";
import { onEachDevice } from "../support/devices.js";

// Keeping many doubles live would make the CPU device choose vectors that are narrower than a warp.
const source = `
  template <int Half> __device__ void reduce(double* sums) {
    if (Half > 16) __syncthreads();
    if (threadIdx.x >= Half) return;
    sums[threadIdx.x] += sums[threadIdx.x + Half];
    if constexpr (Half > 1) reduce<Half / 2>(sums);
  }
  __global__ void total(const double* in, double* out) {
    __shared__ double sums[256];
    double values[24], sum = 0;
    for (int i = 0; i < 24; i++) values[i] = in[(threadIdx.x * 7 + i) % 256];
    for (int i = 0; i < 24; i++) sum += values[i] * values[23 - i];
    sums[threadIdx.x] = sum;
    reduce<128>(sums);
    if (threadIdx.x == 0) *out = sums[0];
  }`;

onEachDevice("a warp in step", (test) => {
  test("passes values through plain shared memory", async (device) => {
    const [input, out] = [await device.upload(new Float64Array(256).fill(1)), device.alloc("f64", 1)];
    (await device.compile(source)).kernel("total").launch({ grid: 1, block: 256 }, input, out);
    assert.deepEqual([...(await out.read())], [24 * 256]);
  });
});
