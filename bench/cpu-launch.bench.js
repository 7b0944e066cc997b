// What a launch costs on the CPU device. The kernel adds its argument to a total, which is checked.
import { asking, endAll } from "./support/contender.js";
import { startAll } from "./support/cpu-contenders.js";
import { interleave } from "./support/measure.js";
import { under, within } from "./support/rows.js";

export const title = "CPU launches: mean of 10,000, least of the rounds";

export async function* rows(wanted) {
  const contenders = startAll();
  try {
    for (const [name, question, target] of [
      ["launch and await", "awaited", within(1.5, "Intel")],
      ["launch in a burst", "burst", under(1)],
    ]) {
      if (wanted(name)) yield { name, unit: "µs", figures: await interleave(asking(contenders, question)), target };
    }
  } finally {
    await endAll(contenders);
  }
}
