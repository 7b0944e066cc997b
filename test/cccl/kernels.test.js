// CCCL in `device.compile`, on every device, and through NVRTC where there is no GPU.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { setEnvironment } from "../compiler/support.js";
import { compileWithNvrtc, needsCccl, needsNvrtc } from "../support/compilers.js";
import { needsCpu, needsGpu } from "../support/devices.js";
import { otherVersions } from "./versions.js";

const source = readFileSync(new URL("collectives.cu", import.meta.url), "utf8");

async function checkCollectives(device) {
  const keys = Int32Array.from({ length: 128 }, (_, index) => (index * 7919) % 1000);
  const [values, total] = [device.alloc("i32", keys.length), device.alloc("i32", 1)];
  await Promise.all([values.write(keys), total.write([0])]);
  const kernel = (await device.compile(source)).kernel("sortAndScan");
  kernel.launch({ grid: 1, block: 64 }, values, total);
  let sum = 0;
  const expected = keys.toSorted().map((key) => {
    sum += key;
    return sum;
  });
  assert.deepEqual(await values.read(), expected);
  assert.deepEqual([...(await total.read())], [sum]);
  assert.notEqual(kernel.info.path, "lanes");
}

async function open(t, id, options) {
  const device = await openDevice(id, options);
  t.after(() => device.dispose());
  return device;
}

describe("kernels with CCCL", needsCccl, () => {
  it("collectives and libcu++ [cpu]", needsCpu, async (t) => checkCollectives(await open(t, "cpu")));
  it("collectives and libcu++ [gpu]", needsGpu, async (t) => checkCollectives(await open(t, "gpu")));

  for (const { title, prefix, needs } of otherVersions) {
    it(`collectives and libcu++ of ${title}`, { skip: needsCpu.skip || needs.skip }, async (t) => {
      setEnvironment(t, { HIPTS_CCCL: prefix });
      await checkCollectives(await open(t, "cpu"));
    });
  }

  it("NVRTC compiles them, with the same int64_t as elsewhere", needsNvrtc, async () => {
    const sameType = "static_assert(cuda::std::is_same_v<cuda::std::int64_t, long>);";
    const { description, warnings } = await compileWithNvrtc(source + sameType);
    const { parameters } = description.kernels.find(({ name }) => name === "sortAndScan");
    assert.deepEqual([parameters.map(({ name }) => name), warnings], [["values", "total"], []]);
  });

  it("a shared variable's constructor is not run", needsCpu, async (t) => {
    const device = await open(t, "cpu");
    const module = await device.compile(`
      struct Counter { int value; __device__ Counter() { __trap(); } };
      template <int Count> __device__ int count() {
        /* é */ alignas(64) __shared__ Counter first[Count], second;
        if (threadIdx.x == 0) first[Count - 1].value = second.value = 0;
        __syncthreads();
        atomicAdd(&first[Count - 1].value, 1), atomicAdd(&second.value, 2);
        __syncthreads();
        return first[Count - 1].value + second.value + sizeof first + size_t(&second) % 64;
      }
      __global__ void run(int* out) { *out = count<2>() * 1000 + count<3>(); }`);
    const out = device.alloc("i32", 1);
    module.kernel("run").launch({ grid: 1, block: 10 }, out);
    assert.deepEqual([...(await out.read())], [38_042]);
  });

  it("the PTX that only CCCL is known to use", needsCpu, async (t) => {
    const device = await open(t, "cpu");
    const module = await device.compile(String.raw`
      #define IS_IN(space, pointer) ({ int is; asm("{.reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p;}" \
                                                   : "=r"(is) : "l"(pointer)); is; })
      #define SHIFT(name, amount) ({ int d; asm(name ".add %0, %1, %2, 1;" : "=r"(d) : "r"(-64), "r"(amount)); d; })
      __global__ void run(int* out) {
        __shared__ int shared;
        int local;
        unsigned long long policy;
        asm("createpolicy.fractional.L2::evict_last.b64 %0, 0.5;" : "=l"(policy));
        asm volatile("discard.global.L2 [%0], 128;" : : "l"(out) : "memory");
        const int results[] = {
          IS_IN("global", out), IS_IN("shared", out), IS_IN("shared", &shared), IS_IN("local", &local),
          SHIFT("vshr.u32.u32.u32.clamp", 28), SHIFT("vshr.s32.s32.u32.clamp", 99), SHIFT("vshl.u32.u32.u32.wrap", 33),
        };
        for (int i = 0; i < 7; i++) asm volatile("st.mmio.relaxed.sys.b32 [%0], %1;" : : "l"(out + i), "r"(results[i]));
      }`);
    const out = device.alloc("i32", 32);
    module.kernel("run").launch({ grid: 1, block: 1 }, out);
    assert.deepEqual([...(await out.read())].slice(0, 7), [1, 0, 1, 1, 16, 0, -127]);
  });

  it("CUB is refused in warps of 64", needsCpu, async (t) => {
    const device = await open(t, "cpu", { warpSize: 64 });
    await assert.rejects(device.compile("#include <cub/util_arch.cuh>"), { message: /need warps of 32 lanes/ });
  });
});
