// Programs that nvcc accepts and clang alone does not. Each NAME.expected is what NAME.cu printed on an NVIDIA GPU.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { outputOf } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

const cwd = fileURLToPath(new URL("accepted", import.meta.url));

describe("nvcc's dialect", needsCpu, () => {
  for (const file of readdirSync(cwd).filter((name) => name.endsWith(".cu"))) {
    it(file, async () => {
      const flags = /^\/\/ nvcc: (.*)/.exec(readFileSync(join(cwd, file), "utf8"))?.[1].split(" ") ?? [];
      const expected = readFileSync(join(cwd, file.replace(/\.cu$/, ".expected")), "utf8");
      assert.equal(await outputOf([...flags, file], { cwd }), expected);
    });
  }
});
