// Shared libraries that hold kernels, loaded by programs that may know nothing of them.
import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { needsCpu } from "../support/devices.js";
import { source, workshop } from "./support.js";

const lifeOf = (value) => `loaded ${2 * value}, used ${3 * value}, unloaded ${4 * value}\n`;

describe("a plug-in", { ...needsCpu, timeout: 300_000 }, () => {
  const { commands } = workshop();
  let shell;
  before(async () => {
    shell = await commands();
    const build = (value) => [
      "nvcc",
      "-shared",
      "-Xcompiler=-fPIC",
      `-DVALUE=${value}`,
      source("plugin.cu"),
      "-o",
      `${value}.so`,
    ];
    await Promise.all([1, 5].map((value) => shell.inside(build(value))));
  });

  it("makes calls as it is loaded and unloaded, and the next one at its address has its own code", async () => {
    await shell.outside(["gcc", source("loader.c"), "-o", "loader"]);
    for (const env of [{}, { HIPTS_CHECK: "1" }]) {
      assert.equal(await shell.outside("./loader ./1.so ./5.so ./1.so", env), lifeOf(1) + lifeOf(5) + lifeOf(1));
    }
  });

  it("can be loaded while another thread launches new kernels", async () => {
    await shell.inside(["nvcc", source("busy-loader.cu"), "-o", "busy"]);
    assert.equal(await shell.outside("./busy ./5.so"), "loaded 10, unloaded 15\n10\n");
  });

  it("runs clean under AddressSanitizer, which catches a copy that overruns a host buffer", async () => {
    await shell.outside(["gcc", "-g", "-fsanitize=address", source("loader.c"), "-o", "sanitized"]);
    assert.deepEqual(await shell.tryIn("./sanitized ./1.so ./5.so"), {
      status: 0,
      stdout: lifeOf(1) + lifeOf(5),
      stderr: "",
    });
    const { stderr } = await shell.tryIn("./sanitized ./1.so", { OVERRUN: "1" });
    assert.match(stderr, /heap-buffer-overflow[\s\S]*WRITE of size 20[\s\S]* in copyFromDevice/);
  });
});
