// The benchmark's verdicts, and its check of results.
import assert from "node:assert/strict";
import { it } from "node:test";
import { checkResults, workloads } from "../../bench/kernels/workloads.js";
import { faster, judge, over, under, within } from "../../bench/support/rows.js";

it("a row is judged against the peer that its target names, or else the fastest", () => {
  const figures = { hipts: 2, slow: 8, quick: 3, absent: undefined };
  for (const [unit, target, verdict] of [
    ["ms", faster(1.5), "met"],
    ["ms", faster(2), "missed"],
    ["ms", faster(4, "slow"), "met"],
    ["ms", faster(1, "absent"), "no peer"],
    ["GB/s", within(1.5, "quick"), "met"],
    ["GB/s", within(1.5), "missed"],
    ["ms", under(2), "missed"],
    ["×", over(1.5), "met"],
  ]) {
    assert.equal(judge({ unit, figures, target }).verdict, verdict, `${unit} ${target.text}`);
  }
});

it("no workload passes its check without having run", async () => {
  for (const workload of Object.values(workloads)) {
    const args = workload.args();
    await assert.rejects(
      checkResults(workload, args, (index) => args[index]),
      new RegExp(`${workload.name} gave`),
    );
  }
});
