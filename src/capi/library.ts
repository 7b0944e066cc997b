// Builds the C libraries: libhipts.so, which programs load, the vendors' libraries' stand-ins, and the server's side.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "../base/bundle.js";
import { cachedFolder } from "../compiler/cache/index.js";
import { digestOfOwnCode } from "../compiler/cache/own-code.js";
import { findClang } from "../compiler/toolchains/clang.js";

export const libraryFileName = "libhipts.so";

/** What the library starts as its server. */
const serverPath = fileURLToPath(new URL(bundle ? "../hipts.cjs" : "server-main.js", import.meta.url));

let building: Promise<string> | undefined;

/**
 * The folder that holds them all, and they find each other there. It may be evicted later. The paths of Node and of this
 * package are built in, and the server refuses a library of another build than its own.
 */
export function runtimeLibraries(): Promise<string> {
  building ??= findClang().then((clang) => {
    const facts = { nodePath: process.execPath, serverPath, buildDigest: digestOfOwnCode("libraries") };
    return cachedFolder(["libraries", clang.identity, facts], async (folder, scratch) => {
      const { buildLibraries } = await import("./build-libraries.js");
      await buildLibraries(join(folder, libraryFileName), scratch, facts);
      return undefined;
    });
  });
  return building;
}
