// Runs the ISPC versions of the workloads, through the same few methods as hipts-runner.js.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import koffi from "koffi";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** ISPC's targets for this processor: each gang size from 8 to 32, and each width of mask. */
function targetsHere() {
  const avx2 = ["avx2-i32x8", "avx2-i32x16", "avx2-i16x16", "avx2-i8x32"];
  const avx512 = ["avx512skx-i32x8", "avx512skx-i32x16", "avx512skx-i16x32"];
  return readFileSync("/proc/cpuinfo", "utf8").includes("avx512vl") ? [...avx2, ...avx512] : avx2;
}

const typeOf = (arg) => (ArrayBuffer.isView(arg) ? "size_t" : arg.float === undefined ? "int" : "float");

export function openRunner(compiler) {
  const folder = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const run = (command, args, input) => execFileSync(command, args, { cwd: folder, input });
  let libraries = 0;

  function link(...inputs) {
    const library = join(folder, `${libraries++}.so`);
    run("gcc", ["-O2", "-Wall", "-Wextra", "-shared", "-fPIC", ...inputs, "-o", library]);
    return library;
  }

  // All the builds use one task system, and so one set of threads.
  const tasksPath = link(pathOf("ispc-tasks.c"));
  const tasks = koffi.load(tasksPath);
  const allocate = tasks.func("size_t allocateBuffer(size_t)");
  const free = tasks.func("void free(size_t)");
  const copyIn = tasks.func("void memcpy(size_t, void *, size_t)");
  const copyOut = tasks.func("void memcpy(void *, size_t, size_t)");

  function upload(array) {
    const address = allocate(array.byteLength);
    copyIn(address, array, array.byteLength);
    return address;
  }

  function prepare(library, { name, grid, block }, args) {
    const kernel = library.func(name, "void", [...args.map(typeOf), "int"]);
    const values = args.map((arg) => (ArrayBuffer.isView(arg) ? upload(arg) : (arg.float ?? arg)));
    const threads = [...grid, ...block].reduce((product, size) => product * size);
    return {
      launch: () => kernel(...values, threads),
      read(index) {
        const result = args[index].slice();
        copyOut(result, values[index], result.byteLength);
        return result;
      },
      dispose() {
        for (const address of values.filter((_, index) => ArrayBuffer.isView(args[index]))) free(address);
      },
    };
  }

  return {
    extension: "ispc",
    targets: targetsHere(),
    compile(source, target) {
      // The targets with narrow masks make literals narrow too, and warn of each call that has one.
      const options = [`--target=${target}`, "-O2", "--pic", "--woff", "-I", pathOf("../kernels")];
      run(compiler, [...options, "-", "-o", "kernels.o"], source);
      return koffi.load(link("kernels.o", tasksPath));
    },
    prepare,
    finish() {},
  };
}
