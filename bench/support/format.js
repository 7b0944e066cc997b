// Judged rows as text: a line for the terminal, and a table for the docs.
import { labelsOf } from "./rows.js";

/** Two significant digits, and a third only if the spread is known and leaves the second certain. */
export function formatNumber(value, spread) {
  const placeOfSecondDigit = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  const digits = Math.abs(value * spread) < placeOfSecondDigit / 2 ? 3 : 2;
  return value.toLocaleString("en", { minimumSignificantDigits: digits, maximumSignificantDigits: digits });
}

const formatSpread = (spread) => (spread === undefined ? "" : ` ±${Math.max(1, Math.round(100 * spread))}%`);

function formatFigure({ figures, spreads }, label) {
  if (!(label in figures)) return "";
  if (figures[label] === null) return "missing";
  return formatNumber(figures[label], spreads[label]) + formatSpread(spreads[label]);
}

/** Figures that are ratios already are not compared. */
function formatComparison({ unit, speedUp, speedUpSpread: spread }) {
  if (!speedUp || unit.startsWith("×")) return "";
  const [ratio, quality] = /^[KMG]iB$/.test(unit) ? [1 / speedUp, "large"] : [speedUp, "fast"];
  return `${formatNumber(ratio, spread)}× as ${quality}${formatSpread(spread)}`;
}

function formatVerdict({ target, verdict, isNarrow }) {
  return target ? `${target}: ${verdict}${isNarrow ? ", by less than the spread" : ""}` : "";
}

export function formatRow(row) {
  const cells = Object.keys(row.figures).map((label) => `${label} ${formatFigure(row, label)}`.padEnd(18));
  const judgement = row.target && `target ${formatVerdict(row)}`;
  return ["", row.name.padEnd(34), row.unit.padEnd(3), ...cells, formatComparison(row), judgement, row.note]
    .join("  ")
    .trimEnd();
}

/** In Markdown, without the columns that would be empty. */
export function formatTable(rows) {
  const columns = [
    ["", "---", ({ name, note }) => (note ? `${name} (${note})` : name)],
    ["unit", "---", ({ unit }) => unit],
    ...labelsOf(rows).map((label) => [label, "--:", (row) => formatFigure(row, label)]),
    ["hipts is", "--:", formatComparison],
    ["target", "---", (row) => formatVerdict(row).replace("missed", "**missed**")],
  ]
    .map(([head, alignment, cellOf]) => [head, alignment, ...rows.map(cellOf)])
    .filter((column) => column.slice(2).some(Boolean));
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(" | ")} |`).join("\n");
}
