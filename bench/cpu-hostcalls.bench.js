// Hostcalls and printf on the CPU device, where the workers share the cores with the handlers.
import { openDevice } from "hipts";
import { batched, callRate, memoryRow, perThread, printTime, roundTrip } from "./support/hostcalls.js";
import { interleave, median } from "./support/measure.js";
import { within } from "./support/rows.js";

export const title = "CPU hostcalls: median of five rounds";

export async function* rows(wanted) {
  const device = await openDevice("cpu");
  const measures = [
    ["round trip of one warp", "µs", () => roundTrip(device, 10_000)],
    ["thread calls to a batch handler", "M/s", () => callRate(device, batched, 50)],
    ["thread calls to a plain handler", "M/s", () => callRate(device, perThread, 20)],
    ["a million lines of printf", "ms", () => printTime(device, 1_000_000)],
  ];
  for (const [name, unit, hipts] of measures.filter(([name]) => wanted(name))) {
    yield { name, unit, figures: await interleave({ hipts }, { summary: median, warmUps: 1 }) };
  }
  await device.dispose();
  const name = "peak memory at 10M lines";
  if (wanted(name)) yield { name, ...memoryRow("cpu"), target: within(1.25) };
}
