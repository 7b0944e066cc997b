// What process.test.js runs in processes of their own.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, Worker } from "node:worker_threads";
import { cpuBackend } from "#internal/backends/cpu/index.js";
import { addressOf, viewMemory } from "#internal/base/ffi.js";
import { openBackend, run, until } from "./support.js";

async function startEndlessWork(value = 0) {
  const { words, queue, launch, device } = await openBackend();
  const [stream, other, polling, hogging] = [queue(), queue(), words(3), words(2)];
  stream.submit(launch("threadsAwaitFlag", { grid: 8, block: 64, on: polling }));
  other.submit({ kind: "wait", queue: stream, ticket: 1 });
  await until(() => polling[1] > 0);
  queue().submit(launch("hog", { grid: 1000, on: hogging, value }));
  await until(() => hogging[1] > 0);
  return { stream, device };
}

const threadFile = (thread, name) => readFileSync(`/proc/self/task/${thread}/${name}`, "utf8");
const workerThreads = () =>
  readdirSync("/proc/self/task").filter((thread) => threadFile(thread, "comm") === "hipts-worker\n");

const scenarios = {
  async waitUnreferenced() {
    const { words, queue, launch } = await openBackend();
    const on = words(3);
    setTimeout(() => on.fill(1), 50).unref();
    await run(queue(), launch("awaitFlag", { on }));
    console.log("finished");
  },

  abandon: startEndlessWork,

  async exit() {
    (await startEndlessWork()).stream.wait(1);
    process.exit(3);
  },

  async idle() {
    const { words, queue, launch, device } = await openBackend();
    await run(queue(), launch("add", { grid: 100_000, on: words(100_000) }));
    const workers = workerThreads();
    if (workers.length !== device.properties.multiprocessors) throw new Error(`Found ${workers.length} workers`);
    const activity = () => workers.map((thread) => threadFile(thread, "status").match(/^State.*|.*ctxt.*/gm)).join();
    for (let before; before !== activity() || before.includes("running"); await sleep(100)) before = activity();
    console.log("asleep");
  },

  async unbound() {
    const { words, queue, launch } = await openBackend();
    await run(queue(), launch("add", { on: words(1) }));
    await sleep(50);
    const on = words(2);
    queue().submit(launch("hog", { grid: 1000, on }));
    await until(() => on[1] > 0);
    const coresOf = (thread) => /Cpus_allowed:.*/.exec(threadFile(thread, "status"))[0];
    const workers = workerThreads();
    const busy = workers.filter((thread) => threadFile(thread, "status").includes("(running)"));
    await until(() => busy.every((thread) => coresOf(thread) === coresOf(process.pid)));
    console.log(busy.length > 0);
  },

  async terminate() {
    const mappedKiB = () => Number(/VmSize:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
    const sizes = [];
    for (let round = 0; round < 4; round++) {
      const thread = new Worker(new URL(import.meta.url), { argv: ["beTerminated"] });
      await once(thread, "message");
      const before = mappedKiB();
      await thread.terminate();
      sizes.push(before - mappedKiB());
    }
    const { words, queue, launch } = await openBackend();
    const on = words(1);
    await run(queue(), launch("add", { on, value: 7 }));
    console.log(on[0], sizes.every((kiB) => kiB >= 2 ** 20) ? "freed" : sizes);
  },

  async beTerminated() {
    const { stream, device } = await startEndlessWork(1);
    device.allocate("device", 2 ** 30);
    const array = new Uint8Array(2 ** 24);
    const fill = {
      kind: "fill",
      to: addressOf(array),
      pattern: 1,
      patternBytes: 1,
      count: array.length,
      rows: 1,
      pitch: 0,
    };
    const ticket = stream.submit(fill);
    parentPort.postMessage("working");
    await stream.wait(ticket);
  },

  async crash() {
    await openBackend();
    new Uint8Array(viewMemory(8, 1))[0] = 1;
  },

  async withoutClang() {
    const ids = (await cpuBackend.listDevices()).map(({ id }) => id);
    await cpuBackend.open(0, {}).catch((error) => console.log(ids.join(), error.kind, error.message));
  },
};

await scenarios[process.argv[2]]();
