// How long hipts's nvcc takes to compile a file, against NVIDIA's for one architecture.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { pathList } from "#internal/compiler/toolchains/search.js";
import { interleave, millisecondsOf } from "./support/measure.js";
import { within } from "./support/rows.js";

export const title = "Compiling with nvcc, least time";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const files = [
  ["a small file", "programs/small.cu"],
  ["50 kernels", "drivers/many-kernels.cu"],
  ["templates", "drivers/templates.cu"],
];

export async function* rows(wanted) {
  const cwd = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const call = (program, args, cache) =>
    execFileSync(program, args, { cwd, env: { ...process.env, HIPTS_CACHE_DIR: join(cwd, cache) } });
  const empty = () => rmSync(join(cwd, "cache"), { recursive: true, force: true });
  try {
    const ours = call(process.execPath, [pathOf("../dist/hipts.cjs"), "exec", "printenv", "CUDACXX"], "toolkit");
    const nvcc = ours.toString().trimEnd();
    const theirs = pathList("PATH")
      .map((folder) => join(folder, "nvcc"))
      .find(existsSync);
    for (const [file, path] of files) {
      const compile = (program) => millisecondsOf(() => call(program, ["-arch=sm_80", "-c", pathOf(path)], "cache"));
      const launch = () => millisecondsOf(() => call("./a.out", [], "cache"));
      const cold = () => {
        empty();
        return compile(nvcc);
      };
      // The second run does all that the first does, but for building the kernels.
      const withLaunches = async () => {
        const compiling = await cold();
        call(nvcc, [path.replace(/.*\/(.*)\.cu/, "$1.o")], "toolkit");
        return compiling + (await launch()) - (await launch());
      };
      for (const [name, hipts, target] of [
        [`${file}, empty cache`, cold, within(1)],
        [`${file}, with first launches`, withLaunches, within(1.5)],
      ]) {
        if (!wanted(name)) continue;
        const figures = await interleave({ hipts, nvcc: theirs && (() => compile(theirs)) }, { rounds: 3 });
        yield { name, unit: "ms", figures, target };
      }
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
