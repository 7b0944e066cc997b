// Thrust on the CPU device: its algorithms against the C++ library's, and a program's build against NVIDIA's nvcc.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { searchCccl } from "#internal/compiler/toolchains/cccl.js";
import { pathList } from "#internal/compiler/toolchains/search.js";
import { interleave, millisecondsOf } from "./support/measure.js";
import { faster, within } from "./support/rows.js";

export const title = "Thrust on 4 million integers, least time";

export const absent = () => (searchCccl().found ? undefined : "no CCCL");
export const hardware = () => `CCCL ${searchCccl().found.version}`;

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const source = pathOf("programs/thrust.cu");

export async function* rows(wanted) {
  const cwd = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const run = (cache, ...words) =>
    execFileSync(process.execPath, [pathOf("../dist/hipts.cjs"), "run", "--device", "cpu", "-O3", ...words], {
      cwd,
      env: { ...process.env, HIPTS_CACHE_DIR: join(cwd, cache) },
    });
  try {
    let times;
    for (const [name, target] of Object.entries({ sort: faster(3), reduce: within(2), scan: within(2) })) {
      if (!wanted(name)) continue;
      times ??= JSON.parse(run("algorithms", source, "--", "repeat"));
      const [hipts, standard] = times[name];
      yield { name, unit: "ms", figures: { hipts, "C++ library": standard }, target };
    }

    const name = "from source to result";
    if (!wanted(name)) return;
    // The cache keeps what any program leaves there, which is the runtime and the headers that every file starts with.
    const build = () => {
      rmSync(join(cwd, "build"), { recursive: true, force: true });
      run("build", pathOf("programs/small.cu"));
      return millisecondsOf(() => run("build", source));
    };
    const nvcc = pathList("PATH")
      .map((folder) => join(folder, "nvcc"))
      .find(existsSync);
    const buildWithNvcc = () => millisecondsOf(() => execFileSync(nvcc, ["-O3", "-arch=sm_80", source], { cwd }));
    const figures = await interleave({ hipts: build, "nvcc's build": nvcc && buildWithNvcc }, { rounds: 2 });
    yield { name, unit: "ms", figures, target: within(1) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
