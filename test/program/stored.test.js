// What users stored with a release must open in every later one. The files in stored/ are never built again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { folderWith } from "../compiler/support.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { outputOf } from "./run-support.js";

const cwd = fileURLToPath(new URL("stored", import.meta.url));

for (const [title, env, needs] of [
  ["", {}, needsCpu],
  [", under an older clang than built it", { HIPTS_CLANG: "clang-19" }, needsProgram("clang-19")],
]) {
  it(`a module that the first release wrote with -fatbin still runs${title}`, needs, async (t) => {
    const folder = folderWith(t, { "module.fatbin": gunzipSync(readFileSync(join(cwd, "version-1.fatbin.gz"))) });
    assert.equal(
      await outputOf(["load.cu", "-lcuda", "--", join(folder, "module.fatbin")], { cwd, env }),
      "10.0\n101 130\n",
    );
  });
}
