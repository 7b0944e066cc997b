// What a repaired file must keep: its messages, its meaning, and the rules of its language.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { folderWith } from "../compiler/support.js";
import { outputOf, refusalOf, run } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

describe("a second reading", needsCpu, () => {
  it("reports a mistake with the user's file and line, and not what it has repaired", async (t) => {
    const cwd = folderWith(t, {
      "my é/a.cu": '#include "b.h"\n__global__ void k() {}\nint main() { k << <1, 1 >> > (); }\n',
      "my é/b.h": "#pragma once\r\n\r\nint wrong() { return missing; }\r\n",
    });
    const stderr = await refusalOf(["my é/a.cu"], { cwd });
    assert.match(stderr, /^hipts: my é\/b\.h:3:22: use of undeclared identifier 'missing'/);
    assert.doesNotMatch(stderr, /expected expression/);
  });

  it("makes a call to the wrong side trap", async (t) => {
    const source = `#include <cstdio>
      struct Store { int read() { return 1; } };
      __host__ __device__ int readOf(Store store) { return store.read(); }
      __global__ void k(int* out) { *out = readOf(Store()); }
      int main() {
        int* out;
        cudaMalloc(&out, 4);
        k<<<1, 1>>>(out);
        printf("%d %s", readOf(Store()), cudaGetErrorName(cudaDeviceSynchronize()));
      }`;
    const { stdout } = await run(["a.cu"], { cwd: folderWith(t, { "a.cu": source }) });
    assert.equal(stdout, "1 cudaErrorLaunchFailure");
  });

  it("defines __assertfail for a program that declares it", async (t) => {
    const source = `#include <cstdio>
      extern "C" __device__ void __assertfail(const void*, const void*, unsigned, const void*, size_t);
      __global__ void k() { __assertfail("gave up", "here.cu", 7, "k", 1); }
      int main() { k<<<1, 1>>>(); printf("%s", cudaGetErrorName(cudaDeviceSynchronize())); }`;
    const { stdout, stderr } = await run(["a.cu"], { cwd: folderWith(t, { "a.cu": source }) });
    assert.equal(stdout, "cudaErrorAssert");
    assert.match(stderr, /here\.cu:7: k: .*gave up/);
  });

  it("leaves hipts run its overloads for each side, and HIP files clang's rules", async (t) => {
    const source = `#include <cstdio>
      __host__ int side() { return 1; }
      __device__ int side() { return 2; }
      __global__ void k() { printf("%d", side()); }
      int main() { printf("%d", side()); k << <1, 1 >> > (); return cudaDeviceSynchronize(); }`;
    const cwd = folderWith(t, { "a.cu": source, "a.hip": source });
    assert.equal(await outputOf(["a.cu"], { cwd }), "12");
    assert.match(await refusalOf(["a.hip"], { cwd }), /a\.hip:5:\d+: expected expression/);
  });
});
