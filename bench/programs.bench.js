// Whole programs on the CPU device: how soon they start, and what their calls cost.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { interleave, median, millisecondsOf, summariseKey } from "./support/measure.js";
import { under, within } from "./support/rows.js";

export const title = "Whole programs on the CPU device";

const cwd = fileURLToPath(new URL("programs", import.meta.url));
const packages = { hipts: fileURLToPath(new URL("..", import.meta.url)), release: process.env.HIPTS_BENCH_RELEASE };

function commandOf(folder) {
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin.hipts);
}

export async function* rows(wanted) {
  const scratch = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const env = { ...process.env, HIPTS_CACHE_DIR: join(scratch, "cache") };
  const execute = (program, ...args) => promisify(execFile)(program, args, { cwd, env });
  const hipts = (label, ...words) => execute(process.execPath, commandOf(packages[label]), ...words);
  const run = (label, ...words) => hipts(label, "run", "--device", "cpu", ...words);
  try {
    const tools = { execute, hipts, run, executable: join(scratch, "small") };
    yield* startRows(wanted, tools, "");
    // Node takes longer to read those certificates than to start, which flatters any ratio to its start.
    if (env.NODE_EXTRA_CA_CERTS) {
      env.NODE_EXTRA_CA_CERTS = undefined;
      yield* startRows(wanted, tools, ", with no extra certificates");
    }
    yield* callRows(wanted, run);
    yield* copyRows(wanted, run);
    yield* productRows(wanted, run);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function* startRows(wanted, { execute, hipts, run, executable }, suffix) {
  const runExecutable = async () => {
    if (!existsSync(executable)) await hipts("hipts", "exec", "nvcc", "small.cu", "-o", executable);
    await execute(executable);
  };
  for (const [stem, start, target] of [
    ["a cached small executable, start to end", runExecutable, within(2)],
    ["a cached `hipts run`", () => run("hipts", "small.cu"), within(2)],
    ["`hipts run` after an edit", () => run("hipts", "small.cu", `-DVALUE=${Date.now() % 1e6}`), undefined],
  ]) {
    const name = stem + suffix;
    if (!wanted(name)) continue;
    const contenders = {
      hipts: () => millisecondsOf(start),
      "Node alone": () => millisecondsOf(() => execute(process.execPath, "--eval", "")),
    };
    yield { name, unit: "ms", figures: await interleave(contenders, { rounds: 11, warmUps: 2 }), target };
  }
}

/** A run is quick or slow as a whole, by which of its threads share a core. So these are medians of the runs' best. */
async function* callRows(wanted, run) {
  const timesOf = (label) => packages[label] && (async () => JSON.parse((await run(label, "calls.cu", "-O2")).stdout));
  let runs;
  for (const [name, key, target] of [
    ["cudaDeviceGetAttribute", "idle", under(5)],
    ["cudaDeviceGetAttribute while a kernel runs", "busy", under(5)],
    ["a launch and a wait for it", "launchAndWait", within(1)],
    ["a repeated launch", "repeatedLaunch", within(1)],
    ["a launch with a changing grid", "changingGrid", within(1)],
    ["a copy of 4 bytes", "copy", within(1)],
  ]) {
    if (!wanted(name)) continue;
    runs ??= await interleave(
      { hipts: timesOf("hipts"), release: timesOf("release") },
      { rounds: 9, summary: (all) => all },
    );
    yield { name, unit: "µs", figures: summariseKey(runs, key, median), target };
  }
}

async function* copyRows(wanted, run) {
  let rates;
  for (const [name, key] of [
    ["256 MiB to the device", "in"],
    ["256 MiB from the device", "out"],
  ]) {
    if (!wanted(name)) continue;
    rates ??= JSON.parse((await run("hipts", "copies.cu", "-O2")).stdout);
    yield { name, unit: "GB/s", figures: { hipts: rates[key], memcpy: rates.memcpy }, target: within(1.25) };
  }
}

async function* productRows(wanted, run) {
  const name = "GEMM with mma.sync";
  if (!wanted(name)) return;
  const { mma, tiled } = JSON.parse((await run("hipts", "products.cu")).stdout);
  yield { name, unit: "GFLOP/s", figures: { hipts: mma, "tiles of floats": tiled }, target: within(2) };
}
