// Digests of hipts's own code, for cache keys. The package's version would miss changes between releases.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "../../base/bundle.js";
import { packageDirectory } from "../../base/package.js";
import { digestOf } from "./store.js";

const parts = {
  /** All that shapes compiled code. */
  compiler: ["dist/compiler", "dist/simt", "dist/codeobject", "dist/toolkit/build", "dist/toolkit/vendor"],
  /** The workers' library. */
  workers: ["native"],
  /** The C libraries, and the tables by which they and their server must agree. */
  libraries: ["native", "include/hipts/host", "dist/capi", "dist/names"],
  /** The toolkit's programs and packages, and the headers that it lists. */
  toolkit: ["dist/toolkit", "cmake", "python", "include/compat"],
} as const;

export type OwnCode = keyof typeof parts;

export const ownCodeParts = Object.keys(parts) as OwnCode[];

const known: Partial<Record<OwnCode, string>> = { ...bundle?.digests };

export function digestOfOwnCode(part: OwnCode): string {
  known[part] ??= digestOf(parts[part].flatMap((folder) => digestsIn(join(packageDirectory, folder))).join());
  return known[part];
}

function digestsIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(js|c|h|cmake)$/.test(name),
  );
  return names.sort().map((name) => digestOf(readFileSync(join(folder, name))));
}
