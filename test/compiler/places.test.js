// A message names the user's own line, looking past the headers of hipts and of the system and no others.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { isLibraryHeader } from "#internal/base/headers.js";
import { includeDirectory } from "#internal/base/package.js";
import { compileError } from "#internal/compiler/diagnostics.js";
import { outputOf } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";
import { folderWith } from "./support.js";

const usersFolders = ["lib", "include", "include/compat", "hipts/include", "include/hipts", "include/c++", "lib/clang"];

describe("the place of a refusal", needsCpu, () => {
  it("is in the user's header, whatever its folder is called", async (t) => {
    const device = await openDevice("cpu");
    t.after(() => device.dispose());
    const header = "__device__ int missing();\ninline __device__ int helper() { return missing(); }";
    const root = folderWith(t, Object.fromEntries(usersFolders.map((folder) => [`${folder}/k.cuh`, header])));
    for (const folder of usersFolders) {
      const source = "#include <k.cuh>\n__global__ void k(int* out) { out[threadIdx.x] = helper(); }";
      await assert.rejects(device.compile(source, { includeDirs: [join(root, folder)] }), ({ message }) => {
        assert.ok(message.startsWith(`${join(root, folder, "k.cuh")}:2: `), message);
        return true;
      });
    }
  });

  it("is past hipts's headers and the C++ library, even in a module that was built elsewhere", async (t) => {
    const device = await openDevice("cpu");
    t.after(() => device.dispose());
    const cwd = folderWith(t, {
      "include/k.cuh": `#include <algorithm>
        #include <cooperative_groups/reduce.h>
        struct Missing { __device__ int operator()(int, int) const; };
        inline __device__ int viaHipts(int x) { return cooperative_groups::reduce(cooperative_groups::coalesced_threads(), x, Missing()); }
        inline __device__ int viaStd(int x) { return std::min(x, 1, Missing()); }`,
      "k.cu": '#include "include/k.cuh"\n__global__ void k(int* out) { *out = CALLEE(*out); }',
    });
    for (const [callee, line] of Object.entries({ viaHipts: 4, viaStd: 5 })) {
      await outputOf(["-fatbin", "k.cu", `-DCALLEE=${callee}`, "-o", "k.fatbin"], { cwd });
      const built = readFileSync(join(cwd, "k.fatbin"), "utf8");
      for (const ir of [built, built.replaceAll(includeDirectory, "/opt/other copy/include")]) {
        await assert.rejects(device.loadModule(Buffer.from(ir)), {
          message: new RegExp(`^\\./include/k\\.cuh:${line}: `),
        });
      }
    }
  });
});

describe("a library's header", () => {
  it("is one of hipts's or of the system's", () => {
    const libraries = [
      "/opt/hipts/include/compat/mma.h",
      "/usr/include/math.h",
      "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/stl_algobase.h",
      "/opt/conda/include/c++/v1/algorithm",
      "/usr/lib/llvm-22/lib/clang/22/include/cuda_wrappers/algorithm",
    ];
    const users = [
      "/opt/hipts/include-mine/k.h",
      "/opt/hipts/include/../examples/k.h",
      "/usr/lib/node_modules/app/k.h",
      ...usersFolders.flatMap((folder) => [`./${folder}/k.h`, `/home/me/${folder}/k.h`]),
    ];
    const found = [...libraries, ...users].filter((file) => isLibraryHeader(file, ["/opt/hipts/include"]));
    assert.deepEqual(found, libraries);
  });

  it("is passed over in a compiler's error, unlike a header of a package under /usr/lib", () => {
    const summaryFor = (file) =>
      compileError("k.cu", `${file}:2:3: error: wrong\nk.cu:5:6: note: in instantiation\n`).message.split("\n")[0];
    assert.equal(summaryFor("/usr/include/c++/12/array"), "k.cu:5:6: wrong");
    assert.equal(summaryFor("/usr/lib/node_modules/app/k.h"), "/usr/lib/node_modules/app/k.h:2:3: wrong");
  });
});
