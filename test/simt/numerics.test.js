// What the conformance programs cannot show about numbers and memory: other processors, other languages and refusals.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { openDevice } from "hipts";
import { cwd, expectedOf } from "../conformance/programs.js";
import { outputOf } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

describe("numbers and memory on the CPU device", needsCpu, () => {
  let device;
  before(async () => {
    device = await openDevice("cpu");
  });
  after(() => device?.dispose());

  /** Runs the kernel `k` on floats, which it changes in place. */
  async function changed(source, values, options) {
    const data = await device.upload(Float32Array.from(values));
    (await device.compile(source, options)).kernel("k").launch({ grid: 1, block: 1 }, data);
    return [...(await data.read())];
  }

  it("a vector access is whole on a processor without AVX", { skip: process.arch !== "x64" }, async () => {
    const env = { HIPTS_CPU_TARGET: "x86-64" };
    assert.equal(await outputOf(["whole-vectors.cu"], { cwd, env }), expectedOf("whole-vectors.cu"));
  });

  // The kernels' outputs were recorded on an NVIDIA H200. That of host code is from nvcc with GCC 12, since later
  // versions make a missing return trap.
  for (const name of ["forgiven-mistakes", "constant-shifts", "host-mistakes"]) {
    it(`${name}.cu does what its author meant`, async () => {
      const folder = fileURLToPath(new URL("mistakes", import.meta.url));
      assert.equal(
        await outputOf([`${name}.cu`], { cwd: folder }),
        readFileSync(join(folder, `${name}.expected`), "utf8"),
      );
    });
  }

  it("fastMath flushes subnormals in its own module, and in no other", async () => {
    const source = "__global__ void k(float* x) { x[0] *= x[1]; }";
    for (const fastMath of [true, false, true, false]) {
      assert.deepEqual(await changed(source, [2 ** -120, 2 ** -10], { fastMath }), [
        fastMath ? 0 : 2 ** -130,
        2 ** -10,
      ]);
    }
  });

  it("with fastMath the float after zero is the least normal one", async () => {
    const source = "__global__ void k(float* x) { x[0] = nextafterf(x[0], 1); }";
    assert.deepEqual(await changed(source, [0], { fastMath: true }), [2 ** -126]);
  });

  it("OpenCL keeps its own rules for NaN, pow and subnormals", async () => {
    const source = `kernel void k(global float* x) {
      x[3] = convert_long_sat(x[0]) | convert_int_sat((double)x[0]) | convert_ulong_sat_rte(x[0]);
      x[0] = pow(x[1], 2.0f);
      x[1] = fmax(x[2] + x[2], 0.0f);
    }`;
    const results = await changed(source, [NaN, -2, 2 ** -130, 1], { language: "opencl", fastMath: true });
    assert.deepEqual(results, [4, 2 ** -129, 2 ** -130, 0]);
  });

  it("a constant shift by the width gives zero, with a warning", async () => {
    const source = "__global__ void k(float* x) {\n  *x = (1u << 32) + 3;\n}";
    assert.deepEqual(await changed(source, [0]), [3]);
    assert.match((await device.compile(source)).warnings[0].message, /shift count/);
  });

  it("a PTX modifier or operand that would have no effect is refused", async () => {
    const instructions = [
      "min.f32 %0, %0, %0, %0",
      "add.rs.f32 %0, %0, %0",
      "add.approx.f32 %0, %0, %0",
      "mul.ftz.f64 d, d, d",
      "add.sat.u32 r, r, r",
      "cvt.rz.satfinite.e4m3x2.f32 h, %0, %0",
      "ld.release.sys.f32 %0, [d]",
      "atom.add.noftz.f32 %0, [d], %0",
      "bar.sync 1, 64, 1",
    ];
    for (const instruction of instructions) {
      const source = `__global__ void k(float* x) {
        asm("{.reg .b16 h; .reg .b32 r; .reg .b64 d; ${instruction};}" : "+f"(*x));
      }`;
      const message = new RegExp(`:2: .*"${instruction.split(" ")[0]} `);
      await assert.rejects(device.compile(source), { kind: "unsupported", message });
    }
  });
});
