// Named barriers, barrier objects and matrix instructions: how they run, and what the checker finds in their misuse.
// test/conformance has their results, and shows that their proper use gives no report.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";

const source = `
#include <cuda_awbarrier_primitives.h>
// The first warp arrives, and the second waits. What the second wrote before is no safer for the first than it was.
__global__ void handOver(int* out, int backwards) {
  __shared__ int cells[32];
  const bool isFirst = threadIdx.x < 32;
  if (isFirst != backwards) cells[threadIdx.x % 32] = threadIdx.x;
  if (isFirst) asm volatile("bar.arrive 1, 64;" ::: "memory");
  else asm volatile("bar.sync 1, 64;" ::: "memory");
  if (isFirst == backwards) out[threadIdx.x] = cells[threadIdx.x % 32];
}
__global__ void apart(int* out, int) { __barrier_sync_count(1 + threadIdx.x / 32, 64); }
__global__ void lateWrite(int* out, int isLate) {
  __shared__ __mbarrier_t barrier;
  __shared__ int cells[64];
  if (threadIdx.x == 0) __mbarrier_init(&barrier, 64);
  cells[threadIdx.x] = 1;
  __syncthreads();
  if (!isLate) cells[threadIdx.x] = 2;
  const auto token = __mbarrier_arrive(&barrier);
  if (isLate) cells[threadIdx.x] = 2;
  while (!__mbarrier_test_wait(&barrier, token));
  out[threadIdx.x] = cells[63 - threadIdx.x];
}
__global__ void multiply(int* out, int offset) {
  __shared__ __align__(16) int tile[64];
  tile[threadIdx.x] = 0x01010101;
  __syncthreads();
  int a, second;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(a) : "l"(tile + threadIdx.x % 8 * 4 + offset));
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%2}, {0,0};" : "=r"(out[threadIdx.x]), "=r"(second) : "r"(a));
}
__global__ void halfAWarp(int* out, int) {
  int first = 0, second;
  if (threadIdx.x % 32 < 16) asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {1}, {1}, {0,0};" : "=r"(first), "=r"(second));
  out[threadIdx.x] = first;
}`;

async function open(t, options) {
  const device = await openDevice("cpu", options);
  t.after(() => device.dispose());
  const module = await device.compile(source);
  const run = (name, argument) => {
    const out = device.alloc("i32", 64);
    module.kernel(name).launch({ grid: 1, block: 64 }, out, argument);
    return out.read();
  };
  return { module, run };
}

describe("named barriers, barrier objects and matrices", needsCpu, () => {
  it("take the vector path", async (t) => {
    const { module, run } = await open(t, {});
    for (const name of ["handOver", "lateWrite", "multiply"]) assert.equal(module.kernel(name).info.path, "vector");
    assert.deepEqual([...(await run("multiply", 0))], Array(64).fill(16));
  });

  it("fail a launch whose warps all wait at barriers that cannot open", async (t) => {
    const { run } = await open(t, {});
    await assert.rejects(run("apart", 0), { kind: "deadlock", message: /every warp waits at a barrier/ });
  });

  it("are followed by the checker", async (t) => {
    const { run } = await open(t, { check: true });
    const kindsOf = (name, argument) =>
      run(name, argument).then(
        () => [],
        ({ reports }) => reports.map(({ kind }) => kind),
      );
    for (const [name, argument, kind] of [
      ["handOver", 1, "race"],
      ["lateWrite", 1, "race"],
      ["multiply", 2, "misaligned"],
      ["multiply", 36, "out-of-bounds"],
    ]) {
      assert.deepEqual(await kindsOf(name, 0), [], name);
      assert.ok((await kindsOf(name, argument)).includes(kind), `${name} has a fault of the kind ${kind}`);
    }
    assert.deepEqual(await kindsOf("halfAWarp", 0), ["warp-mask"]);
  });
});
