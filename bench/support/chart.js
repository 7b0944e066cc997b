// A group's rows as an SVG bar chart: each contender's speed, where the row's fastest peer is 1.
import { formatNumber } from "./format.js";
import { labelsOf, speedUpOf } from "./rows.js";

const colours = ["#1f6feb", "#d4861c", "#7d8590", "#b6bdc6", "#2da44e"];
const [width, left, right, top, barHeight, rowGap] = [800, 250, 50, 58, 11, 9];

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const text = (x, y, content, style = "") => `<text x="${x}" y="${y}" ${style}>${escaped(content)}</text>`;
const box = (x, y, length, colour) =>
  `<rect x="${x}" y="${y}" width="${length}" height="${barHeight - 1}" fill="${colour}"/>`;

/** By label; undefined for a contender that the row lacks. */
function speedsOf(row, labels) {
  const against = (label) => speedUpOf({ ...row, figures: { ...row.figures, hipts: row.figures[label] } });
  return labels.map((label) => (row.figures[label] ? against(label) : undefined));
}

export function chartOf({ hardware, rows: allRows }) {
  const rows = allRows.filter((row) => row.speedUp);
  const labels = labelsOf(rows);
  const speeds = rows.map((row) => speedsOf(row, labels));
  const scale = (width - left - right) / Math.max(...speeds.flat().filter(Boolean));
  const rowHeight = labels.length * barHeight + rowGap;
  const height = top + rows.length * rowHeight;

  const legend = labels.flatMap((label, index) => [
    box(left + 100 * index, 34, 10, colours[index]),
    text(left + 100 * index + 15, 43, label),
  ]);
  const bars = rows.flatMap(({ name, speedUp }, row) => {
    const y = top + row * rowHeight;
    const lengths = speeds[row].map((speed) => Math.round((speed ?? 0) * scale));
    return [
      text(left - 8, y + (rowHeight - rowGap) / 2 + 4, name, 'text-anchor="end"'),
      ...lengths.flatMap((length, index) =>
        length > 0 ? box(left, y + index * barHeight, length, colours[index]) : [],
      ),
      text(left + lengths[0] + 4, y + barHeight - 2, `${formatNumber(speedUp)}×`, 'font-size="11"'),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="100%" height="100%" fill="white"/>`,
    text(10, 20, `Speed, where the fastest peer is 1. ${hardware}`),
    ...legend,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
