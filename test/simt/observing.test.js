// The settings that show what the compiler does, and the verifier that watches its passes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, it } from "node:test";
import { parseModule } from "#internal/simt/ir/parse.js";
import { verifyModule } from "#internal/simt/ir/verify.js";
import { needsCpu } from "../support/devices.js";

const program = `
  import { openDevice } from "hipts";
  const device = await openDevice("cpu");
  const module = await device.compile(\`extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }\`);
  const [x, y] = [await device.upload(new Float32Array(64)), await device.upload(new Float32Array(64))];
  module.kernel("saxpy").launch({ grid: 1, block: 64 }, 2, x, y, 64);
  await y.read();
  await device.dispose();`;

function stderrWith(settings) {
  const env = { ...process.env, ...settings };
  return spawnSync(process.execPath, ["--input-type=module"], { input: program, env, encoding: "utf8" }).stderr;
}

describe("watching the compiler", needsCpu, () => {
  it("dumps the IR after the passes that are named, even when the result is cached", () => {
    assert.equal(stderrWith({}), "");
    const dump = stderrWith({ HIPTS_DUMP_IR: "optimise,emit-vector" });
    assert.deepEqual(dump.match(/^; After .*/gm), ["; After optimise: module", "; After emit-vector: saxpy"]);
    // From source to the host's IR, the commonest kernel of all has plain vector loads.
    assert.match(dump, /load <\d+ x float>/);
    assert.doesNotMatch(dump, /gather|scatter/);
  });

  it("times the same first passes in plain and checked builds", () => {
    const passesOf = (HIPTS_CHECK) =>
      [...stderrWith({ HIPTS_TIME_PASSES: "1", HIPTS_CHECK }).matchAll(/^ *\d+\.\d ms {2}(.*?) {2}/gm)].map(
        ([, name]) => name,
      );
    const [plain, checked] = [passesOf("0"), passesOf("1")];
    const upToOptimise = plain.slice(0, plain.indexOf("optimise") + 1);
    assert.ok(upToOptimise.includes("lower-ptx"));
    assert.deepEqual(
      [...new Set(checked)].filter((name) => upToOptimise.includes(name)),
      upToOptimise,
    );
    assert.ok(plain.includes("emit-vector") && checked.includes("mark-accesses") && checked.includes("emit-lanes"));
  });

  it("lists the passes when it is asked for one that does not exist", () => {
    assert.match(stderrWith({ HIPTS_DUMP_IR: "vectorize" }), /HIPTS_DUMP_IR.*emit-vector.*vectorize/);
  });
});

describe("the verifier", () => {
  const valid = `define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %z = phi i32 [%x, %entry], [%y, %then]
  ret i32 %z
}`;
  const verify = (text) => verifyModule(parseModule(text), "here");

  it("accepts valid IR", () => assert.doesNotThrow(() => verify(valid)));

  for (const [fault, from, to, message] of [
    ["a use that its definition does not dominate", "ret i32 %z", "ret i32 %y", /does not dominate/],
    ["a phi that lacks a predecessor", "[%x, %entry], ", "", /does not match its block's predecessors/],
    ["a result of the wrong type", "ret i32 %z", "ret i1 %c", /wrong types/],
    ["a phi after another instruction", "join:\n", "join:\n  %w = add i32 %x, 2\n", /a phi follows/],
    ["a terminator in the middle of a block", "then:\n", "then:\n  unreachable\n", /only terminator/],
  ]) {
    it(`finds ${fault}`, () => assert.throws(() => verify(valid.replace(from, to)), message));
  }
});
