// The benchmark: npm run bench -- [GROUP[/ROW]...] [--json FILE]
//
// Each *.bench.js here is a group. It exports `title` and `async function* rows(wanted)`, which yields the rows (see
// support/rows.js) whose names `wanted` accepts. It may export `absent()`, which gives a reason not to run it.
// GROUP and ROW match any part of a name. A wrong result fails the run; a missed target does not.
import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { formatRow } from "./support/format.js";
import { judge } from "./support/rows.js";

const { values, positionals } = parseArgs({ options: { json: { type: "string" } }, allowPositionals: true });
const filters = (positionals.length > 0 ? positionals : [""]).map((filter) => filter.split("/"));
const suffix = ".bench.js";
const groups = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(suffix))
  .map((file) => file.slice(0, -suffix.length));
const chosen = groups.filter((name) => filters.some(([part]) => name.includes(part)));
if (chosen.length === 0) throw new Error(`No group matches ${positionals.join(", ")}. There are: ${groups.join(", ")}`);

const processor = `${cpus()[0].model.trim()}, ${availableParallelism()} cores`;
const results = {};
for (const name of chosen) {
  const group = await import(`./${name}${suffix}`);
  const absent = await group.absent?.();
  if (absent) {
    console.log(`\n${name}: not run (${absent})`);
    continue;
  }
  const hardware = [await group.hardware?.(), processor, `Node ${process.versions.node}`].filter(Boolean).join("; ");
  const wanted = (row) => filters.some(([part, rowPart = ""]) => name.includes(part) && row.includes(rowPart));
  console.log(`\n${name}: ${group.title} [${hardware}]`);
  results[name] = { title: group.title, hardware, rows: [] };
  try {
    for await (const row of group.rows(wanted)) {
      results[name].rows.push(judge(row));
      console.log(formatRow(results[name].rows.at(-1)));
    }
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
if (values.json) writeFileSync(values.json, `${JSON.stringify(results, null, 2)}\n`);
