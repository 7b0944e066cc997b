// Which accesses fail as misaligned. With warps of 32, the statuses are those that an NVIDIA GPU gives.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";

const source = `
  #define KERNEL extern "C" __global__ void
  #define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
  KERNEL load4(char* p, long by) { ((float4*)p)[INDEX + 64] = ((float4*)(p + by))[INDEX]; }
  KERNEL store2(char* p, long by) { if (INDEX > 2) ((int2*)(p + by))[INDEX] = make_int2(INDEX, 1); }
  KERNEL oneField(char* p, long by) { ((float*)p)[INDEX + 512] = ((float4*)(p + by))[INDEX].x; }
  KERNEL noLane(char* p, long by) { if (INDEX > by * 100) ((float4*)(p + by))[INDEX] = make_float4(1, 2, 3, 4); }
  KERNEL uniform(char* p, long by) { ((float4*)(p + by))[5] = make_float4(1, 2, 3, 4); }`;

/** Resolves with the launch's error, if it has one. */
async function failureOf(name, by, options) {
  const device = await openDevice("cpu", options);
  try {
    const module = await device.compile(source);
    module.kernel(name).launch({ grid: 1, block: 32 }, device.alloc("u8", 4096), by);
    return await device.synchronize().catch((error) => error);
  } finally {
    await device.dispose();
  }
}

describe("misaligned accesses", needsCpu, () => {
  it("fail when they are of a vector type, and name the address", async () => {
    for (const [name, by] of Object.entries({ load4: 8n, store2: 4n, uniform: 4n })) {
      const error = await failureOf(name, by);
      assert.equal(error?.code, "hipErrorMisalignedAddress", name);
      assert.match(error.message, new RegExp(`^Kernel ${name}, .* misaligned address \\(0x[\\da-f]+${by}\\)$`));
    }
  });

  it("are told from accesses that are far out of range", async () => {
    for (const by of [1n << 60n, (1n << 60n) + 4n]) {
      for (const name of ["load4", "uniform"])
        assert.equal((await failureOf(name, by))?.code, "hipErrorIllegalAddress");
    }
  });

  it("pass where a GPU lets them", async () => {
    for (const [name, by] of Object.entries({ load4: 16n, store2: 8n, oneField: 4n, noLane: 4n })) {
      assert.equal(await failureOf(name, by), undefined, name);
    }
    assert.equal(await failureOf("load4", 8n, { warpSize: 64 }), undefined);
  });
});
