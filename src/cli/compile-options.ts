// The flags of the commands that compile a kernel file, as options of the API.
import type { CompileOptions } from "../api/compile.js";

export interface CompileFlags {
  readonly kernel?: readonly string[];
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly fastMath?: boolean;
}

export function compileOptionsOf({ kernel, define, include, fastMath }: CompileFlags): CompileOptions {
  const definitions = define?.map((text) => {
    const [name, ...value] = text.split("=");
    return [name, value.length === 0 ? "1" : value.join("=")];
  });
  return { kernels: kernel, defines: definitions && Object.fromEntries(definitions), includeDirs: include, fastMath };
}
