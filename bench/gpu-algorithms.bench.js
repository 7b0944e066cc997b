// hipts/algorithms on a GPU, beside CUB in C++ and CuPy. CuPy's matrix products are cuBLAS's.
import { openDevice } from "hipts";
import { compare, jobsOn, startArrayLibrary } from "./support/array-jobs.js";
import { Contender, endAll } from "./support/contender.js";
import { buildWithNvcc } from "./support/gpu-contenders.js";
import { faster, within } from "./support/rows.js";

export { absent, hardware } from "./support/gpu-contenders.js";
export const title =
  "Algorithms on a GPU: 2^24 elements, 1,000 if small, or matrices of 4,096 by 4,096; time for each of many calls in a row; least of five rounds, after five to warm up";

const inCub = ["sum", "scan", "sort", "sort-pairs"];
const targets = { "fused-sum": faster(2), "small-evaluate": faster(1), "small-sum": faster(1) };

export async function* rows(wanted) {
  const program = buildWithNvcc(new URL("peers/cub-contender.cu", import.meta.url));
  const peers = { CUB: program && new Contender(program, []), CuPy: startArrayLibrary("cupy") };
  const { CuPy } = peers;
  const device = await openDevice("gpu");
  try {
    const jobs = jobsOn(device);
    const microsecondsOf = async (name, against) => {
      const figures = await compare(device, jobs, name, against, {
        repeats: name.startsWith("small") ? 2000 : /matmul/.test(name) ? 10 : 200,
        rounds: 5,
        warmUps: 5,
      });
      for (const label of Object.keys(figures)) figures[label] &&= 1000 * figures[label];
      return figures;
    };
    for (const name of Object.keys(jobs).filter(wanted)) {
      const figures = await microsecondsOf(name, inCub.includes(name) ? peers : { CuPy });
      yield { name, unit: "µs", figures, target: inCub.includes(name) ? faster(1, "CuPy") : targets[name] };
      if (inCub.includes(name)) yield { name: `${name}, beside CUB`, unit: "µs", figures, target: within(1.15, "CUB") };
    }
    process.env.HIPTS_OWN_KERNELS = "1";
    for (const name of ["matmul", "matmul-f16", "fft"].filter(wanted)) {
      const target = name === "fft" ? undefined : faster(0.5);
      yield { name: `${name}, own kernel`, unit: "µs", figures: await microsecondsOf(name, { CuPy }), target };
    }
  } finally {
    delete process.env.HIPTS_OWN_KERNELS;
    await endAll(peers);
    await device.dispose();
  }
}
