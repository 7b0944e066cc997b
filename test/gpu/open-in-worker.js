// Opens two handles in a worker, disposes of one, and stays alive.
import { parentPort } from "node:worker_threads";
import { GpuBackend } from "#internal/backends/gpu/backend.js";
import { nvidia } from "#internal/backends/gpu/nvidia.js";

const backend = new GpuBackend({ ...nvidia, createCompiler: async () => undefined });
await (await backend.open(0, {})).dispose();
await backend.open(0, {});
parentPort.on("message", () => {});
parentPort.postMessage("open");
