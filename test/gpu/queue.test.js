// The back end over a simulated driver: order, batching, back-pressure, failures and clean-up, with no GPU.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterEach, before, describe, it } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { GpuBackend } from "#internal/backends/gpu/backend.js";
import { nvidia } from "#internal/backends/gpu/nvidia.js";
import { addressOf, ffi, viewMemory, writeAddress } from "#internal/base/ffi.js";
import { build, cudaInclude, needsCudaHeaders } from "./native.js";

const table = { ...nvidia, createCompiler: async () => undefined };
const signatures = ["append", "appendNegated", "appendInClusters", "gate", "fault", "timeOut", "refused"].map(
  (name) => ({
    name,
    symbol: name,
    parameters: [{ offset: 0 }, { offset: 8 }],
    argumentBytes: 12,
  }),
);
const marker = { kind: "marker", timer: undefined };
const upTo = (length) => Array.from({ length }, (_, index) => index + 1);

let count;
let setInitStatus;
let setKnowsPtx;
const kernelsSent = () => count("launches") + count("graphNodes");

/** A device, and a log that its kernels append to. */
async function open(index = 0) {
  const lost = [];
  const failures = [];
  const device = await new GpuBackend(table).open(index, { onLost: (error) => lost.push(error) });
  const module = await device.load({ binary: new Uint8Array(1), description: { kernels: signatures, globals: [] } });
  const bytes = 1 << 20;
  const address = device.allocate("host", bytes);
  const memory = new Int32Array(viewMemory(address, bytes)).fill(0);
  const gateIndex = memory.length - 1;
  const queues = [];
  return {
    device,
    lost,
    failures,
    address,
    memory,
    log: () => [...memory.subarray(1, 1 + memory[0])],
    openGate: () => memory.fill(1, gateIndex),
    createQueue() {
      queues.push(device.createQueue({ priority: "normal", onFailure: (...failure) => failures.push(failure) }));
      return queues.at(-1);
    },
    launch(name, value = 1, blocks = 1, threads = 1) {
      const view = new DataView(new ArrayBuffer(16));
      writeAddress(view, 0, name === "gate" ? address + 4 * gateIndex : address);
      view.setInt32(8, value, true);
      return {
        kind: "launch",
        kernel: module.kernel(signatures.find((signature) => signature.name === name)),
        grid: [blocks, 1, 1],
        block: [threads, 1, 1],
        dynamicSharedBytes: 0,
        cooperative: false,
        args: { view, words: new Int32Array(view.buffer), address: addressOf(view) },
        argsOffset: 0,
        callerTag: 0,
      };
    },
    async dispose() {
      device.postponeReleases(() => {
        for (const queue of queues) queue.dispose();
        module.dispose();
        device.free("host", address, bytes);
      });
      await device.dispose();
    },
  };
}

/** Submits as the runtime does, and returns the last ticket. */
async function submitAll(queue, commands) {
  let ticket = 0;
  for (const command of commands) {
    for (ticket = queue.submit(command); typeof ticket !== "number"; ticket = queue.submit(command)) await ticket;
  }
  return ticket;
}

async function run(queue, commands) {
  await queue.wait(await submitAll(queue, commands));
}

/** A test that gets an open device, and checks that all it made is given back. */
function withDevice(name, body) {
  it(name, async () => {
    const objects = count("objects");
    const gpu = await open();
    await body(gpu, gpu.createQueue());
    await gpu.dispose();
    if (gpu.lost.length === 0) assert.equal(count("objects"), objects);
  });
}

/** How much each of the driver's counts grows during `work`. */
async function countDuring(names, work) {
  const start = names.map((name) => count(name));
  await work();
  return names.map((name, index) => count(name) - start[index]);
}

describe("the GPU back end, on a simulated driver", needsCudaHeaders, () => {
  before(() => {
    const source = readFileSync(new URL("simulated-driver.cpp", import.meta.url));
    const path = build("libcuda.so", source, ["-shared", "-fPIC", "-isystem", cudaInclude, "-lstdc++"]);
    process.env.HIPTS_CUDA_DRIVER = path;
    const library = ffi().load(path);
    count = library.func("int simulatedCount(const char *)");
    setInitStatus = library.func("void simulatedSetInitStatus(int)");
    setKnowsPtx = library.func("void simulatedSetKnowsPtx(bool)");
  });

  afterEach(() => assert.equal(count("hazards"), 0, "a call would have blocked, or is undefined"));

  it("lists devices; none is an empty list, and an unusable one an error", async () => {
    const list = (status) => {
      setInitStatus(status);
      return new GpuBackend(table).listDevices();
    };
    assert.deepEqual(await list(100), []);
    assert.deepEqual(await list(34), []);
    await assert.rejects(list(803), {
      kind: "driver",
      message: /cannot be used: a simulated failure \(status 803.*kernel module/,
    });
    const names = (await list(0)).map(({ id, name, architecture }) => `${id} ${name} ${architecture}`);
    assert.deepEqual(names, ["nvidia:0 Simulated GPU sm_90", "nvidia:1 Simulated GPU sm_90"]);
    await assert.rejects(open(2), { code: "hipErrorNoDevice", message: /nvidia:2/ });
  });

  it("takes a missing library for no GPU, unless a setting names it", async () => {
    const absent = { ...table, setting: "UNSET", libraries: ["libnowhere.so"] };
    assert.deepEqual(await new GpuBackend(absent).listDevices(), []);
    process.env.MISTAKEN = "/nowhere/libcuda.so";
    const named = new GpuBackend({ ...table, setting: "MISTAKEN" });
    await assert.rejects(named.listDevices(), { kind: "toolchain", message: /MISTAKEN names \/nowhere\/libcuda.so/ });
  });

  withDevice("loses one feature to a missing symbol, and gives 0 for no memory", async ({ device }) => {
    assert.throws(() => device.allocate("managed", 16), { kind: "unsupported", message: /cuMemAllocManaged/ });
    assert.equal(device.allocate("device", 2 ** 40), 0);
  });

  withDevice("sends a lone launch at once, and waits for it without an event", async (gpu, queue) => {
    const graphNodes = count("graphNodes");
    for (const value of upTo(40)) {
      const before = kernelsSent();
      queue.submit(gpu.launch("append", value));
      assert.equal(kernelsSent(), before + 1);
      assert.deepEqual(await countDuring(["records"], () => run(queue, [marker])), [0]);
    }
    assert.deepEqual(gpu.log(), upTo(40));
    assert.ok(count("graphNodes") > graphNodes + 20, "a kernel that is launched often gets a graph");
  });

  for (const [length, period] of [
    [100, 1],
    [100, 3],
    [10_000, 1],
    [10_000, 3],
  ]) {
    withDevice(`sends bursts of ${length} that repeat every ${period} through reused graphs`, async (gpu, queue) => {
      const negated = (value) => value % period === 2;
      const burst = async (blocks) => {
        gpu.memory[0] = 0;
        const launch = (value) => gpu.launch(negated(value) ? "appendNegated" : "append", value, blocks);
        await run(queue, upTo(length).map(launch));
        assert.deepEqual(
          gpu.log(),
          upTo(length).map((value) => (negated(value) ? -value : value) * blocks),
        );
      };
      for (const blocks of upTo(4)) await burst(blocks);
      const [launches, built] = await countDuring(["launches", "instantiations"], () => burst(5));
      assert.ok(launches <= length / 20, `${launches} went one by one`);
      assert.ok(built <= length / 1000, `${built} graphs were built`);
    });
  }

  /** Runs a burst, checks what it did, and returns how many nodes the host changed for it. */
  async function nodeUpdatesOfBurst(
    gpu,
    queue,
    length,
    { name = "append", blocksOf = () => 1, threadsOf = () => 1 } = {},
  ) {
    gpu.memory[0] = 0;
    const values = upTo(length).map((value) => value + count("graphNodes"));
    const launches = values.map((value, index) => gpu.launch(name, value, blocksOf(index), threadsOf(index)));
    const [updates] = await countDuring(["nodeUpdates"], () => run(queue, launches));
    assert.deepEqual(
      gpu.log(),
      values.map((value, index) => value * blocksOf(index) * threadsOf(index)),
    );
    return updates;
  }

  withDevice("has the device set the arguments of a loop whose blocks stay the same", async (gpu, queue) => {
    await nodeUpdatesOfBurst(gpu, queue, 50_000);
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000)) < 500);
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000, { threadsOf: (index) => 1 + (index % 101) })) > 4500);
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000, { threadsOf: (index) => (index === 3000 ? 2 : 1) })) < 500);
  });

  withDevice("has the device set changing grids too, unless the kernel has clusters", async (gpu, queue) => {
    const blocksOf = (index) => 1 + (index % 101);
    await nodeUpdatesOfBurst(gpu, queue, 10_000);
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000, { blocksOf })) < 500);
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000)) < 500, "the first grid is set again");
    await nodeUpdatesOfBurst(gpu, queue, 10_000, { name: "appendInClusters" });
    assert.ok((await nodeUpdatesOfBurst(gpu, queue, 5000, { name: "appendInClusters", blocksOf })) > 4500);
  });

  withDevice("gives up the graphs of earlier shapes, though not beside a waiting kernel", async (gpu, queue) => {
    const gated = gpu.createQueue();
    const ticket = gated.submit(gpu.launch("gate"));
    await nodeUpdatesOfBurst(gpu, queue, 140_000, { threadsOf: (index) => 1 + Math.floor(index / 5000) });
    queue.completed();
    const whileCrowded = await nodeUpdatesOfBurst(gpu, queue, 20_000, { threadsOf: () => 100 });
    gpu.openGate();
    await gated.wait(ticket);
    queue.completed();
    const afterwards = await nodeUpdatesOfBurst(gpu, queue, 20_000, { threadsOf: () => 100 });
    assert.ok(whileCrowded > 19_000 && afterwards < 10_000, `${whileCrowded}, then ${afterwards}`);
  });

  withDevice("unloads a module while another's long loop runs", async (gpu, queue) => {
    const ticket = await submitAll(
      queue,
      upTo(5000).map((value) => gpu.launch("append", value)),
    );
    (await gpu.device.load({ binary: new Uint8Array(1), description: { kernels: [], globals: [] } })).dispose();
    await queue.wait(ticket);
    assert.deepEqual(gpu.log(), upTo(5000));
  });

  it("changes every node from the host with a driver that is too old for that", async () => {
    setKnowsPtx(false);
    const gpu = await open().finally(() => setKnowsPtx(true));
    assert.ok((await nodeUpdatesOfBurst(gpu, gpu.createQueue(), 10_000)) > 9500);
    await gpu.dispose();
  });

  withDevice("sends the end of a burst by the next microtask, on flush, or when polled", async (gpu, queue) => {
    const ends = [() => Promise.resolve(), () => queue.flush(), () => void (queue.completed() + queue.completed())];
    for (const end of ends) {
      const before = kernelsSent();
      for (const value of upTo(3)) queue.submit(gpu.launch("append", value));
      const ending = end();
      if (ending) await ending;
      assert.equal(kernelsSent(), before + 3);
      await run(queue, [marker]);
    }
  });

  withDevice("fails a refused launch alone, in a burst too", async (gpu, queue) => {
    assert.throws(() => queue.submit(gpu.launch("refused")), { code: "hipErrorLaunchOutOfResources" });
    const burst = (refused) => upTo(200).map((value) => gpu.launch(value === refused ? "refused" : "append", value));
    await run(queue, burst());
    await run(queue, burst(150));
    assert.deepEqual(gpu.log(), [...upTo(200), ...upTo(200).toSpliced(149, 1)]);
    assert.deepEqual(
      gpu.failures.map(([ticket, error]) => [ticket, error.code]),
      [[350, "hipErrorLaunchOutOfResources"]],
    );
  });

  withDevice("refuses work behind a waiting kernel, without spinning, while other queues go on", async (gpu, queue) => {
    queue.submit(gpu.launch("gate"));
    const behind = run(
      queue,
      upTo(5000).map((value) => gpu.launch("append", value)),
    );
    await run(gpu.createQueue(), [gpu.launch("append", 0)]);
    await setTimeout(30);
    assert.ok(!process.getActiveResourcesInfo().includes("Immediate"));
    assert.deepEqual([gpu.log(), queue.completed()], [[0], 0]);
    gpu.openGate();
    await behind;
    assert.deepEqual(gpu.log(), [0, ...upTo(5000)]);
  });

  withDevice("shares the driver's room among many stalled queues, and leaves some for another", async (gpu, queue) => {
    const commands = [gpu.launch("gate"), ...upTo(500).map(() => gpu.launch("append", 1))];
    const stalled = upTo(12).map(() => run(gpu.createQueue(), commands));
    await run(queue, commands.slice(1));
    assert.equal(gpu.log().length, 500);
    gpu.openGate();
    await Promise.all(stalled);
    assert.equal(gpu.log().length, 13 * 500);
  });

  withDevice("keeps room in the driver for the batches that stalled queues are still gathering", async (gpu) => {
    const queues = upTo(12).map(() => gpu.createQueue());
    const tickets = queues.map((queue) => queue.submit(gpu.launch("gate")));
    for (const _ of upTo(300)) {
      for (const [index, queue] of queues.entries()) {
        const ticket = queue.submit(gpu.launch("append"));
        if (typeof ticket === "number") tickets[index] = ticket;
      }
    }
    await setImmediate();
    gpu.openGate();
    await Promise.all(queues.map((queue, index) => queue.wait(tickets[index])));
    assert.equal(
      gpu.log().length,
      tickets.reduce((sum, ticket) => sum + ticket - 1, 0),
    );
  });

  withDevice("makes hundreds of queues beside a waiting kernel", async (gpu, queue) => {
    for (const _ of upTo(300)) gpu.createQueue();
    const ticket = queue.submit(gpu.launch("gate"));
    for (const value of upTo(120)) await run(gpu.createQueue(), [gpu.launch("append", value)]);
    gpu.openGate();
    await queue.wait(ticket);
    assert.deepEqual(gpu.log(), upTo(120));
  });

  withDevice("keeps a large graph back until nothing is ahead of it", async (gpu, queue) => {
    const graph = gpu.device.createGraph(upTo(1000).map(() => ({ command: undefined, dependencies: [] })));
    queue.submit(gpu.launch("gate"));
    const refusal = queue.submit({ kind: "graph", graph });
    assert.ok(refusal instanceof Promise);
    gpu.openGate();
    await refusal;
    await queue.wait(queue.submit({ kind: "graph", graph }));
    graph.dispose();
  });

  withDevice("instantiates a graph of thousands of kernels only once none can call the host", async (gpu, queue) => {
    const caller = gpu.createQueue();
    gpu.device.gate.tryBeginCalls();
    const ticket = caller.submit(gpu.launch("gate"));
    const nodes = upTo(5000).map((value) => ({ command: gpu.launch("append", value), dependencies: [] }));
    const [instantiations, graph] = [count("instantiations"), gpu.device.createGraph(nodes)];
    const refusal = queue.submit({ kind: "graph", graph });
    await refusal;
    assert.ok(refusal instanceof Promise && count("instantiations") === instantiations);
    gpu.openGate();
    await caller.wait(ticket);
    gpu.device.gate.endCalls();
    assert.equal(graph.mustWait, false);
    graph.dispose();
  });

  withDevice("does not make a wait for a marker wait for what follows it", async (gpu, queue) => {
    const other = gpu.createQueue();
    const ticket = await submitAll(queue, [gpu.launch("append", 1), gpu.launch("append", 2), marker]);
    const last = queue.submit(gpu.launch("gate"));
    await run(other, [{ kind: "wait", queue, ticket }, gpu.launch("append", 3)]);
    await queue.wait(ticket);
    assert.deepEqual([gpu.log(), queue.completed()], [[1, 2, 3], ticket]);
    gpu.openGate();
    await queue.wait(last);
  });

  withDevice("lets timers fire through a loop of short waits", async (gpu, queue) => {
    let fired = false;
    globalThis.setTimeout(() => {
      fired = true;
    }, 5);
    const launch = gpu.launch("gate", 0);
    while (!fired) await queue.wait(queue.submit(launch));
    assert.ok(queue.completed() > 0);
  });

  withDevice("keeps the order of random work on two queues that wait for each other", async (gpu, first) => {
    const queues = [first, gpu.createQueue()];
    const step = fc.record({ queue: fc.nat(1), launches: fc.nat(150), pause: fc.boolean(), marked: fc.boolean() });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 20 }), async (steps) => {
      gpu.memory[0] = 0;
      const expected = [];
      const launchOf = (value) => gpu.launch(value < 0 ? "appendNegated" : "append", Math.abs(value));
      const kept = [];
      let previous = { queue: first, ticket: first.submit(marker) };
      for (const { queue: index, launches, pause, marked } of steps) {
        const queue = queues[index];
        const values = upTo(launches).map((value) => (expected.length + value) * (value ** 2 % 7 > 2 ? -1 : 1));
        const order = previous.queue === queue ? marker : { kind: "wait", ...previous };
        kept.push([order, ...values.map(launchOf), ...(marked ? [marker] : [])]);
        previous = { queue, ticket: await submitAll(queue, kept.at(-1)) };
        expected.push(...values);
        if (pause) await setImmediate();
      }
      await previous.queue.wait(previous.ticket);
      assert.deepEqual(gpu.log(), expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  withDevice("copies and fills regions, also where the driver has no call for rows", async (gpu, queue) => {
    const { address, memory } = gpu;
    const region = (index, pitch, rows) => ({ address: address + 4 * index, pitch, slicePitch: pitch * rows });
    await run(queue, [
      { kind: "fill", to: address, pattern: 7, patternBytes: 4, count: 1, rows: 4, pitch: 8 },
      { kind: "copyRegion", to: region(8, 4, 3), from: region(0, 8, 2), widthBytes: 4, height: 2, depth: 2 },
    ]);
    assert.deepEqual([...memory.subarray(0, 14)], [7, 0, 7, 0, 7, 0, 7, 0, 7, 7, 0, 7, 7, 0]);
  });

  withDevice("changes a graph's node in place, or builds the graph again", async (gpu, queue) => {
    const to = gpu.address + 400;
    const fill = (pattern) => ({ kind: "fill", to, pattern, patternBytes: 4, count: 1, rows: 1, pitch: 4 });
    const graph = gpu.device.createGraph([
      { command: gpu.launch("append", 1), dependencies: [] },
      { command: fill(5), dependencies: [] },
      { command: undefined, dependencies: [0, 1] },
      { command: { kind: "copy", to: to + 4, from: to, bytes: 4 }, dependencies: [2] },
    ]);
    const replay = (change) =>
      countDuring(["instantiations"], () => {
        change();
        return run(queue, [{ kind: "graph", graph }]);
      });
    assert.deepEqual(await replay(() => graph.setNode(0, gpu.launch("appendNegated", 2))), [0]);
    assert.equal(gpu.memory[101], 5);
    assert.deepEqual(await replay(() => graph.setNode(1, fill(6))), [1]);
    assert.deepEqual([gpu.log(), gpu.memory[101]], [[-2, -2], 6]);
    graph.dispose();
  });

  withDevice("loses the device to a fault, naming the launches that had not finished", async (gpu, queue) => {
    const other = gpu.createQueue();
    await run(queue, [gpu.launch("appendNegated")]);
    await Promise.all([run(other, [gpu.launch("gate")]), run(queue, [gpu.launch("fault"), gpu.launch("append")])]);
    assert.equal(gpu.lost.length, 1);
    assert.deepEqual([gpu.lost[0].code, gpu.lost[0].kind], ["hipErrorIllegalAddress", "fault"]);
    assert.match(gpu.lost[0].message, /Recent launches: fault, append, gate$/);
    assert.throws(() => queue.submit(marker), gpu.lost[0]);
    assert.throws(() => gpu.device.allocate("device", 16), gpu.lost[0]);
  });

  withDevice("says that a display's watchdog has ended a kernel", async (gpu, queue) => {
    await run(queue, [gpu.launch("timeOut")]);
    assert.match(gpu.lost[0].message, /drives a display, whose watchdog.*hostcall.*Recent launches: timeOut$/);
  });

  withDevice("keeps two handles apart", async (gpu, queue) => {
    const second = await open(1);
    const secondQueue = second.createQueue();
    await Promise.all([run(queue, [gpu.launch("append", 1)]), run(secondQueue, [second.launch("append", 2)])]);
    assert.deepEqual([gpu.log(), second.log()], [[1], [2]]);
    await second.dispose();
  });

  withDevice("gives a disposed handle's objects back only once another's kernel has ended", async (gpu, queue) => {
    const objects = count("objects");
    const second = await open();
    await run(second.createQueue(), [second.launch("append")]);
    const ticket = queue.submit(gpu.launch("gate"));
    await second.dispose();
    await setTimeout(30);
    assert.ok(count("objects") > objects);
    gpu.openGate();
    await queue.wait(ticket);
    while (count("objects") > objects) await setTimeout(5);
  });

  withDevice("frees what a terminated worker held, and keeps the context for the rest", async (gpu, queue) => {
    const objects = count("objects");
    const worker = new Worker(new URL("open-in-worker.js", import.meta.url));
    await once(worker, "message");
    assert.ok(count("objects") > objects + 8);
    assert.equal(gpu.device.gate.tryBeginBlocking(), false, "the worker has a kernel that calls the host");
    await worker.terminate();
    assert.equal(count("objects"), objects);
    assert.equal(gpu.device.gate.hasCallers, false);
    await run(queue, [gpu.launch("append", 1)]);
    assert.deepEqual(gpu.log(), [1]);
  });
});
