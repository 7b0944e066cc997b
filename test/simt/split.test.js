// Splitting must keep the meaning of any control flow. Random C functions full of gotos, and so irreducible, are cut into
// tiny pieces, and must give what they give whole.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, it } from "node:test";
import fc from "fast-check";
import { withScratchDirectory } from "#internal/compiler/scratch.js";
import { findClang } from "#internal/compiler/toolchains/clang.js";
import { sizeOf } from "#internal/simt/ir/model.js";
import { parseModule } from "#internal/simt/ir/parse.js";
import { printModule } from "#internal/simt/ir/print.js";
import { verifyModule } from "#internal/simt/ir/verify.js";
import { splitLongFunctions } from "#internal/simt/lower/split/index.js";
import { unitsOf } from "#internal/simt/lower/split/units.js";
import { needsCpu } from "../support/devices.js";
import { sequence } from "./support.js";

const labels = 12;
const tiny = { wholeFunction: 0, wholeBlock: 0, wholeLoop: 25, region: 12 };

const statement = fc
  .tuple(fc.nat(6), fc.shuffledSubarray([..."abcd"], { minLength: 2 }), fc.nat(labels - 1), fc.nat(labels - 1))
  .map(
    ([kind, [x, y], first, second]) =>
      [
        `${x} = ${x} * 31 + ${y} + ${first};`,
        `{ unsigned old = ${x}; ${x} = ${y}; ${y} = old; }`,
        `cells[${x} % 4] += ${y}; ${y} ^= cells[${first % 4}];`,
        `if (${x} & 4 && --fuel > 0) goto at${first};`,
        `if (--fuel > 0) switch (${x} % 5) { case 0: case 3: goto at${first}; case 1: goto at${second}; }`,
        `for (unsigned i = ${x} % 4; i > 0; i--) ${y} = ${y} * 3 + i;`,
        `if (${x} % 61 == ${first}) return ${y};`,
      ][kind],
  );
const body = fc
  .array(fc.array(statement, { minLength: 2, maxLength: 4 }), { minLength: labels, maxLength: labels })
  .map((groups) => groups.map((group, label) => `at${label}: ${group.join(" ")}`).join("\n"));
const bodies = fc.sample(body, { seed: 12, numRuns: 30 });

const functions = bodies.map(
  (text, index) => `unsigned f${index}(unsigned a, unsigned b) {
    unsigned c = a + 1, d = b * 7, cells[4] = {a, b, c, d};
    int fuel = 60;
    ${text}
    return a + 3 * b + 5 * c + 7 * d;
  }`,
);
const main = `int printf(const char*, ...);
  ${bodies.map((_, index) => `unsigned f${index}(unsigned, unsigned);`).join(" ")}
  int main(void) {
    for (unsigned a = 0; a < 20; a++) {
      ${bodies.map((_, index) => `printf("%u\\n", f${index}(a, a * a + 5));`).join(" ")}
    }
  }`;

describe("splitting long functions", needsCpu, () => {
  for (const [form, passes] of [
    ["variables in memory", "verify"],
    ["values and phis", "mem2reg"],
  ]) {
    it(`keeps the meaning of irreducible control flow, with ${form}`, async () => {
      const clang = await findClang();
      const run = (tool, args, input) => execFileSync(tool, args, { input, encoding: "utf8" });
      const toIr = ["-x", "c", "-", "-S", "-emit-llvm", "-Xclang", "-disable-O0-optnone", "-fno-stack-protector"];
      const ir = run(clang.path, [...toIr, "-o", "-"], functions.join("\n"));
      const module = parseModule(run(clang.opt, ["-S", `-passes=${passes}`], ir));
      const exported = new Set(module.functions.keys());
      const outputOf = (text) =>
        withScratchDirectory(async (folder) => {
          const [object, program] = [join(folder, "functions.o"), join(folder, "program")];
          run(clang.path, ["-x", "ir", "-", "-w", "-fPIC", "-c", "-o", object], text);
          run(clang.path, [object, "-x", "c", "-", "-o", program], main);
          return run(program, []);
        });
      const whole = await outputOf(printModule(module, { exported }));
      splitLongFunctions(module, tiny);
      verifyModule(module, "after splitting");
      assert.ok(module.functions.size > 8 * bodies.length, "the functions were split");
      assert.equal(await outputOf(printModule(module, { exported })), whole);
    });
  }

  const chainOf = (length) =>
    parseModule(
      [
        "define i32 @chain(i32 %v0) {",
        ...sequence(length, (index) => `  %v${index + 1} = mul i32 %v${index}, %v0`),
        `  ret i32 %v${length}`,
        "}",
      ].join("\n"),
    );

  it("leaves a function of ordinary size as it is, in one unit", () => {
    const module = chainOf(2000);
    const before = printModule(module);
    splitLongFunctions(module);
    assert.deepEqual(
      unitsOf(module, 8).map((unit) => [unit.effort, unit.print()]),
      [["full", before]],
    );
  });

  it("bounds the size of the pieces, and gives each core a unit", () => {
    const module = chainOf(30_000);
    splitLongFunctions(module);
    for (const { name, blocks } of module.functions.values()) assert.ok(sizeOf(blocks) < 1500, name);
    assert.deepEqual(
      unitsOf(module, 3).map(({ effort }) => effort),
      ["light", "light", "light", "full"],
    );
  });
});
