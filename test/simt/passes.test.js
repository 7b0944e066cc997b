// Runs each file in passes/ through the passes that its "; run:" line names, and checks the IR that they leave.
//
// A file opens with a comment that says why it exists. Its "; check: PATTERN" lines are regular expressions that must
// match in order, and no line of the output may match a "; check-not: PATTERN".
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { runPassesOn } from "../../scripts/run-passes.js";
import { needsCpu } from "../support/devices.js";

const folder = new URL("passes/", import.meta.url);

describe("passes run alone", needsCpu, () => {
  for (const name of readdirSync(folder)) {
    it(name, async () => {
      const text = readFileSync(new URL(name, folder), "utf8");
      assert.match(text, /^; (?!run:|check)\w/, "a file test opens by saying why it exists");
      const checks = [...text.matchAll(/^\s*; check(-not)?: (.*)/gm)];
      assert.ok(checks.length > 0, "a file test checks something");
      const output = await runPassesOn(new URL(name, folder));
      let rest = output;
      for (const [, isForbidden, source] of checks) {
        const pattern = new RegExp(source, "m");
        if (isForbidden) assert.doesNotMatch(output, pattern);
        else {
          const match = pattern.exec(rest);
          assert.ok(match, `Nothing further matches ${source} in:\n${output}`);
          rest = rest.slice(match.index + match[0].length);
        }
      }
    });
  }
});
