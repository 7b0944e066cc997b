// Whole programs under `hipts run`, on the CPU device.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { interleave, least, millisecondsOf, repeat } from "./support/measure.js";
import { under } from "./support/rows.js";

export const title = "Whole programs on the CPU device, least time";

const command = fileURLToPath(new URL("../dist/hipts.cjs", import.meta.url));
const cwd = fileURLToPath(new URL("programs", import.meta.url));

export async function* rows(wanted) {
  const cache = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const env = { ...process.env, HIPTS_CACHE_DIR: cache };
  const node = (...args) => promisify(execFile)(process.execPath, args, { cwd, env });
  const run = (...words) => node(command, "run", "--device", "cpu", ...words);
  try {
    let unseen = 2;
    for (const [name, words, target] of [
      ["a cached small program, start to end", () => [], under(300)],
      ["the same after an edit", () => [`-DVALUE=${unseen++}`], undefined],
    ]) {
      if (!wanted(name)) continue;
      const contenders = {
        hipts: () => millisecondsOf(() => run("small.cu", ...words())),
        "Node alone": () => millisecondsOf(() => node("--eval", "")),
      };
      yield { name, unit: "ms", figures: await interleave(contenders, { rounds: 7, warmUps: 1 }), target };
    }

    let times;
    for (const [name, key, target] of [
      ["cudaDeviceGetAttribute", "idle", under(5)],
      ["cudaDeviceGetAttribute while a kernel runs", "busy", under(5)],
      ["a launch and a wait for it", "launch", undefined],
    ]) {
      if (!wanted(name)) continue;
      times ??= await repeat(3, async () => JSON.parse((await run("calls.cu", "-O2")).stdout));
      yield { name, unit: "µs", figures: { hipts: least(times.map((each) => each[key])) }, target };
    }
  } finally {
    rmSync(cache, { recursive: true });
  }
}
