// Timing, and the interleaving of contenders.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Not `maxRSS`, which begins at what the parent process had. */
export const peakMebibytes = () => /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] / 1024;

export const least = (values) => Math.min(...values);
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

export async function repeat(times, measure) {
  const values = [];
  for (let time = 0; time < times; time++) values.push(await measure());
  return values;
}

/**
 * Calls each of `{ label: measure }` in turn, round after round, so that a change in the machine's load falls on all
 * alike. Returns `{ label: figure }`, with undefined for a contender that is absent.
 */
export async function interleave(contenders, { rounds = 5, summary = least, warmUps = 0 } = {}) {
  const entries = Object.entries(contenders).map(([label, measure]) => ({ label, measure, values: [] }));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const { measure, values } of entries.filter((entry) => entry.measure)) {
      values.push(await measure());
      // Lets the last one's threads stop spinning.
      await setTimeout(5);
    }
  }
  return Object.fromEntries(
    entries.map(({ label, measure, values }) => [label, measure && summary(values.slice(warmUps))]),
  );
}
