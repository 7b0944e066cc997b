// What a launch costs on a GPU. Every launch has other arguments than the last, and every result is checked.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { asking, endAll } from "./support/contender.js";
import { startPeers } from "./support/gpu-contenders.js";
import { interleave, median, millisecondsOf, repeat } from "./support/measure.js";
import { faster, under, within } from "./support/rows.js";

export { absent, hardware } from "./support/gpu-contenders.js";
export const title =
  "GPU launches: time for each, through the final wait; median of five rounds, after five to warm up";

async function openHipts() {
  const device = await openDevice("gpu");
  const module = await device.compileFile(new URL("kernels/launches.hip", import.meta.url));
  const kernels = ["storeSum", "storeSumAgain", "storeSumOnceMore"].map((name) => module.kernel(name));
  const storeWithShape = module.kernel("storeWithShape");
  const out = device.alloc("i32", 10_000);
  const stream = device.defaultStream;
  let base = 0;

  /** The device's time for a kernel varies by a sixth with the page that it writes, so every burst writes ten. */
  const strideOf = (count) => Math.floor(out.length / count);

  /** `extraOf` gives what a launch's shape adds to its result. */
  async function timeLaunches(count, repeats, work, extraOf = () => 0) {
    const stride = strideOf(count);
    const times = await repeat(repeats, () =>
      millisecondsOf(() => {
        work(stride);
        return stream.synchronize();
      }),
    );
    const results = await out.read();
    for (let index = 0; index < count; index++) {
      assert.equal(results[index * stride], base + 3 * index * stride + extraOf(index));
    }
    return (1000 * median(times)) / count;
  }

  return {
    device,
    burst: (count, repeats, kinds) =>
      timeLaunches(count, repeats, (stride) => {
        base++;
        for (let index = 0; index < count; index++) {
          kernels[index % kinds].launch({ grid: 1, block: 1 }, out, index * stride, base, 3);
        }
      }),

    /** No launch has the shape of the last, nor that of the same launch in the last burst. */
    changing(count, repeats, changesBlock) {
      const gridOf = (index) => 1 + ((base + index) % 31);
      const blockOf = (index) => (changesBlock ? 1 + ((base + index) % 29) : 1);
      const work = (stride) => {
        base++;
        for (let index = 0; index < count; index++) {
          storeWithShape.launch({ grid: gridOf(index), block: blockOf(index) }, out, index * stride, base, 3);
        }
      };
      return timeLaunches(count, repeats, work, (index) => gridOf(index) + 100 * blockOf(index));
    },

    unbatched: (count, repeats) =>
      timeLaunches(count, repeats, (stride) => {
        base++;
        for (let index = 0; index < count; index++) {
          kernels[0].launch({ grid: 1, block: 1 }, out, index * stride, base, 3);
          stream.flush();
        }
      }),

    async replay(count, repeats, replays) {
      base++;
      const graph = device.capture((stream) => {
        for (let index = 0; index < count; index++)
          kernels[0].launch({ grid: 1, block: 1, stream }, out, index * strideOf(count), base, 3);
      });
      const executable = graph.instantiate();
      const replayAll = () => {
        for (let each = 0; each < replays; each++) executable.launch();
      };
      const time = await timeLaunches(count, repeats, replayAll);
      executable.dispose();
      graph.dispose();
      return time / replays;
    },

    /** The share of one core, in percent, that this process uses while it waits for about half a second. */
    async coreUse() {
      const before = process.cpuUsage();
      const milliseconds = await millisecondsOf(() => {
        module.kernel("spin").launch({ grid: 1, block: 1 }, 1e9);
        return stream.synchronize();
      });
      const { user, system } = process.cpuUsage(before);
      return (user + system) / 10 / milliseconds;
    },
  };
}

/** What each of a row's peers is asked. "C++ graph" replays the burst as one graph, whose arguments never change. */
const loops = { "C++": "burst", CuPy: "burst", "cuda.core": "burst" };
const loopsAndGraph = { ...loops, "C++ graph": "graph" };
const nearTheFloor = within(1.25, "C++ graph");

/** Each row's name, our method, the peers' questions, what all are given, and the target. */
const table = [
  ["burst of 100", "burst", loopsAndGraph, [100, 101, 1], nearTheFloor],
  ["burst of 10,000", "burst", loopsAndGraph, [10_000, 3, 1], nearTheFloor],
  ["burst of 100, three kernels", "burst", loopsAndGraph, [100, 101, 3], nearTheFloor],
  ["burst of 10,000, three kernels", "burst", loopsAndGraph, [10_000, 3, 3], nearTheFloor],
  ["burst of 100, grids change", "changing", { "C++": "changing" }, [100, 101, 0], faster(3, "C++")],
  ["burst of 10,000, grids change", "changing", { "C++": "changing" }, [10_000, 3, 0], faster(3, "C++")],
  ["burst of 10,000, blocks change too", "changing", { "C++": "changing" }, [10_000, 3, 1], faster(3, "C++")],
  ["flushed after every launch", "unbatched", loops, [300, 31, 1]],
  ["launch and await", "burst", loops, [1, 2001, 1], within(1.2, "C++")],
  ["node of a graph of 100, 100 replays", "replay", { "C++ graph": "replay" }, [100, 11, 100], within(1.1)],
];

export async function* rows(wanted) {
  const peers = startPeers("C++", "CuPy", "cuda.core");
  const answering = { ...peers, "C++ graph": peers["C++"] };
  const hipts = await openHipts();
  try {
    for (const [name, method, questions, sizes, target] of table.filter(([name]) => wanted(name))) {
      const contenders = { hipts: () => hipts[method](...sizes) };
      for (const [label, question] of Object.entries(questions)) {
        Object.assign(contenders, asking({ [label]: answering[label] }, question, ...sizes));
      }
      yield { name, unit: "µs", figures: await interleave(contenders, { summary: median, warmUps: 5 }), target };
    }
    const name = "core use through a long kernel";
    if (wanted(name)) yield { name, unit: "%", figures: { hipts: await hipts.coreUse() }, target: under(10) };
  } finally {
    await endAll(peers);
    await hipts.device.dispose();
  }
}
