// Writes results into docs/performance.md: node bench/report.js FILE..., where `npm run bench -- --json FILE` made each.
// A group replaces what stands between its two markers, or is added at the end. Other groups and the prose stay.
import { readFileSync, writeFileSync } from "node:fs";
import { chartOf } from "./support/chart.js";
import { formatTable } from "./support/format.js";

const docs = new URL("../docs/", import.meta.url);
const page = new URL("performance.md", docs);
const charted = ["cpu-kernels", "gpu-launch"];

function sectionOf(name, group) {
  const parts = [`${group.title}. \`npm run bench -- ${name}\` on ${group.hardware}.`, formatTable(group.rows)];
  if (charted.includes(name)) {
    writeFileSync(new URL(`${name}.svg`, docs), chartOf(group));
    parts.unshift(`![${group.title}](${name}.svg)`);
  }
  return parts.join("\n\n");
}

let text = readFileSync(page, "utf8");
for (const file of process.argv.slice(2)) {
  for (const [name, group] of Object.entries(JSON.parse(readFileSync(file, "utf8")))) {
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    if (!text.includes(open)) text += `\n${open}\n${close}\n`;
    const [before, after] = [text.slice(0, text.indexOf(open)), text.slice(text.indexOf(close))];
    text = `${before}${open}\n${sectionOf(name, group)}\n${after}`;
  }
}
writeFileSync(page, text);
