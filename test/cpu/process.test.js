import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { needsCpu } from "../support/devices.js";

function play(scenario, env = {}) {
  const script = fileURLToPath(new URL("scenarios.js", import.meta.url));
  const options = { encoding: "utf8", timeout: 60_000, env: { ...process.env, ...env } };
  const { stdout, stderr, status, signal } = spawnSync(process.execPath, [script, scenario], options);
  assert.equal(stderr, "");
  return { printed: stdout.trim(), end: signal ?? status };
}

describe("the CPU device in a process", needsCpu, () => {
  it("keeps it alive while something waits, and no longer", () => {
    assert.deepEqual(play("waitUnreferenced"), { printed: "finished", end: 0 });
  });

  it("lets it exit with kernels running", () => {
    assert.deepEqual(play("abandon"), { printed: "", end: 0 });
    assert.deepEqual(play("exit"), { printed: "", end: 3 });
  });

  it("puts every worker to sleep when idle", () => {
    assert.deepEqual(play("idle"), { printed: "asleep", end: 0 });
  });

  it("lets a worker that has woken run on any core", () => {
    assert.deepEqual(play("unbound"), { printed: "true", end: 0 });
  });

  it("stops the work of terminated threads, and frees their memory", () => {
    for (const HIPTS_CPU_THREADS of ["1", "5"]) {
      assert.deepEqual(play("terminate", { HIPTS_CPU_THREADS }), { printed: "7 freed", end: 0 });
    }
  });

  it("leaves a crash outside a kernel fatal", () => {
    assert.deepEqual(play("crash"), { printed: "", end: "SIGSEGV" });
  });

  it("lists devices without clang, and says what opening one needs", () => {
    const { printed } = play("withoutClang", { HIPTS_CLANG: "/no/such/clang", HIPTS_CPU_DEVICES: "2" });
    assert.match(printed, /^cpu:0,cpu:1 toolchain .*clang/);
  });
});
