// Lists the conformance programs. A first line "// nvcc: FLAGS" gives the flags that one is built with.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const cwd = fileURLToPath(new URL(".", import.meta.url));
export const programs = readdirSync(cwd).filter((name) => /\.(cu|hip)$/.test(name));

/** The words for `hipts run`. */
export function commandOf(program) {
  const flags = /^\/\/ nvcc: (.*)/.exec(readFileSync(join(cwd, program), "utf8"))?.[1].split(" ") ?? [];
  return [...flags, program];
}

export function expectedOf(program) {
  return readFileSync(join(cwd, program.replace(/\w+$/, "expected")), "utf8");
}
