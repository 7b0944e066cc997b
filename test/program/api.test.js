import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { generatedHeaders, hostIncludeDirectory } from "#internal/capi/hip/generate.js";
import { needsCpu } from "../support/devices.js";
import { outputOf, run } from "./run-support.js";

const cwd = fileURLToPath(new URL("api", import.meta.url));

test("the generated headers are up to date (node scripts/generate-host-api.js)", () => {
  for (const [name, text] of Object.entries(generatedHeaders())) {
    assert.ok(readFileSync(join(hostIncludeDirectory, name), "utf8") === text, name);
  }
});

// Built with nvcc, these print the same on an NVIDIA GPU.
for (const [file, what, checks] of [
  ["memory.cu", "memory of every kind is allocated, copied and refused as in CUDA", 109],
  ["order.cu", "streams, events, threads, captures and graphs order work as in CUDA", 153],
  ["limits.cu", "each attribute for a texture's limit agrees with the device's properties", 30],
  ["driver.c", "a C program uses the driver API and the run-time compiler", 82],
]) {
  test(what, needsCpu, async () => {
    assert.equal(await outputOf([file, "-lcuda", "-lnvrtc"], { cwd }), `${checks} checks\n`);
  });
}

test("filtering that is lacking is refused where it would change a result", needsCpu, async () => {
  const { status, stdout } = await run(["filtering.cu"], { cwd });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "7 checks\n" });
});

test(
  "HIP launches on one device and on two, repeats calls safely, and reports a fault until a reset",
  needsCpu,
  async () => {
    const { status, stdout, stderr } = await run(["launches.hip"], { cwd, env: { HIPTS_CPU_DEVICES: "2" } });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "81 checks\n" });
    assert.match(stderr, /^hipts: Kernel scale<long, 10>.*illegal address[^\n]*\n$/);
  },
);
