import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { targetOf } from "#internal/toolkit/driver/architectures.js";
import { readHipccOptions } from "#internal/toolkit/driver/hipcc-options.js";
import { readNvccOptions } from "#internal/toolkit/driver/nvcc-options.js";
import { execute } from "../cli/support.js";
import { folderWith, setEnvironment } from "../compiler/support.js";
import { usesNvcc } from "../support/compilers.js";

const nvcc = (line, ...words) => readNvccOptions([...line.split(" ").filter(Boolean), ...words]);
const hipcc = (line, tool = "hipcc") => readHipccOptions(line.split(" "), tool);
const summary = ({ args }) => args.map((each) => each.words?.join(" ") ?? `${each.path} as ${each.language}`);

describe("nvcc's options", () => {
  it("are all known", usesNvcc, async () => {
    const options = (text) => text.match(/^--[\w-]+/gm);
    const ours = nvcc("--help").answer;
    const { stdout } = await execute("nvcc", ["--help"]);
    assert.deepEqual(
      options(stdout).filter((name) => !options(ours).includes(name)),
      [],
    );
    assert.deepEqual(
      stdout.match(/(?<=^--.*)\(-[\w-]+\)/gm).filter((name) => !ours.includes(name)),
      [],
    );
  });

  it("split lists at commas, as nvcc does", () => {
    assert.deepEqual(summary(nvcc("-DA=1,B=2 -DC=1\\,2 -Ia,b -isystem=c -lm,z", '-DS="a,b c"', '-I"d e"')), [
      ...["-D A=1", "-D B=2", "-D C=1,2", "-I a", "-I b", "-isystem c", "-l m", "-l z", '-D S="a,b c"', "-I d e"],
    ]);
    const lists = ["-Xcompiler", ',"-O3","-fPIC"', "-Xcompiler=-Wall -I x", "-Xlinker", "-rpath,y"];
    assert.deepEqual(summary(nvcc("", ...lists)), ["-O3", "-fPIC", "-Wall", "-I x", "-Xlinker -rpath", "-Xlinker y"]);
  });

  it("come from files and from variables", (t) => {
    const folder = folderWith(t, { "a.rsp": '\uFEFF-I"x y" \r\n-DA=\\"b\\"\r\n' });
    const nested = join(folderWith(t, { "b.rsp": `-optf "${join(folder, "a.rsp")}" -g` }), "b.rsp");
    setEnvironment(t, { NVCC_PREPEND_FLAGS: "-O1", NVCC_APPEND_FLAGS: "-w" });
    assert.deepEqual(summary(nvcc("--options-file", nested)), ["-O1", "-I x y", '-D A="b"', "-g", "-w"]);
    assert.throws(() => nvcc("-optf absent.rsp"), /Cannot read absent.rsp/);
  });

  it("give each file its language, and stop at the earliest phase", () => {
    assert.deepEqual(summary(nvcc("a.cu b.cpp c.c d.o")), [
      "a.cu as cuda",
      "b.cpp as c++",
      "c.c as c",
      "d.o as undefined",
    ]);
    assert.deepEqual(summary(nvcc("b.cpp -x cu d.o")), ["b.cpp as cuda", "d.o as undefined"]);
    assert.deepEqual(
      ["", "-dc", "-c -ptx", "-E -c", "-dlink -shared"].map((line) => nvcc(line).phase),
      [...["link", "object", "module", "preprocess", "device link"]],
    );
  });

  it("are refused by name", () => {
    assert.throws(() => nvcc("-fPIC"), /Unknown option '-fPIC'/);
    assert.deepEqual(summary(nvcc("-fPIC -Os -forward-unknown-to-host-compiler")), ["-fPIC", "-Os"]);
    assert.throws(() => nvcc("-optix-ir"), /--optix-ir is not supported/);
    assert.throws(() => nvcc("-std=c++98"), /-std.*c\+\+20/);
    assert.throws(() => nvcc("-rdc=yes"), /true, false/);
    assert.throws(() => nvcc("-o"), /-o needs a value/);
  });
});

describe("hipcc's options", () => {
  it("make C++ files HIP, but for its clang++", () => {
    const line = "a.cpp b.c -x c++ c.cpp -xhip d.c e.o";
    const rest = ["b.c as c", "c.cpp as c++", "d.c as hip", "e.o as undefined"];
    assert.deepEqual(summary(hipcc(line)), ["a.cpp as hip", ...rest]);
    assert.deepEqual(summary(hipcc(line, "clang++")), ["a.cpp as c++", ...rest]);
  });

  it("leave the host's to clang, and keep AMD's from it", () => {
    const call = hipcc(
      "-mllvm -x -munsafe-fp-atomics --hip-link -march=native -Xarch_host -g -isystem a -MF b -fgpu-rdc -oc",
    );
    assert.deepEqual(summary(call), ["-march=native", "-g", "-isystem a"]);
    assert.deepEqual([call.dependencies.file, call.output, call.deviceWords], ["b", "c", ["-rdc=true"]]);
    assert.throws(() => hipcc("-S"), /-S is not supported/);
  });
});

describe("architectures", () => {
  it("give the newest capability whose code can run", () => {
    for (const [line, capability, list] of [
      ["", 80, "800"],
      ["-arch=native", 80, "800"],
      ["-arch sm_75", 75, "750"],
      ["-arch=compute_70 -code=sm_86", 70, "700"],
      ["-gencode arch=compute_86,code=sm_86 --generate-code=arch=compute_75,code=[sm_75,compute_75]", 86, "750,860"],
      ["-arch=all-major", 80, "750,800"],
      ["-arch=sm_90a", 80, "800"],
    ]) {
      const target = targetOf(nvcc(line));
      assert.deepEqual([target.capability, target.macros], [capability, [`-D__CUDA_ARCH_LIST__=${list}`]], line);
    }
    assert.throws(() => targetOf(nvcc("-arch=sm_35")), /Unsupported gpu architecture 'sm_35'/);
  });

  it("give AMD's warp size", () => {
    const lines = ["-c", "--offload-arch=gfx90a:xnack-", "--offload-arch=gfx942,gfx1030", "-mwavefrontsize64"];
    assert.deepEqual(
      lines.map((line) => targetOf(hipcc(line)).warpSize),
      [32, 64, 32, 64],
    );
    assert.throws(() => targetOf(hipcc("--offload-arch=sm_80")), /Unsupported HIP gpu architecture 'sm_80'/);
  });
});
