// A row of results: its figures, its target, and how it is printed.
//
// A row is `{ name, unit, figures: { hipts, ...peers }, target?, note? }`. A figure is undefined for a missing peer.
// Less is better, unless the unit is a rate, ending in "/s".

/** At least `times` as fast as the fastest of `peers`, or of all peers. */
export const faster = (times, ...peers) => ({ speedUp: times, peers, text: `${times}× as fast` });

/** Takes at most `times` as long as the fastest of `peers`, or of all peers. */
export const within = (times, ...peers) => ({ speedUp: 1 / times, peers, text: `within ${times}×` });

export const under = (limit) => ({ most: limit, peers: [], text: `under ${limit}` });
export const over = (limit) => ({ least: limit, peers: [], text: `over ${limit}` });

/** How many times as fast hipts is as the fastest of `peers`, or of all peers. Undefined when none was there. */
export function speedUpOf({ figures: { hipts, ...others }, unit }, peers = []) {
  const ratios = Object.entries(others)
    .filter(([label, figure]) => figure && (peers.length === 0 || peers.includes(label)))
    .map(([, figure]) => (unit.endsWith("/s") ? hipts / figure : figure / hipts));
  return ratios.length > 0 ? Math.min(...ratios) : undefined;
}

/** The row with its `speedUp` and `verdict`, and null for each missing figure, as JSON keeps it. */
export function judge({ target, ...row }) {
  const speedUp = speedUpOf(row, target?.peers);
  const figures = Object.fromEntries(Object.entries(row.figures).map(([label, figure]) => [label, figure ?? null]));
  if (!target) return { ...row, figures, speedUp };
  const against = target.peers.length > 0 ? ` (${target.peers.join(", ")})` : "";
  return { ...row, figures, speedUp, target: target.text + against, verdict: verdictOf(row, target, speedUp) };
}

function verdictOf({ figures: { hipts } }, target, speedUp) {
  if (target.speedUp !== undefined && speedUp === undefined) return "no peer";
  return hipts < target.most || hipts > target.least || speedUp >= target.speedUp ? "met" : "missed";
}

/** The contenders of any of the rows, hipts first. */
export function labelsOf(rows) {
  return [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
}

export function formatFigure(figure) {
  return figure === null ? "missing" : figure >= 100 ? figure.toFixed(0) : figure.toPrecision(3);
}

export function formatRow({ name, unit, figures, speedUp, target, verdict, note }) {
  const cells = Object.entries(figures).map(([label, figure]) => `${label} ${formatFigure(figure)}`.padEnd(14));
  const ratio = speedUp ? `${speedUp.toFixed(2)}× as fast` : "";
  const judgement = target && `target ${target}: ${verdict}`;
  return ["", name.padEnd(34), unit.padEnd(3), ...cells, ratio, judgement, note].join("  ").trimEnd();
}
