// Timing, the interleaving of contenders, and the spread of their samples.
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

/** Undefined if any of the values is. */
export const mean = (values) =>
  values.includes(undefined) ? undefined : values.reduce((sum, x) => sum + x, 0) / values.length;

/** The key under which `{ label: figure }` keeps `{ label: spread }`. It is a symbol so that it is never a label. */
export const spreads = Symbol("spreads");

/** How far from the figure one must go to take in three quarters of its samples, as a share of the figure. */
function spreadOf(figure, samples) {
  if (samples.length < 2 || typeof figure !== "number" || figure === 0) return undefined;
  const distances = samples.map((sample) => Math.abs(sample / figure - 1)).sort((a, b) => a - b);
  return distances[Math.ceil(0.75 * samples.length) - 1];
}

/** Turns `{ label: samples }` into `{ label: figure }` with spreads. An absent contender stays undefined. */
export function summarise(samples, summary = least) {
  const figures = { [spreads]: {} };
  for (const [label, values] of Object.entries(samples)) {
    figures[label] = values && summary(values);
    figures[spreads][label] = values && spreadOf(figures[label], values);
  }
  return figures;
}

/** As `summarise`, where each sample is an object, of which only `key` counts. */
export function summariseKey(samples, key, summary) {
  const picked = Object.entries(samples).map(([label, all]) => [label, all?.map((each) => each[key])]);
  return summarise(Object.fromEntries(picked), summary);
}

/** Each contender's geometric mean, with the mean spread: a change in load moves all the figures the same way. */
export function geometricMeans(sets) {
  const means = { [spreads]: {} };
  for (const label of Object.keys(sets[0] ?? {})) {
    means[label] = sets[0][label] && geometricMean(sets.map((figures) => figures[label]));
    means[spreads][label] = mean(sets.map((figures) => figures[spreads]?.[label]));
  }
  return means;
}

export async function repeat(times, measure) {
  const values = [];
  for (let time = 0; time < times; time++) values.push(await measure());
  return values;
}

/** The least time of as many launches as fill about `milliseconds`. */
export async function leastOfLaunches(launchAndWait, milliseconds = 30) {
  const first = await millisecondsOf(launchAndWait);
  const times = Math.min(20, Math.ceil(milliseconds / first));
  return least([first, ...(await repeat(times, () => millisecondsOf(launchAndWait)))]);
}

/**
 * Calls each of `{ label: measure }` in turn, round after round, so that a change in the machine's load falls on all
 * alike. Returns `{ label: figure }` with spreads, and undefined for a contender that is absent.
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
  const samples = entries.map(({ label, measure, values }) => [label, measure && values.slice(warmUps)]);
  return summarise(Object.fromEntries(samples), summary);
}
