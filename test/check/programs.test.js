// What the checker says of whole programs: nothing of right ones, and one report for each cause in wrong ones.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { outputOf, run } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

const cwd = fileURLToPath(new URL(".", import.meta.url));
const headlinesOf = ({ stderr }) => stderr.match(/(?<=^hipts: )[\w-]+ in [^:]+/gm);

describe("checked programs", needsCpu, () => {
  it("every way of waiting orders streams and the host", async () =>
    assert.equal(
      await outputOf(["--check", "ordered-by-host.cu"], { cwd }),
      "6 10 11 13 15 16 20 20 65 400 cudaSuccess\n",
    ));

  it("many threads that take many locks raise no alarm", async () =>
    assert.equal(await outputOf(["--check", "many-locks.cu"], { cwd }), "131072\n"));

  it("calls keep their answers while a kernel's vector code is loaded", async () =>
    assert.equal(await outputOf(["--check", "busy-waits.cu"], { cwd }), "0 wrong\n"));

  it("one cause gives one report, which lists its other lines", async () => {
    const result = await run(["--check", "causes.cu"], { cwd });
    assert.deepEqual(headlinesOf(result), [
      "race in unrolledSum",
      "race in twoTiles<1>",
      "uninitialized in neighbours",
    ]);
    assert.match(result.stderr, /^ {2}also at causes\.cu:17, 19$/m);
  });

  it("HIP code that counts on a wave running in step has a kind of its own", async () => {
    const result = await run(["--check", "wave-in-step.hip"], { cwd });
    assert.deepEqual(headlinesOf(result), ["wave-in-step in scan<1>"]);
    assert.match(result.stderr, /holds on AMD's GPUs, but on NVIDIA's this is a race/);
  });

  it("a race between streams names both commands and the lines that queued them", async () => {
    const { stderr } = await run(["--check", "planted.cu", "--", "bug", "raceBetweenBranches"], { cwd });
    const sides =
      /kernel consume: read.*?launched at planted.cu:\d+.*?\| consume<<<.*?kernel produce: write.*?\| produce<<</s;
    assert.match(stderr, sides);
  });

  it("the reports are the same with any number of cores", async () => {
    const reportsWith = async (workers) =>
      (
        await run(["--check", "planted.cu", "--", "bug"], { cwd, env: { HIPTS_CPU_THREADS: workers } })
      ).stderr.replaceAll(/0x\w+|offset -?\d{5,}, \d+/g, "");
    assert.equal(await reportsWith("5"), await reportsWith("1"));
  });
});
