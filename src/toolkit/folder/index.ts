// Makes the toolkit's folder, and keeps it up to date.
//
// Build folders and executables remember its path, so that depends only on where hipts is installed, and the cache
// never evicts it. Each file is replaced by a rename and the stamp is written last. So any number of processes may
// refresh the folder at once, while others compile with it or run from it.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { packageDirectory, version } from "../../base/package.js";
import { runtimeLibraries } from "../../capi/library.js";
import { digestOf } from "../../compiler/cache/index.js";
import { digestOfOwnCode } from "../../compiler/cache/own-code.js";
import { cacheDirectory } from "../../compiler/cache/store.js";
import { findCccl } from "../../compiler/toolchains/cccl.js";
import { type Clang, findClang } from "../../compiler/toolchains/clang.js";
import { toolkitMarker } from "../../compiler/toolchains/environment.js";
import { layoutOf, type ToolkitLayout } from "./layout.js";

const toolEntry = join(packageDirectory, "dist", "hipts.cjs");

function defaultToolkit(): ToolkitLayout {
  return layoutOf(join(cacheDirectory(), `toolkit-${digestOf(packageDirectory).slice(0, 8)}`));
}

export async function prepareToolkit(toolkit = defaultToolkit()): Promise<ToolkitLayout> {
  const libraries = await runtimeLibraries();
  const openMp = openMpLibrary(await findClang());
  const cccl = findCccl();
  const ownCode = [version, digestOfOwnCode("compiler"), digestOfOwnCode("toolkit")];
  const stamp = digestOf(JSON.stringify([ownCode, toolEntry, process.execPath, libraries, openMp, cccl, toolkit.root]));
  const stampFile = join(toolkit.root, toolkitMarker);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return toolkit;
  await (await import("./contents.js")).writeToolkit(toolkit, { libraries, openMp, cccl, stamp, toolEntry });
  return toolkit;
}

function openMpLibrary(clang: Clang): string | undefined {
  const path = join(realpathSync(clang.path), "..", "..", "lib", "libomp.so");
  return existsSync(path) ? realpathSync(path) : undefined;
}
