// The benchmark's verdicts and tables, and its check of results.
import assert from "node:assert/strict";
import { it } from "node:test";
import { checkResults, workloads } from "../../bench/kernels/workloads.js";
import { formatTable } from "../../bench/support/format.js";
import { geometricMeans, median, summarise } from "../../bench/support/measure.js";
import { faster, judge, meanSpeedUpOf, over, under, within } from "../../bench/support/rows.js";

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

it("a table gives each figure's spread, and no more digits than that supports", () => {
  const steady = summarise({ hipts: [1234, 1235, 1236, 1237, 9000], peer: [4321, 4322, 4323] });
  const noisy = summarise({ hipts: [0.37, 0.463, 0.5], peer: [0.9, 0.918, 1] }, median);
  const rows = [
    { name: "steady", unit: "ms", figures: steady, target: faster(4) },
    { name: "noisy", unit: "ms", figures: noisy, target: faster(2) },
    { name: "means", unit: "ms", figures: geometricMeans([steady, noisy]) },
    {
      name: "mean ratio",
      unit: "×",
      figures: meanSpeedUpOf([steady, noisy].map((figures) => ({ unit: "ms", figures }))),
    },
    { name: "once", unit: "MiB", figures: { hipts: 152, peer: 120 }, target: within(1.25) },
  ];
  const stored = JSON.parse(JSON.stringify(rows.map(judge)));
  assert.deepEqual(formatTable(stored).split("\n").slice(2), [
    "| steady | ms | 1,230 ±1% | 4,320 ±1% | 3.50× as fast ±1% | 4× as fast: **missed** |",
    "| noisy | ms | 0.46 ±20% | 0.92 ±9% | 2.0× as fast ±22% | 2× as fast: **missed**, by less than the spread |",
    "| means | ms | 24 ±10% | 63 ±4% | 2.6× as fast ±11% |  |",
    "| mean ratio | × | 2.6 ±11% |  |  |  |",
    "| once | MiB | 150 | 120 | 1.3× as large | within 1.25×: **missed** |",
  ]);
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
