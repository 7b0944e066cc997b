// Drives the CPU back end directly, with the kernels in kernels.c in place of compiled ones.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { CpuDevice } from "#internal/backends/cpu/device.js";
import { loadNativePool } from "#internal/backends/cpu/native.js";
import { cpuProperties } from "#internal/backends/cpu/properties.js";
import { addressOf, ffi, viewMemory, writeAddress } from "#internal/base/ffi.js";
import { nativeDirectory } from "#internal/base/package.js";
import { cachedFile } from "#internal/compiler/cache/index.js";
import { runToolOrThrow } from "#internal/compiler/run-tool.js";
import { findClang } from "#internal/compiler/toolchains/clang.js";

const source = fileURLToPath(new URL("kernels.c", import.meta.url));

/** With a `symbol`, the library exports that kernel as the ABI asks. */
export async function buildKernels(symbol) {
  const clang = await findClang();
  const texts = [source, `${nativeDirectory}/kernel_abi.h`].map((file) => readFileSync(file, "utf8"));
  return cachedFile([texts, symbol], ".so", async (output) => {
    const rename = symbol ? [`-D${symbol}=hipts_kernel`] : [];
    await runToolOrThrow(clang.path, [
      "-O1",
      "-shared",
      "-fPIC",
      "-I",
      nativeDirectory,
      ...rename,
      source,
      "-o",
      output,
    ]);
  });
}

/** What running kernels need, and the collector must not take. */
const kept = [];

export async function openBackend(compiler) {
  const pool = await loadNativePool();
  const library = ffi().load(await buildKernels());
  const device = new CpuDevice(pool, cpuProperties(0, pool.workers, 32), compiler);
  kept.push(library);

  const words = (count) => new Int32Array(viewMemory(device.allocate("device", 4 * count), 4 * count));
  const queue = () => {
    const failures = [];
    const onFailure = (ticket, error) => failures.push({ ticket, error });
    return Object.assign(device.createQueue({ priority: "normal", onFailure }), { failures });
  };
  const dimensions = (size) => [...[size].flat(), 1, 1].slice(0, 3);
  const launch = (name, { grid = 1, block = 1, on, value = 0, kernel }) => {
    const view = new DataView(new ArrayBuffer(128));
    writeAddress(view, 0, typeof on === "number" ? on : addressOf(on));
    writeAddress(view, 8, value);
    kept.push(view);
    const code = Number(library.symbol(name));
    return {
      kind: "launch",
      kernel: kernel ?? { signature: { name }, globals: 0, codeFor: () => code },
      grid: dimensions(grid),
      block: dimensions(block),
      dynamicSharedBytes: 0,
      cooperative: name === "gridBarriers",
      args: { view, address: addressOf(new Uint8Array(view.buffer)) },
      argsOffset: 0,
      callerTag: 0,
    };
  };
  return { device, words, queue, launch };
}

export async function submit(queue, command) {
  for (;;) {
    const ticket = queue.submit(command);
    if (typeof ticket === "number") return ticket;
    await ticket;
  }
}

export async function run(queue, command) {
  await queue.wait(await submit(queue, command));
}

export async function until(condition) {
  while (!condition()) await setTimeout(1);
}
