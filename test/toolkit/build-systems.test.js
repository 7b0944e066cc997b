// One small project, built by each build system with no mention of hipts. Each program then runs with no toolkit.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderWith } from "../compiler/support.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { commandsIn, projects } from "./support.js";

async function copyOfProjects(t) {
  const folder = folderWith(t);
  cpSync(projects, folder, { recursive: true });
  const edit = (name, from, to) => {
    const path = join(folder, "sources", name);
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  };
  return { folder, edit, ...(await commandsIn(folder)) };
}

describe("build systems", needsCpu, () => {
  for (const [title, project, options, found] of [
    [
      "CUDA language and FindCUDAToolkit",
      "cuda",
      ["-GNinja", "-DCMAKE_CUDA_ARCHITECTURES=native"],
      "NVIDIA 13.0.0 80-real",
    ],
    ["HIP language and find_package(hip)", "hip", [], "Clang 6.3.0 gfx1100"],
    ["FindCUDA", "find-cuda", [], "13.0"],
    ["FindHIP", "find-hip", ["-GNinja"], "6.3.0"],
  ]) {
    it(`CMake's ${title}`, needsProgram("cmake", "ninja", "make", "g++"), async (t) => {
      const { inside, outside } = await copyOfProjects(t);
      const log = await inside(["cmake", "-S", project, "-B", "build", ...options]);
      assert.equal(/Found: (.*)/.exec(log)?.[1], found);
      await outside("cmake --build build --parallel 2");
      assert.equal(await outside("build/main"), "3 42\n");
    });
  }

  it("Meson", needsProgram("meson", "ninja", "g++"), async (t) => {
    const { inside, outside } = await copyOfProjects(t);
    await inside("meson setup build");
    await inside("ninja -C build");
    assert.equal(await outside("build/main"), "3 42\n");
  });

  it("Make, with ccache, sees each edit of a header", needsProgram("make", "ccache", "g++"), async (t) => {
    const { folder, edit, inside, outside } = await copyOfProjects(t);
    const cache = { CCACHE_DIR: join(folder, "ccache") };
    const make = (...words) => inside(["make", "LAUNCHER=ccache", ...words], cache);
    await make();
    assert.equal(await outside("./main"), "3 42\n");
    await make("--question");
    await make("--always-make", "whole.o");
    assert.match(await inside("ccache --print-stats", cache), /^(direct|preprocessed)_cache_hit\t1$/m);

    edit("triple.cu", "factor = 3", "factor = 2");
    await make();
    assert.equal(await outside("./main"), "2 28\n");
    // The preprocessor prints the device's side, where this edit changes nothing.
    edit(
      "kernel.cu",
      "void tripleAll",
      "#ifndef __CUDA_ARCH__\n#define COUNT count\n#else\n#define COUNT 0\n#endif\n$&",
    );
    edit("kernel.cu", "<<<1, count>>>", "<<<1, COUNT>>>");
    await make();
    edit("kernel.cu", "#define COUNT count", "#define COUNT 1");
    await make();
    assert.equal(await outside("./main"), "2 14\n");
  });
});
