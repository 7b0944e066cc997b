// Compiles one source file to an object that holds both its host code and its device code.
import type { CompiledModule } from "../../compiler/contract.js";
import { defaultCapability, moduleOfImage, readImageHeader, writeImage } from "../../compiler/images.js";
import { checkLambdas, checkLongDoubles } from "./agreement.js";
import { withDeviceCode } from "./embed.js";
import type { Build } from "./passes.js";
import { hasKernels, type Source } from "./sources.js";
import { withStaticVariablesJoined } from "./static-variables.js";
import { type PassResult, runPass } from "./units.js";

export interface CompiledObject extends Source, PassResult {
  /** The device code that the object holds. A plain C or C++ file has none. */
  readonly module?: CompiledModule;
}

export async function compileObject(build: Build, source: Source): Promise<CompiledObject> {
  if (!hasKernels(source.language)) return { ...source, ...(await runPass(build, source, "host")) };
  const passes = [runPass(build, source, "host"), runPass(build, source, "device")] as const;
  // The device's compiler is loaded while clang runs, since it will be needed as soon as clang has finished.
  await Promise.allSettled([...passes, import("../../simt/index.js")]);
  const [host, device] = [await passes[0], await passes[1]];
  const ir = build.request.linksDeviceCode ? withStaticVariablesJoined(device.output) : device.output;
  const image = await writeImage(ir, {
    warpSize: build.warpSize,
    capability: build.request.driver?.capability ?? defaultCapability,
    isRelocatable: build.request.linksDeviceCode,
  });
  const module = await moduleOfImage(readImageHeader(image), () => image);
  checkLongDoubles(source.path, module.description);
  checkLambdas({ ...source, ...host }, module.description);
  return {
    ...source,
    output: withDeviceCode(host.output, image, source.path),
    warnings: host.warnings,
    files: [...host.files, ...device.files],
    module,
  };
}
