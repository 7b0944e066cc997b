import assert from "node:assert/strict";
import { onBothPaths, sequence } from "./support.js";

onBothPaths("threads that wait", "waiting.hip", (test) => {
  test("a barrier inside recursion", async ({ run, expectPath }) => {
    expectPath("barrierInRecursion", "lanes", /waiting\.hip:3 is recursive/);
    assert.deepEqual(await run("barrierInRecursion", { block: 64 }, 64), Array(64).fill(2016 + 6));
  });

  test("locks between the lanes of a warp", async ({ run, expectPath }) => {
    expectPath("lockBetweenLanes", "vector");
    assert.deepEqual(await run("lockBetweenLanes", { grid: 3, block: 50 }, 2), [0, 3 * 1225]);
    expectPath("ticketLock", "vector");
    assert.deepEqual(await run("ticketLock", { grid: 2, block: 40 }, 3), [80, 80, 160]);
    expectPath("poolOfLocks", "vector");
    assert.deepEqual(await run("poolOfLocks", { block: 40 }, 4), [780, 0, 0, 0]);
  });

  test("a lane spins on its neighbour's flag", async ({ run, expectPath }) => {
    expectPath("laneWaitsForLane", "vector");
    assert.deepEqual(await run("laneWaitsForLane", { block: 32 }, 1), [7]);
  });

  test("a thread polls with PTX's ld.cv", async ({ run }) => {
    assert.deepEqual(await run("pollsWithAssembly", { block: 64 }, 2), [5, 5]);
  });

  test("a thread polls with ld.cg and __ldcg", async ({ run }) => {
    assert.deepEqual(await run("pollsPastItsCache", { block: 64 }, 4), [7, 5, 1, 2]);
  });

  test("a warp spins on a later warp's flag", async ({ run, expectPath }) => {
    expectPath("warpWaitsForWarp", "vector");
    assert.deepEqual(
      await run("warpWaitsForWarp", { block: 128 }, 128),
      sequence(128, (t) => 8 >> (t >> 5)),
    );
  });

  test("a warp polls a plain variable past a fence", async ({ run }) => {
    assert.deepEqual(await run("pollsPastFence", { block: 64 }, 2), [5, 5]);
  });

  test("a warp that waits for the clock lets others run", async ({ run, expectPath }) => {
    expectPath("delay", "vector");
    assert.deepEqual(await run("delay", { block: 64 }, 2), [1, 1]);
  });

  test("a block spins on other blocks", async ({ run, expectPath }) => {
    const config = { grid: 8, block: 64, cooperative: true };
    expectPath("blockWaitsForBlocks", "vector");
    const out = await run("blockWaitsForBlocks", config, 17);
    assert.deepEqual(
      out.slice(9),
      sequence(8, (block) => (block + 10) * 100 + 10 + ((block + 1) % 8)),
    );
    expectPath("onePollsForItsBlock", "vector");
    assert.deepEqual(await run("onePollsForItsBlock", config, 9), Array(9).fill(8));
  });

  test("retry loops, work queues and hash probes are no locks", async ({ run, expectPath }) => {
    expectPath("retriesAndQueues", "vector");
    const out = await run("retriesAndQueues", { grid: 2, block: 50 }, 132);
    assert.deepEqual(out, [300, 1100, 499500, 100, ...sequence(128, (slot) => Number(slot < 100))]);
  });

  test("lanes meet from different branches", async ({ run, expectPath }) => {
    expectPath("shuffleFromBothBranches", "vector");
    const shuffled = sequence(32, (t) => (t % 2 ? (t - 1) * 100 + 1 : -(t + 1) * 10));
    assert.deepEqual(await run("shuffleFromBothBranches", { block: 32 }, 32), shuffled);
    expectPath("barrierFromBothBranches", "vector");
    assert.deepEqual(
      await run("barrierFromBothBranches", { block: 64 }, 64),
      sequence(64, (t) => (t % 2 ? 1 - t : 2 * t + 2)),
    );
  });

  test("what a thread writes before it leaves is there after the next barrier", async ({ run, expectPath }) => {
    expectPath("writeAndLeave", "vector");
    assert.deepEqual(
      await run("writeAndLeave", { block: 64 }, 32),
      sequence(32, (index) => 2 * index + 1),
    );
    assert.deepEqual(await run("writeAndLeaveLoop", { block: 64 }, 1), [2016]);
  });

  test("reductions by volatile memory and by shuffles", async ({ run, expectPath }) => {
    expectPath("volatileReduction", "vector");
    assert.deepEqual(await run("volatileReduction", { block: 64 }, 1), [2016]);
    expectPath("blockSums", "vector");
    assert.deepEqual(await run("blockSums", { block: 256 }, 2), [32640, 512]);
  });
});
