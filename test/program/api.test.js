// Runs the programs in api/, each of which checks one family of the C API's functions.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, it, test } from "node:test";
import { fileURLToPath } from "node:url";
import { generatedHeaders, hostIncludeDirectory } from "#internal/capi/hip/generate.js";
import { table } from "#internal/capi/hip/table.js";
import { cudaSpellings } from "#internal/names/index.js";
import { needsCpu } from "../support/devices.js";
import { run } from "./run-support.js";

const cwd = fileURLToPath(new URL("api", import.meta.url));
const programs = readdirSync(cwd).filter((name) => !name.endsWith(".h"));

test("the generated headers are up to date (node scripts/generate-host-api.js)", () => {
  for (const [name, text] of Object.entries(generatedHeaders())) {
    assert.ok(readFileSync(join(hostIncludeDirectory, name), "utf8") === text, name);
  }
});

test("every function of the table is called by a test program, in one of its spellings", () => {
  const conformance = fileURLToPath(new URL("../conformance", import.meta.url));
  const sources = [cwd, conformance].flatMap((folder) =>
    readdirSync(folder).flatMap((name) =>
      /\.(c|cpp|cu|hip|h)$/.test(name) ? readFileSync(join(folder, name), "utf8") : [],
    ),
  );
  const code = sources.join("\n").replace(/\/\/.*/g, "");
  const called = new Set(code.match(/\b\w+(?=\()/g));
  const names = new Set(table.map(([name]) => name));
  // A spelling that has a definition of its own stands for that one alone.
  const spellingsOf = (name) => {
    const { runtime, driver } = cudaSpellings(name);
    return [name, ...[...runtime, ...driver, name.replace(/^hip/, "cuda")].filter((other) => !names.has(other))];
  };
  // Programs do not call the functions that begin with underscores: the compiler and the headers do.
  const untested = [...names].filter(
    (name) => !name.startsWith("__") && !spellingsOf(name).some((each) => called.has(each)),
  );
  assert.deepEqual(untested, []);
});

const twoDevices = { HIPTS_CPU_DEVICES: "2" };
const refusals = /^(hipts: \w+: hipErrorNotSupported: .*\n)+$/;

/** Any program that is not listed runs on one device, and leaves standard error empty. */
const particulars = {
  "filtering.cu": { stderr: refusals },
  "launches.hip": { env: twoDevices, stderr: /^hipts: Kernel scale<long, 10>.*illegal address.*\n$/ },
  "modules.cu": { stderr: /^hipts: The CPU device loads only .*\n$/ },
  "peers.cu": { env: twoDevices },
  "pools.cu": { stderr: refusals },
  "unsupported.cu": { stderr: refusals },
  "virtual-memory.cu": { stderr: refusals },
};

// Built with nvcc, a CUDA program passes on an NVIDIA GPU too, unless its opening comment says otherwise.
describe("the C API", { ...needsCpu, concurrency: availableParallelism() }, () => {
  for (const program of programs) {
    it(program, async () => {
      const { env, stderr: expected = /^$/ } = particulars[program] ?? {};
      const { status, stdout, stderr } = await run([program, "-lcuda", "-lnvrtc"], { cwd, env });
      assert.equal(status, 0, `${stdout}${stderr}`);
      assert.match(stdout, /^[1-9]\d* checks\n$/);
      assert.match(stderr, expected);
    });
  }
});
