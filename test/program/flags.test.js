import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { parseBuildFlags } from "#internal/toolkit/build/flags.js";

/** What the flags change in a request. */
function changesOf(...words) {
  const plain = parseBuildFlags(["main.cu"]);
  const differs = ([key, value]) => JSON.stringify(value) !== JSON.stringify(plain[key]);
  return Object.fromEntries(Object.entries(parseBuildFlags([...words, "main.cu"])).filter(differs));
}

describe("compiler flags", () => {
  it("takes a value joined, after = or as the next word", () => {
    assert.deepEqual(
      changesOf("-Ia", "-I", "b c", "--include-path=d", "-DN=a=b", "-D", "M", "-UX", "-lm", "-l", "z,dl"),
      {
        includeDirs: ["a", "b c", "d"],
        macros: ["-DN=a=b", "-DM", "-UX"],
        libraries: ["m", "z", "dl"],
      },
    );
  });

  it("reads a line written for nvcc", () => {
    const line =
      "-O3 -std=c++20 -m64 -gencode arch=compute_80,code=sm_86 --use_fast_math -rdc=true -lineinfo -o app -ccbin g++ " +
      "--expt-relaxed-constexpr -Xptxas -v --default-stream per-thread -fmad=false -Xlinker -z,now -L lib libx.a";
    assert.deepEqual(changesOf(...line.split(" "), "-Xcompiler", '"-fopenmp,-fPIC -Wall -march=native"'), {
      ...{ optimisation: "-O3", standard: "c++20", architectures: ["sm_80", "sm_86"], fastMath: true, debug: "lines" },
      ...{ linksDeviceCode: true, streamPerThread: true, contracts: false, openMp: true, warningFlags: ["-Wall"] },
      ...{ hostFlags: ["-march=native"], linkerFlags: ["-z", "now"], libraryDirs: ["lib"], linkedFiles: ["libx.a"] },
    });
  });

  it("reads a line written for hipcc", () => {
    const line =
      "--offload-arch=gfx90a -fgpu-rdc --hip-link -munsafe-fp-atomics -x hip -std=gnu11 -Wl,-rpath,x -Werror";
    assert.deepEqual(changesOf(...line.split(" ")), {
      ...{ architectures: ["gfx90a"], linksDeviceCode: true, language: "hip", standardOfC: "gnu11" },
      linkerFlags: ["-rpath", "x"],
    });
  });

  it("keeps each floating-point switch apart from fast math", () => {
    assert.deepEqual(changesOf("-ftz=false", "--use_fast_math", "--prec-div", "true", "-prec-sqrt=false"), {
      ...{ fastMath: true, flushesSubnormals: false, dividesExactly: true, takesRootsExactly: false },
    });
    assert.deepEqual(changesOf("-fgpu-flush-denormals-to-zero"), { flushesSubnormals: true });
    assert.throws(() => changesOf("-ftz=1"), /-ftz.*true or false/);
  });

  it("lets no flag undo half of another", () => {
    assert.deepEqual(changesOf("-G", "-g"), { debug: "device" });
    assert.deepEqual(changesOf("-mfma", "-ffp-contract=off"), {
      contracts: false,
      hostFlags: ["-mfma", "-ffp-contract=off"],
    });
  });

  it("names what it cannot take", () => {
    assert.throws(() => changesOf("--size"), /--size is not known.*after `--`/);
    assert.throws(() => changesOf("input.txt"), /input.txt does not end in .cu/);
    assert.throws(() => changesOf("-c"), /-c asks for a file/);
    assert.throws(() => changesOf("-Xcompiler", "-m32"), /-m32 is not supported/);
    assert.throws(() => parseBuildFlags(["main.cu", "-I"]), /-I needs a value/);
    assert.throws(() => parseBuildFlags(["-O2"]), /at least one source file/);
  });
});
