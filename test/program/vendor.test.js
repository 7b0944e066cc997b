// What can be checked of the vendors' compilers with no GPU. test/conformance runs their programs on one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { parseBuildFlags } from "#internal/toolkit/build/flags.js";
import { buildWithVendor } from "#internal/toolkit/vendor/build.js";
import { vendorCompiler } from "#internal/toolkit/vendor/compilers.js";
import { otherSpelling } from "#internal/toolkit/vendor/spelling.js";
import { execute } from "../cli/support.js";
import { folderWith, writeFiles } from "../compiler/support.js";
import { usesNvcc } from "../support/compilers.js";

const nvidia = { kind: "nvidia", architecture: "sm_90" };

describe("building for a GPU", () => {
  it("gives each vendor the other's headers and names, and leaves libraries alone", () => {
    const [forNvcc, forHipcc] = [otherSpelling("nvidia"), otherSpelling("amd")];
    assert.match(forNvcc.get("hip/hip_fp16.h"), /#include <cuda_fp16.h>/);
    assert.match(forNvcc.get("hipts_names.h"), /^#define hipMalloc cudaMalloc$/m);
    assert.match(forNvcc.get("hipts_names.h"), /^#define hipModuleLoad\(\.\.\.\) .*cuModuleLoad\(/m);
    assert.match(forHipcc.get("cooperative_groups.h"), /#include <hip\/hip_cooperative_groups.h>/);
    assert.match(forHipcc.get("hipts_names.h"), /^#define cudaMallocHost hipHostMalloc$/m);
    for (const headers of [forNvcc, forHipcc]) {
      assert.doesNotMatch(headers.get("hipts_names.h"), /^#define (int|\w*blas\w*) /im);
    }
  });

  it("has nvcc build HIP, and again when a header changes", usesNvcc, async (t) => {
    const folder = folderWith(t, {
      "main.cpp": `#include <hip/hip_runtime.h>\n#include "value.h"
        __global__ void kernel(int* out) { out[hipThreadIdx_x] = __shfl_down(1, 1); }
        int main(int argc, char**) {
          if (argc > 1) hipLaunchKernelGGL(kernel, 1, 1, 0, 0, nullptr);
          printf("%d %d %d", VALUE, PAIR);
          return hipSuccess;
        }`,
    });
    const request = parseBuildFlags([join(folder, "main.cpp"), "-DPAIR=3,4", "--offload-arch=gfx90a", "-lamdhip64"]);
    for (const value of [1, 2]) {
      writeFiles(folder, { "value.h": `#define VALUE ${value}` });
      const { stdout } = await execute(await buildWithVendor(vendorCompiler(nvidia, request), request), []);
      assert.equal(stdout, `${value} 3 4`);
    }
  });
});
