// Whole programs, each beside the output that it gave on an NVIDIA GPU. An .expected file is never edited.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { run } from "../program/run-support.js";
import { needsCpu, needsGpu } from "../support/devices.js";

const cwd = fileURLToPath(new URL(".", import.meta.url));
const programs = readdirSync(cwd).filter((name) => /\.(cu|hip)$/.test(name));

for (const [device, needs] of Object.entries({ cpu: needsCpu, gpu: needsGpu })) {
  const options = { ...needs, concurrency: availableParallelism() };
  describe(`conformance [${device}]`, options, () => {
    for (const program of programs) {
      it(program, async () => {
        const { status, stdout, stderr } = await run([program], { cwd, device });
        assert.equal(status, 0, stderr);
        assert.equal(stdout, readFileSync(join(cwd, program.replace(/\w+$/, "expected")), "utf8"));
      });
    }
  });
}
