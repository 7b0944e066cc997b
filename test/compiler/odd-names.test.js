// Compilers spell odd file names in lossy ways when they list what they read. An edit must be noticed all the same.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { unidentifiedFile } from "#internal/compiler/cache/index.js";
import { filesInClangTrace, filesInMakeRule, filesInNvrtcTrace } from "#internal/compiler/cache/listings.js";
import { findClang } from "#internal/compiler/toolchains/clang.js";
import { parseBuildFlags } from "#internal/toolkit/build/flags.js";
import { isToolchainHeader } from "#internal/toolkit/build/units.js";
import { buildWithVendor } from "#internal/toolkit/vendor/build.js";
import { vendorCompiler } from "#internal/toolkit/vendor/compilers.js";
import { execute } from "../cli/support.js";
import { outputOf, run } from "../program/run-support.js";
import { compileWithHiprtc, compileWithNvrtc, needsHiprtc, needsNvrtc, usesNvcc } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { folderWith, writeFiles } from "./support.js";

const oddNames = ["a b", "a#b", "a$$b", "a: b", "a\tb", "a\\b", "a\\ #b", "a\\", "\\a", "a\nb", "a\rb", `a"'b`, "é"];
/** Every oddity at once: a header below it is missed if any one of them is misread. */
const oddFolder = "\\a b#c$$d: e\tf\\g\\ h\ni\"j'é\\";
const notUtf8 = Buffer.from("a\xffb", "latin1");

describe("lists of the files that a compiler read", () => {
  it("are read back from clang as the files that were meant", needsCpu, async (t) => {
    const headers = oddNames.map((name, index) => `${name}/${index}.h`);
    const source = oddNames.map((_, index) => `#include <${index}.h>\n`).join("");
    const cwd = folderWith(t, { ...Object.fromEntries(headers.map((path) => [path, ""])), "main.c": source });
    const clang = (await findClang()).path;
    const including = (folderOf) => [...oddNames.flatMap((name) => ["-I", folderOf(name)]), "main.c"];
    const paths = headers.map((path) => join(cwd, path));
    for (const folderOf of [(name) => name, (name) => join(cwd, name)]) {
      const { stdout } = await execute(clang, ["-MM", ...including(folderOf)], { cwd });
      assert.deepEqual(filesInMakeRule(stdout, cwd), [join(cwd, "main.c"), ...paths]);
    }
    const { stderr } = await execute(clang, ["-H", "-fsyntax-only", ...including((name) => join(cwd, name))], { cwd });
    assert.deepEqual(filesInClangTrace(stderr), paths);
  });

  it("give every file that an entry may stand for", (t) => {
    const names = ["a/b/c.h", "a/b\\c.h", "a\\b/c.h", "d$e.h", "d$$e.h", "f", "f\ng.h"];
    const folder = folderWith(t, Object.fromEntries(names.map((name) => [name, ""])));
    const paths = names.map((name) => join(folder, name));
    assert.deepEqual(filesInMakeRule("out.o : a/b/c.h \\\n  d$$e.h\n", folder), paths.slice(0, 5));
    assert.deepEqual(filesInNvrtcTrace(`built_in.h\n ${folder}/f\ng.h\nbuilt_in.h\n`), paths.slice(5));
  });

  it("say when an entry stands for no file", (t) => {
    const folder = folderWith(t, { "a/b.h": "" });
    assert.deepEqual(filesInMakeRule("out.o: a\\nb/c.h a\n", folder), [unidentifiedFile, unidentifiedFile]);
    assert.deepEqual(filesInClangTrace(`. ${folder}/gone.h\n`), [unidentifiedFile]);
    assert.deepEqual(filesInNvrtcTrace(`${folder}/a\n/b.h\n`), [unidentifiedFile, unidentifiedFile]);
  });

  it("leave out only the system's own C++ library", () => {
    assert.ok(isToolchainHeader("/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/vector"));
    assert.ok(isToolchainHeader("/usr/include/x86_64-linux-gnu/bits/types.h"));
    assert.ok(!isToolchainHeader("/usr/src/app/include/bits/value.h"));
  });
});

/** Asks for the value in a header before and after an edit. `header` is a path, as text or as bytes. */
async function assertFollows(header, valueNow) {
  for (const value of [1, 2]) {
    writeFileSync(header, `#define VALUE ${value}\n`);
    assert.equal(await valueNow(), value);
  }
}

/** A folder with a header, and with another at the place that a Makefile rule seems to name. */
function oddHeader(t, name = oddFolder) {
  const root = folderWith(t, { [`${name}/value.h`]: "", [`${name.replaceAll("\\", "/")}/value.h`]: "" });
  return { root, folder: join(root, name), header: join(root, name, "value.h") };
}

describe("an edit to a header in an oddly named folder is noticed", () => {
  const sized = "struct Sized { char bytes[VALUE]; };";
  const kernels = {
    hip: "__global__ void k(int* out) { *out = VALUE; }",
    opencl: "kernel void k(global int* out) { *out = VALUE; }",
  };

  for (const [language, kernel] of Object.entries(kernels)) {
    it(`by the CPU device, in ${language}`, needsCpu, async (t) => {
      const device = await openDevice("cpu");
      t.after(() => device.dispose());
      // The API refuses a folder's name that holds a line break.
      const { folder, header } = oddHeader(t, oddFolder.replace("\n", ""));
      await assertFollows(header, async () => {
        const module = await device.compile(`#include <value.h>\n${kernel}`, { includeDirs: [folder], language });
        const out = device.alloc("i32", 1);
        module.kernel("k").launch({ grid: 1, block: 1 }, out);
        return (await out.read())[0];
      });
    });
  }

  for (const [name, needs, compile] of [
    ["NVRTC", needsNvrtc, compileWithNvrtc],
    ["hiprtc", needsHiprtc, compileWithHiprtc],
  ]) {
    it(`by ${name}`, needs, async (t) => {
      const { folder, header } = oddHeader(t);
      await assertFollows(header, async () => {
        const source = `#include <value.h>\n${sized} __global__ void k(Sized) {}`;
        return (await compile(source, { includeDirs: [folder] })).description.kernels[0].parameters[0].type.size;
      });
    });
  }

  it("by hipts run, on the device's side alone", needsCpu, async (t) => {
    const { root, header } = oddHeader(t);
    writeFiles(root, {
      "main.cu": `#ifdef __CUDA_ARCH__\n#include <value.h>\n#else\n#define VALUE 0\n#endif
        __global__ void k() { printf("%d", VALUE); } int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }`,
    });
    await assertFollows(header, async () => Number(await outputOf(["main.cu", "-I", oddFolder], { cwd: root })));
  });

  const printing = (header) => `#include <stdio.h>\n#include "${header}"\nint main() { printf("%d", VALUE); }`;

  it("by hipts run, on the host's side, which still uses the cache", needsCpu, async (t) => {
    const { folder, header } = oddHeader(t);
    writeFiles(folder, { "main.c": `${printing("value.h")}\n#warning compiled` });
    await assertFollows(header, async () => Number(await outputOf([join(folder, "main.c")])));
    await run([join(folder, "main.c"), "-Wall"]);
    assert.equal(await outputOf([join(folder, "main.c"), "-Wall"]), "2");
  });

  it("by hipts run, where the name is not UTF-8", needsCpu, async (t) => {
    const cwd = folderWith(t);
    const folder = Buffer.concat([Buffer.from(`${cwd}/`), notUtf8]);
    mkdirSync(folder);
    writeFileSync(join(cwd, "main.c"), printing(`${notUtf8.toString("latin1")}/value.h`), "latin1");
    const header = Buffer.concat([folder, Buffer.from("/value.h")]);
    await assertFollows(header, async () => Number(await outputOf(["main.c"], { cwd })));
  });

  it("by nvcc", usesNvcc, async (t) => {
    // nvcc passes its arguments through a shell, which would not take the other oddities.
    const { root, folder, header } = oddHeader(t, "a\\b\tc#d");
    writeFiles(root, { "main.c": printing("value.h") });
    const request = parseBuildFlags([join(root, "main.c"), "-I", folder]);
    const nvcc = vendorCompiler({ kind: "nvidia", architecture: "sm_90" }, request);
    await assertFollows(header, async () => Number((await execute(await buildWithVendor(nvcc, request), [])).stdout));
  });
});

describe("a change to a library is noticed", needsCpu, () => {
  for (const [how, folder, words] of [
    ["where its folder's name has a line break", "a\nb", ["-L", "a\nb", "-lpart"]],
    ["where it is named with -l:", "lib", ["-Llib", "-l:libpart.a"]],
    ["where it is given straight to the linker", "lib", ["-Xlinker", "lib/libpart.a"]],
  ]) {
    it(how, async (t) => {
      const cwd = folderWith(t, {
        "main.c": `#include <stdio.h>\nint part(void); int main() { printf("%d", part()); }`,
        "part.c": `#include "value.h"\nint part(void) { return VALUE; }`,
        // The linker's trace seems to name this file.
        "b/libpart.a": "",
      });
      mkdirSync(join(cwd, folder));
      await assertFollows(join(cwd, "value.h"), async () => {
        await execute((await findClang()).path, ["-c", "-fPIC", "part.c"], { cwd });
        await execute("ar", ["rcs", join(folder, "libpart.a"), "part.o"], { cwd });
        return Number(await outputOf(["main.c", ...words], { cwd }));
      });
    });
  }
});
