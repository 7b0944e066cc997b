// What only a real GPU can show of the back end: bursts, calls that must not block, faults, and the driver's occupancy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { listDevices, openDevice } from "hipts";
import { loadArgumentSetters } from "#internal/backends/gpu/argument-setter.js";
import { Context } from "#internal/backends/gpu/context.js";
import { Driver } from "#internal/backends/gpu/driver.js";
import { nvidiaBackend } from "#internal/backends/gpu/index.js";
import { loadLibrary } from "#internal/backends/gpu/library.js";
import { nvidia } from "#internal/backends/gpu/nvidia.js";
import { bestBlockSize, occupancy } from "#internal/runtime/launch/occupancy.js";
import { compileWithNvrtc, needsNvrtc, requestFor } from "../support/compilers.js";
import { needsGpu } from "../support/devices.js";

const needsNvidia = { skip: !(await listDevices()).some(({ kind }) => kind === "nvidia") && "no NVIDIA GPU" };

const source = `
  // Each folds its argument and its shape into a state, so that any slip in order or parameters shows.
  __global__ void mix(unsigned* state, unsigned value) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *state = *state * 31 + value + gridDim.x + 7 * blockDim.x;
  }
  __global__ void mixBytes(unsigned short first, unsigned* state, unsigned char last) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *state = *state * 41 + first + 3 * last;
  }
  struct Some { unsigned values[40]; };
  __global__ void mixSome(unsigned* state, Some some) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *state = *state * 43 + some.values[39];
  }
  __global__ void idle() {}
  __global__ void addFromAll(unsigned* sum, unsigned value) { atomicAdd(sum, value); }
  __global__ void countBlocks(unsigned* counts) {
    if (threadIdx.x > 0) return;
    atomicAdd(counts, 1);
    counts[1] = gridDim.x + 100000 * gridDim.y + 10000000 * gridDim.z;
  }
  struct Wide { unsigned values[600]; };
  __global__ void mixWide(Wide wide, unsigned* state) {
    extern __shared__ unsigned scratch[];
    if (blockIdx.x > 0 || threadIdx.x > 0) return;
    volatile unsigned* last = &scratch[wide.values[0] / 4 - 1];
    *last = wide.values[599];
    *state = *state * 37 + *last;
  }
  __global__ void deepStack(unsigned* state, unsigned index) {
    volatile unsigned local[2000];
    for (unsigned i = 0; i < 2000; i++) local[i] = i;
    *state += local[index];
  }
  // Waits for the host, and gives up after some seconds so that a blocked host fails the test and does not hang it.
  __global__ void gate(volatile int* flag) {
    for (long long start = clock64(); flag[0] == 0 && clock64() - start < 8000000000;) {}
    flag[1] = flag[0];
  }`;

/** A kernel that keeps `live` values in registers and has `sharedBytes` of shared memory. */
function hungryKernel([live, sharedBytes], index) {
  return `extern "C" __global__ void hungry${index}(volatile float* data) {
    __shared__ volatile char shared[${sharedBytes}];
    float values[${live}];
    _Pragma("unroll") for (int i = 0; i < ${live}; i++) values[i] = data[i];
    shared[threadIdx.x] = 1;
    __syncthreads();
    _Pragma("unroll") for (int i = 0; i < ${live}; i++) data[i] = values[i] + shared[0];
  }`;
}
const hungrySource = [1, 30, 45, 70, 110, 200]
  .flatMap((live) => [1, 7000, 49152].map((sharedBytes) => [live, sharedBytes]))
  .map(hungryKernel)
  .join("\n");

it("the kernels for the tests on hardware compile", needsNvrtc, async () => {
  assert.equal((await compileWithNvrtc(source + hungrySource)).description.kernels.length, 27);
});

describe("on a GPU", needsGpu, () => {
  let device;
  let module;
  before(async () => {
    device = await openDevice("gpu");
    module = await device.compile(source);
  });
  after(() => device.dispose());

  /** Runs `work` while a kernel on the default stream waits for it to return. */
  async function behindGate(work) {
    const flag = device.allocHost("i32", 2);
    await device.synchronize();
    module.kernel("gate").launch({ grid: 1, block: 1 }, flag);
    await work();
    flag.array[0] = 1;
    await device.synchronize();
    assert.equal(flag.array[1], 1, "the host was blocked until the kernel gave up");
  }

  it("bursts and lone launches keep their order, shapes and arguments", async () => {
    const { maxSharedBytesPerBlock } = device.properties;
    const step = fc.record({
      isWide: fc.boolean(),
      grid: fc.integer({ min: 1, max: 300 }),
      block: fc.integer({ min: 1, max: 1024 }),
      dynamicSharedBytes: fc.constantFrom(4, 1024, maxSharedBytesPerBlock),
    });
    const wide = { values: new Array(600).fill(0) };
    const burst = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 5 }),
      fc.nat(700),
      fc.constantFrom(1, 2, 21, 1000),
      async (steps, length, runLength) => {
        const state = device.alloc("u32", 1);
        let expected = 0;
        for (let index = 0; index < length; index++) {
          const { isWide, ...config } = steps[index % steps.length];
          if (isWide) {
            Object.assign(wide.values, { 0: config.dynamicSharedBytes, 599: index });
            module.kernel("mixWide").launch(config, wide, state);
          } else {
            module.kernel("mix").launch(config, state, index);
          }
          if (index % runLength === 0) await undefined;
          expected = (expected * (isWide ? 37 : 31) + index + (isWide ? 0 : config.grid + 7 * config.block)) % 2 ** 32;
        }
        assert.equal((await state.read())[0], expected);
        state.dispose();
      },
    );
    await fc.assert(burst, { seed: 1, numRuns: 100 });
  });

  /** Loops over kernels with many sizes of argument, long enough for the device to set them. Returns the right state. */
  function launchSteadily(state, length, config, expected = 0) {
    const [mix, mixBytes, mixSome, idle] = ["mix", "mixBytes", "mixSome", "idle"].map((name) => module.kernel(name));
    const some = { values: new Array(40).fill(0) };
    for (let index = 0; index < length; index += 4) {
      some.values[39] = index;
      mix.launch(config, state, index);
      mixBytes.launch(config, index & 0xffff, state, index & 0xff);
      mixSome.launch(config, state, some);
      idle.launch(config);
      expected = (expected * 31 + index + config.grid + 7 * config.block) % 2 ** 32;
      expected = (expected * 41 + (index & 0xffff) + 3 * (index & 0xff)) % 2 ** 32;
      expected = (expected * 43 + index) % 2 ** 32;
    }
    return expected;
  }

  it("long loops keep their order and arguments, as their shapes change and modules come and go", async () => {
    const state = device.alloc("u32", 1);
    let expected = 0;
    for (let round = 1; round <= 24; round++) {
      expected = launchSteadily(state, 12_000, { grid: round, block: 32 + (round >> 1) }, expected);
      if (round % 4 > 0) continue;
      // A deeper stack makes the driver move every kernel's local memory.
      const deeper = await device.compile(source.replace("local[2000]", `local[${2000 + 100 * round}]`));
      if (round % 12 === 0) deeper.dispose();
    }
    assert.equal((await state.read())[0], expected);
  });

  it("every block of long loops on several streams gets its own launch's arguments", async () => {
    const [addFromAll, grid, length] = [module.kernel("addFromAll"), 4 * device.properties.multiprocessors, 20_000];
    const streams = ["normal", "normal", "high"].map((priority) => device.createStream({ priority }));
    const sums = streams.map(() => device.alloc("u32", length));
    for (let index = 0; index < length; index++) {
      for (const [which, stream] of streams.entries()) {
        addFromAll.launch({ grid, block: 1, stream }, sums[which].subarray(index), index + which);
      }
    }
    for (const [which, sum] of sums.entries()) {
      assert.deepEqual(
        await sum.read(),
        Uint32Array.from({ length }, (_, index) => grid * (index + which)),
      );
    }
    for (const stream of streams) stream.dispose();
  });

  it("every launch of a long loop gets its own grid", async () => {
    const [countBlocks, length] = [module.kernel("countBlocks"), 30_000];
    const counts = device.alloc("u32", 2 * length);
    // The graphs are built for one block. Some later grids are far larger than the card, and some are as at first.
    const gridOf = (index) => {
      if (index < length / 3 || index % 5 === 0) return [1, 1, 1];
      return index % 997 === 0 ? [70_000, 1, 1] : [1 + (index % 37), 1 + (index % 7), 1 + (index % 11)];
    };
    const expected = [];
    for (let index = 0; index < length; index++) {
      const [x, y, z] = gridOf(index);
      countBlocks.launch({ grid: [x, y, z], block: 64 }, counts.subarray(2 * index));
      expected.push(x * y * z, x + 100_000 * y + 10_000_000 * z);
    }
    assert.deepEqual([...(await counts.read())], expected);
  });

  it("long loops of many shapes run while a kernel on another stream waits", async () => {
    const state = device.alloc("u32", 1);
    const stream = device.createStream();
    let expected = 0;
    // These loops want more graph nodes than the driver has at first.
    await behindGate(async () => {
      for (let block = 1; block <= 24; block++) {
        expected = launchSteadily(state, 4000, { grid: 1, block, stream }, expected);
        await stream.synchronize();
      }
    });
    await behindGate(() => {
      stream.waitEvent(device.defaultStream.record());
      expected = launchSteadily(state, 4000, { grid: 1, block: 24, stream }, expected);
    });
    stream.dispose();
    assert.equal((await state.read())[0], expected);
  });

  it("bursts go on after a module that they used is unloaded", async () => {
    const state = device.alloc("u32", 1);
    for (const amount of [1, 2, 3]) {
      const adder = await device.compile(`__global__ void add(unsigned* state) { *state += ${amount}; }`);
      for (let index = 0; index < 300; index++) adder.kernel("add").launch({ grid: 1, block: 1 }, state);
      adder.dispose();
      await device.synchronize();
    }
    assert.equal((await state.read())[0], 1800);
  });

  it("many streams are made and filled while a kernel waits", async () => {
    const states = Array.from({ length: 100 }, () => device.alloc("u32", 1));
    await behindGate(() => {
      const event = device.defaultStream.record();
      for (const state of states) {
        const stream = device.createStream();
        stream.waitEvent(event);
        for (let index = 0; index < 500; index++) {
          module.kernel("mix").launch({ grid: 1, block: 1, stream }, state, 0);
          stream.flush();
        }
        stream.dispose();
      }
    });
    const expected = new Array(500).fill(8).reduce((state, value) => (state * 31 + value) % 2 ** 32);
    for (const state of states) assert.equal((await state.read())[0], expected);
  });

  it("the first launch of a kernel with a large stack does not wait for a running kernel", async () => {
    const state = device.alloc("u32", 1);
    await behindGate(() => module.kernel("deepStack").launch({ grid: 1, block: 1 }, state, 1999));
    assert.equal((await state.read())[0], 1999);
  });

  it("a copy from pinned memory to pinned memory does not wait for a running kernel", async () => {
    const [from, to] = [device.allocHost("u32", 4), device.allocHost("u32", 4)];
    from.array.fill(5);
    await behindGate(() => from.copyTo(to));
    assert.deepEqual([...to.array], [5, 5, 5, 5]);
  });

  it("a large graph is launched behind a running kernel", async () => {
    const state = device.alloc("u32", 1);
    const graph = device.capture((stream) => {
      for (let index = 0; index < 20_000; index++)
        module.kernel("deepStack").launch({ grid: 1, block: 1, stream }, state, 1);
    });
    const executable = graph.instantiate();
    await behindGate(() => executable.launch());
    await behindGate(() => {
      for (let replay = 0; replay < 3; replay++) executable.launch();
    });
    assert.equal((await state.read())[0], 80_000);
  });

  it("a large graph is made and launched while a kernel waits for a handler", async () => {
    const [state, stream] = [device.alloc("u32", 1), device.createStream()];
    const graph = device.capture((stream) => {
      for (let index = 0; index < 30_000; index++)
        module.kernel("addFromAll").launch({ grid: 1, block: 1, stream }, state, 1);
    });
    const hostcalls = { pause: () => graph.instantiate().launch({ stream }) };
    const caller = await device.compile("HIPTS_HOSTCALL(pause, void()); __global__ void call() { pause(); }", {
      hostcalls,
    });
    caller.kernel("call").launch({ grid: 1, block: 1 });
    await device.defaultStream.synchronize();
    assert.equal((await state.read({ stream }))[0], 30_000);
    stream.dispose();
  });

  it("thousands of lone launches and replays are queued behind a running kernel", async () => {
    const state = device.alloc("u32", 1);
    const addOne = (stream) => module.kernel("deepStack").launch({ grid: 1, block: 1, stream }, state, 1);
    const graph = device.capture((stream) => {
      for (let index = 0; index < 10; index++) addOne(stream);
    });
    const executable = graph.instantiate();
    await behindGate(async () => {
      for (let index = 0; index < 1500; index++) {
        addOne();
        executable.launch();
        await undefined;
      }
    });
    assert.equal((await state.read())[0], 1500 * 11);
  });

  it("another handle opens, works and is disposed of while a kernel waits", () =>
    behindGate(async () => {
      const other = await openDevice("gpu");
      assert.deepEqual([...(await (await other.upload(Uint32Array.of(7))).read())], [7]);
      await other.dispose();
    }));

  it("a terminated worker's memory comes back", async () => {
    const bytes = Math.floor(device.properties.totalMemory / 4);
    const worker = new Worker(new URL("hold-memory.js", import.meta.url), { workerData: bytes });
    await once(worker, "message");
    const { free } = device.memoryInfo();
    await worker.terminate();
    // Other tests come and go on the same GPU.
    assert.ok(device.memoryInfo().free > free + bytes / 4);
  });
});

describe("on an NVIDIA GPU", needsNvidia, () => {
  it("the driver has every symbol that the table names", () => {
    assert.deepEqual([...loadLibrary(nvidia).missing], ["deviceProperties", "activeBlocks", "createMaskedStream"]);
  });

  it("the driver loads the kernels that set a graph's arguments", async () => {
    const context = await Context.join(new Driver(nvidia, loadLibrary(nvidia)), 0, assert.fail);
    assert.equal(loadArgumentSetters(context, 1024).length > 0, context.get("version") >= 12_040);
    await context.leave(assert.fail);
  });

  it("a handle's context is the primary one, and outlives the handle for its other users", async () => {
    const { calls, handle } = loadLibrary(nvidia);
    const [primary, current, address] = [0, 1, 2].map(() => new BigUint64Array(1));
    const device = await openDevice("nvidia:0");
    assert.equal(calls.retainContext(primary, 0), 0);
    await device.alloc("u8", 1).read();
    assert.equal(handle.func("int cuCtxGetCurrent(void *)")(current), 0);
    assert.deepEqual(current, primary);
    assert.equal(calls.allocateDevice(address, 16), 0);
    await device.dispose();
    assert.deepEqual([calls.freeDevice(Number(address[0])), calls.releaseContext(0)], [0, 0]);
  });

  it("a grid that does not suit a kernel's clusters is refused, also in a long loop", async (t) => {
    const device = await openDevice("nvidia:0");
    t.after(() => device.dispose());
    if (Number(device.properties.architecture.slice("sm_".length)) < 90) return t.skip("no clusters");
    const module = await device.compile(
      "__global__ void __cluster_dims__(2, 1, 1) pairs(unsigned* blocks) { atomicAdd(blocks, 1); }",
    );
    const blocks = device.alloc("u32", 1);
    const launchAll = (gridOf) => {
      for (let index = 0; index < 20_000; index++)
        module.kernel("pairs").launch({ grid: gridOf(index), block: 1 }, blocks);
    };
    launchAll((index) => (index < 15_000 ? 2 : 4));
    assert.deepEqual([...(await blocks.read())], [50_000]);
    launchAll((index) => (index === 15_000 ? 3 : 2));
    await assert.rejects(device.synchronize(), { message: /cluster/i });
  });

  it("a fault loses the device and lists the recent launches", () => {
    const script = fileURLToPath(new URL("fault.js", import.meta.url));
    const { waited, lost, reopened } = JSON.parse(execFileSync(process.execPath, [script], { encoding: "utf8" }));
    assert.equal(waited.code, "hipErrorIllegalAddress");
    assert.match(lost.message, /Recent launches: harmless, wild/);
    assert.match(reopened, /^works$|until the process is started again/);
  });

  it("occupancy and the best block size agree with the driver", async () => {
    const { handle } = loadLibrary(nvidia);
    const activeBlocksOf = handle.func("int cuOccupancyMaxActiveBlocksPerMultiprocessor(void *, size_t, int, size_t)");
    const bestOf = handle.func("int cuOccupancyMaxPotentialBlockSize(void *, void *, size_t, void *, size_t, int)");
    const device = await nvidiaBackend.open(0, {});
    const compiled = await device.compiler.compile(requestFor(hungrySource));
    const module = await device.load(compiled);
    const answer = new Int32Array(1);
    const limits = new Set();
    for (const kernel of compiled.description.kernels.map((signature) => module.kernel(signature))) {
      for (const dynamic of [0, 1, 3000, 14_000]) {
        const subject = JSON.stringify({ ...kernel.info, dynamic });
        assert.equal(bestOf(new Int32Array(1), answer, kernel.handle, null, dynamic, 0), 0);
        assert.equal(bestBlockSize(device.properties, kernel.info, dynamic), answer[0], subject);
        for (let threads = 1; threads <= 1024; threads += 11) {
          const { activeBlocks, limitedBy } = occupancy(device.properties, kernel.info, threads, dynamic);
          assert.equal(activeBlocksOf(answer, kernel.handle, threads, dynamic), 0);
          assert.equal(activeBlocks, answer[0], `${threads} threads, ${subject}`);
          limits.add(limitedBy);
        }
      }
    }
    assert.deepEqual([...limits].sort(), ["blocks", "registers", "sharedMemory", "warps"]);
    module.dispose();
    await device.dispose();
  });
});
