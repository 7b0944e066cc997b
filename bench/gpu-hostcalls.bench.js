// Hostcalls and printf on a GPU, beside a bare exchange in C++ and CUDA's own printf.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { asking, Contender, endAll } from "./support/contender.js";
import { buildWithNvcc } from "./support/gpu-contenders.js";
import {
  batched,
  batchHandlerRate,
  callRate,
  memoryRow,
  perThread,
  printTime,
  roundTrip,
} from "./support/hostcalls.js";
import { interleave, median } from "./support/measure.js";
import { faster, over, within } from "./support/rows.js";

export { absent, hardware } from "./support/gpu-contenders.js";
export const title = "GPU hostcalls: median of five rounds, after one to warm up";

const lines = 1_000_000;
const options = { summary: median, warmUps: 1 };

export async function* rows(wanted) {
  const program = buildWithNvcc(new URL("peers/hostcall-contender.cu", import.meta.url));
  const peers = { usual: program && new Contender(program, []), roomy: program && new Contender(program, ["1024"]) };
  const device = await openDevice("gpu");
  const rate = async (handler, calls, least, peers) => ({
    unit: "M/s",
    figures: await interleave({ hipts: () => callRate(device, handler, calls), ...peers }, options),
    target: over(least),
  });
  // With its usual buffer, CUDA takes minutes and drops most lines.
  async function cudaPrintTime(kernel) {
    const { milliseconds, delivered } = await peers.roomy.ask(kernel, lines);
    assert.equal(delivered, lines);
    return milliseconds;
  }
  async function printing(kernel, target) {
    const contenders = {
      hipts: () => printTime(device, lines, kernel),
      CUDA: peers.roomy && (() => cudaPrintTime(kernel)),
    };
    return { unit: "ms", figures: await interleave(contenders, options), target, note: "CUDA has a buffer of 1 GiB" };
  }

  const measures = {
    async "round trip of one warp"() {
      const contenders = { hipts: () => roundTrip(device, 10_000), ...asking({ "C++": peers.usual }, "trip", 10_000) };
      return { unit: "µs", figures: await interleave(contenders, options), target: within(1.2) };
    },
    "thread calls to a batch handler": () => rate(batched, 50, 250, { "handler alone": batchHandlerRate }),
    "thread calls to a plain handler": () => rate(perThread, 20, 20),
    "a million lines of printf": () => printing("printLines", faster(10, "CUDA")),
    "a million lines with %g": () => printing("printGeneralLines"),
    "peak memory at 10M lines": () => ({ ...memoryRow("gpu"), target: within(1.25) }),
  };
  try {
    for (const [name, measure] of Object.entries(measures)) if (wanted(name)) yield { name, ...(await measure()) };
  } finally {
    await endAll(peers);
    await device.dispose();
  }
}
