// hipts/algorithms on the CPU device, beside NumPy. Both may use every core, which NumPy does only for its products.
import { openDevice } from "hipts";
import { compare, jobsOn, startArrayLibrary } from "./support/array-jobs.js";
import { geometricMeans } from "./support/measure.js";
import { faster } from "./support/rows.js";

export const title = "Algorithms on the CPU device: 2^24 elements, or matrices of 1,024 by 1,024; least time of three";

const leftOut = ["matmul-f16", "small-evaluate", "small-sum"];

export async function* rows(wanted) {
  const [device, NumPy] = [await openDevice("cpu"), startArrayLibrary("numpy")];
  try {
    const jobs = jobsOn(device);
    const all = [];
    for (const name of Object.keys(jobs).filter((each) => wanted(each) && !leftOut.includes(each))) {
      const figures = await compare(device, jobs, name, { NumPy }, { repeats: 1, rounds: 3 });
      all.push(figures);
      yield { name, unit: "ms", figures, target: faster(name === "matmul" ? 0.8 : 1) };
    }
    if (all.length > 1) yield { name: "geometric mean", unit: "ms", figures: geometricMeans(all), target: faster(2) };
  } finally {
    await NumPy?.end();
    await device.dispose();
  }
}
