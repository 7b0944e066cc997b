import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { outputOf } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";
import { onBothPaths, sequence } from "./support.js";

onBothPaths("lock step that is checked at run time", "lock-step.hip", (test) => {
  test("a wait for an earlier block is no reason to leave vector code", async ({ run, expectPath, laneByLane }) => {
    expectPath("lookBack", "vector");
    const out = await run("lookBack", { grid: 6, block: 32 }, 7 * 32);
    assert.deepEqual(
      out.slice(5 * 32, 6 * 32),
      sequence(32, (t) => (t % 2 ? t + 1 : 6 * (t + 1))),
    );
    if (!laneByLane) assert.deepEqual(out.slice(6 * 32), Array(32).fill(6));
  });

  test("a warp that has left vector code keeps its values, and meets the others at barriers", async ({ run }) => {
    assert.deepEqual(
      await run("onlyOneWarpLeaves", { block: 64 }, 64),
      sequence(64, (t) => 320000 + 496 + t * (t % 5) + (t ^ 1)),
    );
  });

  test("a warp that has left vector code can stop inside calls", async ({ run }) => {
    assert.deepEqual(await run("callsUnderLock", { grid: 3, block: 40 }, 2), [0, 3 * 780]);
  });

  test("lanes wait for one another in a chain, in many blocks", async ({ run }) => {
    assert.deepEqual(
      await run("chainWithinWarp", { grid: 300, block: 96 }, 300 * 96),
      sequence(300 * 96, (index) => 96 - (index % 96)),
    );
  });

  test("a shuffle with no mask waits for a lane that polls", async ({ run }) => {
    const out = await run("waveWaitsForItsLeader", { block: 64 }, 67);
    assert.deepEqual(out.slice(0, 32), Array(32).fill(7));
  });

  test("fences alone keep a wave in step", async ({ run }) => {
    const counts = sequence(32, (t) => t + 1);
    assert.deepEqual(await run("waveInStep", { block: 32 }, 32, 32), counts);
    assert.deepEqual(await run("waveInStepWithOneFence", { block: 32 }, 32, 32), counts);
  });

  test("blocks may wait for as many later blocks as a large GPU holds", async ({ run }) => {
    assert.deepEqual(await run("moreBlocksThanAreResident", { grid: 2000, block: 128 }, 2), [2000, 2000]);
  });

  test("waits that do not look like waits end too", async ({ run }) => {
    assert.deepEqual(await run("relayWithTimeout", { grid: 8, block: 64, cooperative: true }, 2), [8, 64]);
    assert.deepEqual(await run("relayInEachPhase", { grid: 8, block: 64, cooperative: true }, 1, 3), [24]);
    assert.deepEqual(await run("pollsByRecursion", { block: 64 }, 2), [4, 4]);
    assert.deepEqual(await run("pollsPastSyncwarp", { block: 64 }, 1), [3]);
    assert.deepEqual(await run("pollsByRetrying", { block: 32 }, 2), [0, 1]);
  });
});

it("many ways to wait give what a GPU gave", needsCpu, async () => {
  const output = await outputOf(["ways-to-wait.cu"], { cwd: fileURLToPath(new URL(".", import.meta.url)) });
  assert.equal(output, readFileSync(new URL("ways-to-wait.expected", import.meta.url), "utf8"));
});
