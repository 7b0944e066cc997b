// What hipts does about each of the ways in which AMD's runtime differs from CUDA's driver, on the simulated one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { openDevice } from "hipts";
import { amd } from "#internal/backends/gpu/amd.js";
import { GpuBackend } from "#internal/backends/gpu/backend.js";
import { ffi } from "#internal/base/ffi.js";
import { selfTest } from "#internal/cli/self-test.js";
import { execute } from "../cli/support.js";
import { folderWith, setEnvironment } from "../compiler/support.js";
import { gate, range } from "../hostcall/support.js";
import { needsSimulatedAmd, simulatedAmdEnvironment } from "./simulated-amd/build.js";
import "./simulated-amd/use.js";

const callingSource = `HIPTS_HOSTCALL(ask, int(int));
__global__ void asking(int* out, int value) { *out = ask(value); }`;
const plainSource = `#include <cooperative_groups.h>
__global__ void add(int* out, int value) { *out += value; }
__global__ void together(int* out) {
  atomicAdd(out, 1);
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0 && threadIdx.x == 0) out[1] = out[0];
}`;
const one = { grid: 1, block: 1 };

describe("AMD's runtime, simulated", { ...needsSimulatedAmd, timeout: 120_000 }, () => {
  let device;
  let add;
  let together;
  let count;
  let environment;
  before(async () => {
    environment = await simulatedAmdEnvironment();
    process.env.HIPTS_HIP_RUNTIME = environment.HIPTS_HIP_RUNTIME;
    count = ffi().load(environment.HIPTS_HIP_RUNTIME).func("int simulatedCount(const char *)");
    device = await openDevice("amd");
    const module = await device.compile(plainSource);
    [add, together] = [module.kernel("add"), module.kernel("together")];
  });
  after(async () => {
    await device.dispose();
    assert.equal(count("objects"), 0, "all that was made has been given back");
  });

  async function withDevice(t, settings) {
    setEnvironment(t, settings);
    const opened = await openDevice("amd");
    t.after(() => opened.dispose());
    return opened;
  }

  /** Launches, copies, launches cooperatively and replays a graph, on each of more streams than there are queues. */
  async function useManyStreams() {
    for (const stream of range(9).map(() => device.createStream())) {
      const out = device.alloc("i32", 2, { stream });
      add.launch({ ...one, stream }, out, 1);
      together.launch({ grid: 2, block: 1, cooperative: true, stream }, out);
      const graph = device.capture((inner) => range(2).map(() => add.launch({ ...one, stream: inner }, out, 1)));
      graph.instantiate().launch({ stream });
      assert.deepEqual([...(await out.read({ stream }))], [5, 3]);
    }
  }

  it("lets a handler use any stream, whatever is queued behind its caller", async () => {
    const queued = gate();
    const ask = (value) => queued.then(useManyStreams).then(() => value);
    const asking = (await device.compile(callingSource, { hostcalls: { ask } })).kernel("asking");
    const outs = range(4).map(() => device.alloc("i32", 2));
    const graph = device.capture((stream) => range(2).map(() => add.launch({ ...one, stream }, outs[1], 1)));
    const followers = [
      (stream) => outs[0].copyTo(device.alloc("i32", 2, { stream }), { stream }),
      (stream) => graph.instantiate().launch({ stream }),
      (stream) => together.launch({ grid: 1, block: 1, cooperative: true, stream }, outs[2]),
      () => add.launch({ ...one, stream: device.createStream() }, outs[3], 1),
    ];
    for (const [index, follow] of followers.entries()) {
      const stream = device.createStream();
      add.launch({ ...one, stream }, outs[index], 100);
      asking.launch({ ...one, stream }, outs[index], 10);
      add.launch({ ...one, stream }, outs[index], 10);
      follow(stream);
    }
    queued.open();
    await device.synchronize();
    assert.deepEqual(await Promise.all(outs.map(async (out) => (await out.read())[0])), [20, 22, 21, 21]);
  });

  it("keeps cooperative launches back behind one that calls the host", async () => {
    const answer = gate();
    const asking = (await device.compile(callingSource, { hostcalls: { ask: () => answer } })).kernel("asking");
    const [asked, counted] = [device.alloc("i32", 1), device.alloc("i32", 2)];
    await device.synchronize();
    asking.launch({ ...one, cooperative: true, stream: device.createStream() }, asked, 0);
    together.launch({ ...one, cooperative: true, stream: device.createStream() }, counted);
    for (const stream of range(9).map(() => device.createStream()))
      await device.alloc("i32", 1, { stream }).read({ stream });
    answer.open(7);
    assert.deepEqual([...(await asked.read()), ...(await counted.read())], [7, 1, 1]);
  });

  it("has callers on more streams than can have a queue each take turns", async () => {
    const ask = (value) => setTimeout(5, value);
    const asking = (await device.compile(callingSource, { hostcalls: { ask } })).kernel("asking");
    const out = device.alloc("i32", 50);
    await device.synchronize();
    for (const at of range(50)) asking.launch({ ...one, stream: device.createStream() }, out.subarray(at, at + 1), at);
    assert.deepEqual([...(await out.read())], range(50));
  });

  it("launches a graph's cooperative kernel cooperatively", async () => {
    const out = device.alloc("i32", 2);
    const graph = device.capture((stream) => {
      out.fill(0, { stream });
      add.launch({ ...one, stream }, out, 100);
      together.launch({ grid: 4, block: 32, cooperative: true, stream }, out);
      add.launch({ ...one, stream }, out, 1000);
    });
    graph.instantiate().launch();
    assert.deepEqual([...(await out.read())], [1228, 228]);
  });

  it("sizes a cooperative launch by the runtime's occupancy", async () => {
    const shape = { block: 32, dynamicSharedBytes: 32 * 1024 };
    const expected = { activeBlocks: 2, activeWarps: 2, limitedBy: "sharedMemory", maxCooperativeBlocks: 64 };
    assert.deepEqual(together.occupancy(shape), expected);
    const out = device.alloc("i32", 2);
    assert.throws(() => together.launch({ ...shape, grid: 65, cooperative: true }, out), /at most 64 blocks/);
    together.launch({ ...shape, grid: 64, cooperative: true }, out);
    assert.deepEqual([...(await out.read())], [2048, 2048]);
  });

  it("refuses a cooperative launch on a GPU that has none, and goes on", async (t) => {
    const plain = await withDevice(t, { SIMULATED_COOPERATIVE: "0" });
    const [kernel, out] = [(await plain.compile(plainSource)).kernel("add"), plain.alloc("i32", 1)];
    assert.throws(() => kernel.launch({ ...one, cooperative: true }, out, 1), { kind: "unsupported" });
    kernel.launch(one, out, 2);
    assert.deepEqual([...(await out.read())], [2]);
  });

  it("refuses 2^32 threads along an axis, at the call", () => {
    assert.throws(() => add.launch({ grid: 2 ** 22, block: 1024 }, null, 0), /at most 4294967295 threads along each/);
  });

  it("fills thousands of rows with few commands", async () => {
    const rows = 3001;
    const plane = device.allocPitched("u32", [3, rows]);
    for (const [value, most] of [
      [0x07070707, 1],
      [0x01020304, 13],
    ]) {
      plane.fill(1);
      await device.synchronize();
      const before = count("commands");
      plane.region([1, 0], [2, rows]).fill(value);
      assert.ok(count("commands") - before <= most + 1, `${count("commands") - before} commands`);
      assert.deepEqual(
        [...(await plane.read())],
        range(rows).flatMap(() => [1, value, value]),
      );
    }
  });

  it("uses pinned memory for managed memory that the host could not touch beside a kernel", async (t) => {
    const pinning = await withDevice(t, { SIMULATED_CONCURRENT_MANAGED: "0" });
    const shared = pinning.allocManaged("i32", 1);
    shared.array[0] = 4;
    (await pinning.compile(plainSource)).kernel("add").launch(one, shared, 3);
    assert.deepEqual([...(await shared.read()), count("managedAllocations")], [7, 0]);
    device.allocManaged("i32", 1);
    assert.equal(count("managedAllocations"), 1);
  });

  it("refuses by name the textures that it would fail on, or sample wrongly", async (t) => {
    const refuses = (make, pattern) => assert.throws(make, { kind: "unsupported", message: pattern });
    const array = device.allocTextureArray("f32", [4, 4]);
    refuses(
      () => device.allocTextureArray("f32", [4, 4], { cube: true }),
      /amd:0 \(gfx1100\) does not support cube maps/,
    );
    refuses(() => device.allocTextureArray("f32", [4, 4], { levels: 2 }), /mipmaps/);
    refuses(() => device.allocTextureArray("f32", [16385, 1]), /past 16384 by 16384/);
    refuses(() => device.createTexture(array, { addressMode: "border", borderColor: [1, 0, 0, 0] }), /border colour/);
    const mixed = { addressMode: ["wrap", "clamp"], normalizedCoordinates: true };
    refuses(() => device.createTexture(array, mixed), /modes that differ/);
    device.createTexture(array, { addressMode: ["border", "border", "clamp"], mipmapBias: 1 });
    const newer = await withDevice(t, { SIMULATED_VERSION: "70051831" });
    newer.createTexture(newer.allocTextureArray("f32", [4, 4]), mixed);
    setEnvironment(t, { SIMULATED_IMAGES: "0" });
    refuses(() => device.allocTextureArray("f32", [4, 4]), /does not support textures/);
  });

  it("frees what a terminated worker held", async () => {
    await device.synchronize();
    await setTimeout(30);
    const objects = count("objects");
    const execArgv = [
      "--conditions=hipts-unbundled",
      "--import",
      new URL("simulated-amd/use.js", import.meta.url).href,
    ];
    const worker = new Worker(new URL("../hostcall/scenarios.js", import.meta.url), {
      argv: ["beTerminated", "amd"],
      execArgv,
    });
    await once(worker, "message");
    assert.ok(count("objects") > objects);
    await worker.terminate();
    assert.equal(count("objects"), objects);
  });

  it("serves a kernel under AMD_SERIALIZE_KERNEL", async () => {
    const script = fileURLToPath(new URL("../hostcall/scenarios.js", import.meta.url));
    const env = { ...environment, AMD_SERIALIZE_KERNEL: "3" };
    const { stdout } = await execute(process.execPath, [script, "interleaved", "amd"], { env });
    assert.equal(stdout, "kernel 0\nhandler 0\nkernel 1\nhandler 1\n");
  });

  it("passes the self-test, which outlasts a step that hangs", async (t) => {
    setEnvironment(t, { ...environment, SIMULATED_IMAGES: "0" });
    const summary = (results) => results.map(({ name, status }) => `${name} ${status}`).join(", ");
    const expected =
      "launch ok, copies ok, hostcall ok, printf ok, graph ok, texture unsupported, cooperative launch ok";
    assert.equal(summary(await selfTest("amd")), expected);
    for (const { status, detail } of await selfTest("amd", 0.001)) {
      assert.deepEqual([status, detail], ["failed", "it did not finish in 0.001 s"]);
    }
  });

  describe("starting", () => {
    const list = (deviceFile, changes) =>
      new GpuBackend({ ...amd, hardware: { ...amd.hardware, deviceFile }, ...changes }).listDevices();

    it("takes a failure for no GPU only where the system has none, or it is hidden", async (t) => {
      const folder = folderWith(t, { kfd: "" });
      for (const status of ["100", "101"]) {
        setEnvironment(t, { SIMULATED_INIT_STATUS: status });
        assert.deepEqual(await list(join(folder, "absent")), []);
        await assert.rejects(list(join(folder, "kfd")), { kind: "driver", message: /group `render`.*"cpu"/ });
        delete process.env.SIMULATED_INIT_STATUS;
      }
      setEnvironment(t, { SIMULATED_INIT_STATUS: "100", HIP_VISIBLE_DEVICES: "-1" });
      assert.deepEqual(await list(join(folder, "kfd")), []);
    });

    it("refuses a release before 6.2", async (t) => {
      setEnvironment(t, { SIMULATED_VERSION: "60140093" });
      await assert.rejects(list("/absent"), { message: /is of ROCm 6\.1, and hipts needs ROCm 6\.2 or later/ });
    });

    it("looks where hiprtc is looked for, and says why a library there does not load", async (t) => {
      const folder = folderWith(t, { kfd: "", "lib/libamdhip64.so.7": "no library" });
      setEnvironment(t, { HIPTS_HIP_RUNTIME: "", ROCM_PATH: "", HIP_PATH: "", CONDA_PREFIX: folder });
      const [first] = amd.libraries;
      assert.equal(first, join(folder, "lib/libamdhip64.so.7"));
      assert.deepEqual(await list(join(folder, "absent"), { libraries: [first] }), []);
      await assert.rejects(list(join(folder, "kfd"), { libraries: [first] }), /libamdhip64\.so\.7 does not load: ./);
    });
  });
});
