// Programs that are built with no part of hipts, and then run on the libraries that stand in for NVIDIA's.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { runtimeLibraries } from "#internal/capi/library.js";
import { withScratchDirectory } from "#internal/compiler/scratch.js";
import { needsCpu } from "../support/devices.js";
import { cudaInclude, libraries, needsFile, outputOfTool } from "./vendors.js";

const sourceOf = (path) => fileURLToPath(new URL(path, import.meta.url));
const nvcc = join(process.env.CUDA_HOME ?? "/usr/local/cuda", "bin", "nvcc");
const [runtime, driver, nvrtc] = libraries.map(({ file }) => file);

/** Builds the executable that `build` is given the path of, and runs it. Resolves with `{ status, stdout, stderr }`. */
function runOnStandIns(build) {
  return withScratchDirectory(async (scratch) => {
    const program = join(scratch, "program");
    await build(program);
    const env = { ...process.env, LD_LIBRARY_PATH: await runtimeLibraries() };
    return new Promise((resolve) => {
      execFile(program, { env, timeout: 120_000 }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? error?.signal ?? 0, stdout, stderr }),
      );
    });
  });
}

/** With NVIDIA's headers, and linked against NVIDIA's libraries, so that it asks for their symbol versions. */
const withGcc = (path) => (program) =>
  outputOfTool("gcc", ["-w", "-I", cudaInclude, sourceOf(path), runtime, driver, nvrtc, "-o", program]);

describe("C that gcc builds against NVIDIA's own headers", { skip: needsCpu.skip || needsFile(driver).skip }, () => {
  it("compiles and runs a kernel", async () => {
    const { status, stdout, stderr } = await runOnStandIns(withGcc("api/driver.c"));
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" }, stdout);
    assert.match(stdout, /^\d+ checks\n$/);
  });

  it("is told what is not supported, and why", async () => {
    const { status, stdout, stderr } = await runOnStandIns(withGcc("programs/refused.c"));
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "801 801 801 801 801 801 200 200 200 5\n" }, stderr);
    const reasons = [
      /^cudaImportExternalMemory: .*does not implement/,
      /^cuTexRefCreate: .*does not implement/,
      /^cuGetExportTable: .*undocumented.*CuPy/,
      /^cudaMallocArray: .*cudaChannelFormatKindNV12 is not supported/,
      /^cuCtxCreate: .*whole device/,
      /this is PTX\. Build it again/,
      /this is a cubin/,
      /this is a fat binary/,
      /^The option -dlto cannot be used: .*link-time/,
    ];
    const lines = stderr.trimEnd().split("\n");
    assert.equal(lines.length, reasons.length, stderr);
    for (const [index, reason] of reasons.entries()) assert.match(lines[index].replace(/^hipts: /, ""), reason);
  });
});

const needsNvcc = { skip: needsCpu.skip || (!existsSync(join(dirname(nvcc), "ptxas")) && "no nvcc of NVIDIA's") };

it("a program that NVIDIA's nvcc built can use memory, and is told to build its kernels again", needsNvcc, async () => {
  const build = (program) => outputOfTool(nvcc, ["-cudart", "shared", sourceOf("programs/foreign.cu"), "-o", program]);
  const { status, stdout, stderr } = await runOnStandIns(build);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "0 209 209 209\n" }, stderr);
  assert.match(stderr, /^(hipts: This program has kernels that NVIDIA's nvcc built.* Build it again .*\n){3}$/);
});
