import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { writeImage } from "#internal/compiler/images.js";
import { runToolOrThrow } from "#internal/compiler/run-tool.js";
import { findClang } from "#internal/compiler/toolchains/clang.js";
import { withDeviceCode } from "#internal/toolkit/build/embed.js";
import { folderWith } from "../compiler/support.js";
import { needsCpu } from "../support/devices.js";

// Templates give an object a section for each instance, and ELF numbers sections differently from 65,280 on.
it("registration moves ahead of other constructors, in an object with very many sections", needsCpu, async (t) => {
  const cwd = folderWith(t);
  const fillers = Array.from({ length: 66_000 }, (_, index) => `.section .rodata.${index},\\"a\\"\\n.byte 0\\n`);
  const input = `#include <stdio.h>
    __asm__("${fillers.join("")}.text");
    __attribute__((constructor(101))) static void early(void) { puts("early"); }
    __attribute__((constructor)) static void before(void) { puts("before"); }
    __attribute__((constructor)) static void __hip_module_ctor(void) { puts("registration"); }
    __attribute__((constructor)) static void after(void) { puts("after"); }
    int main(void) { return 0; }`;
  const { path: clang } = await findClang();
  await runToolOrThrow(clang, ["-c", "-fPIC", "-ffunction-sections", "-x", "c", "-", "-o", "a.o"], { cwd, input });
  const image = await writeImage(Buffer.from("code"), { warpSize: 32, capability: 80, isRelocatable: true });
  writeFileSync(join(cwd, "b.o"), withDeviceCode(readFileSync(join(cwd, "a.o")), image, "a.o"));
  await runToolOrThrow(clang, ["b.o"], { cwd });
  assert.equal((await runToolOrThrow(join(cwd, "a.out"), [])).toString(), "registration\nearly\nbefore\nafter\n");
  assert.deepEqual(
    ["b.o", "a.out"].map((name) => readFileSync(join(cwd, name)).includes(image)),
    [true, false],
  );
});
