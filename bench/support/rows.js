// A row of results: its figures, its target, and the verdict on it.
//
// A row is `{ name, unit, figures: { hipts, ...peers }, target?, note? }`. A figure is undefined for a missing peer.
// Less is better, unless the unit is a rate, ending in "/s". Figures from measure.js also carry their spreads.
import { geometricMean, mean, spreads } from "./measure.js";

/** At least `times` as fast as the fastest of `peers`, or of all peers. */
export const faster = (times, ...peers) => ({ speedUp: times, peers, text: `${times}× as fast` });

/** Takes at most `times` as long as the fastest of `peers`, or of all peers. */
export const within = (times, ...peers) => ({ speedUp: 1 / times, peers, text: `within ${times}×` });

export const under = (limit) => ({ most: limit, peers: [], text: `under ${limit}` });
export const over = (limit) => ({ least: limit, peers: [], text: `over ${limit}` });

/** Compares hipts with the fastest of `peers`, or of all peers. Undefined when none was there. */
function comparisonOf({ figures, unit }, peers = []) {
  const { hipts, ...others } = figures;
  const comparisons = Object.entries(others)
    .filter(([label, figure]) => figure && (peers.length === 0 || peers.includes(label)))
    .map(([label, figure]) => {
      const both = [figures[spreads]?.hipts, figures[spreads]?.[label]];
      const spread = both.includes(undefined) ? undefined : Math.hypot(...both);
      return { speedUp: unit.endsWith("/s") ? hipts / figure : figure / hipts, spread };
    });
  return comparisons.sort((a, b) => a.speedUp - b.speedUp)[0];
}

/** How many times as fast hipts is as the fastest of `peers`, or of all peers. Undefined when none was there. */
export function speedUpOf(row, peers) {
  return comparisonOf(row, peers)?.speedUp;
}

/** The figures for a row that gives the geometric mean of the speed-ups of `rows`, each of which must have one. */
export function meanSpeedUpOf(rows, peers) {
  const comparisons = rows.map((row) => comparisonOf(row, peers));
  return {
    hipts: geometricMean(comparisons.map(({ speedUp }) => speedUp)),
    [spreads]: { hipts: mean(comparisons.map(({ spread }) => spread)) },
  };
}

/** The row with its `spreads`, `speedUp` and `verdict`, and null for each missing figure, as JSON keeps it. */
export function judge({ target, ...row }) {
  const comparison = comparisonOf(row, target?.peers);
  const judged = {
    ...row,
    figures: Object.fromEntries(Object.entries(row.figures).map(([label, figure]) => [label, figure ?? null])),
    spreads: row.figures[spreads] ?? {},
    speedUp: comparison?.speedUp,
    speedUpSpread: comparison?.spread,
  };
  if (!target) return judged;
  const against = target.peers.length > 0 ? ` (${target.peers.join(", ")})` : "";
  return { ...judged, target: target.text + against, ...verdictOf(judged, target) };
}

/** `isNarrow` says that the target lies within the spread, so that another run may well give the other verdict. */
function verdictOf(row, { speedUp, most, least }) {
  const [value, spread] =
    speedUp === undefined ? [row.figures.hipts, row.spreads.hipts] : [row.speedUp, row.speedUpSpread];
  if (value === undefined) return { verdict: "no peer" };
  return {
    verdict: value < most || value > least || value >= speedUp ? "met" : "missed",
    isNarrow: Math.abs(value - (speedUp ?? most ?? least)) < value * spread,
  };
}

/** The contenders of any of the rows, hipts first. */
export function labelsOf(rows) {
  return [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
}
