// Builds a file's device code alone, as nvcc's `-fatbin` and hipcc's `--genco` do, for a program that loads it.
import { writeFile } from "node:fs/promises";
import type { DeviceProperties } from "../backends/contract.js";
import { cannotWrite } from "../base/errors.js";
import type { BuildRequest } from "./build/flags.js";
import { buildModule } from "./build/index.js";
import { buildModuleWithVendor } from "./vendor/build.js";
import { vendorCompiler } from "./vendor/compilers.js";

export async function writeModule(request: BuildRequest, device: DeviceProperties, warpSize: 32 | 64): Promise<void> {
  const binary = await (device.kind === "cpu"
    ? buildModule(request, warpSize)
    : buildModuleWithVendor(vendorCompiler(device, request), request));
  await writeFile(request.output!, binary).catch((cause) => {
    throw cannotWrite(request.output!, cause);
  });
}
