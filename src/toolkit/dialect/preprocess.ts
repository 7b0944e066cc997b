// Gives the preprocessor's output for a CUDA file, in a form that can be compiled on top of the precompiled prelude.

import { withoutAction } from "../../compiler/clang/cc1.js";
import { runTool } from "../../compiler/run-tool.js";
import type { CudaPass } from "./command.js";
import { SourceText } from "./text.js";

/** A raw string is matched so that the lines within it are left alone. */
const directive =
  /R"([^(\s"]*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|'"'|^#(?:define|undef) .*|^(# \d+ ".*")(?: [12])?((?: \d)*)$/gm;

/** Undefined if the preprocessor itself finds an error. */
export async function preprocess(pass: CudaPass): Promise<SourceText | undefined> {
  const args = [...withoutAction(pass.args), ...pass.dependencyArguments, "-E", "-dD", "-o", "-"];
  const { status, stdout } = await runTool(pass.clang.path, args);
  if (status !== 0) return undefined;
  const text = stdout.toString("latin1");
  // The prelude is the first file to be included, and it is followed by a return to the predefined text.
  const preludeStart = text.search(/^# 1 "[^<].*" 1$/m);
  const preludeEnd = preludeStart + text.slice(preludeStart).search(/^# \d+ "<built-in>" 2$/m);
  const macros = new Set(Array.from(text.slice(0, preludeEnd).matchAll(/^#define (\w+)/gm), ([, name]) => name));
  // Every macro has been expanded once, and none may be again.
  const opening = ['# 1 "<built-in>" 3', ...Array.from(macros, (name) => `#undef ${name}`)];
  // A marker's flags 1 and 2 enter and leave included files, which no longer pair up without the prelude.
  const rest = text.slice(preludeEnd).replace(directive, (whole, _delimiter, marker?: string, flags?: string) => {
    if (marker) return marker + flags;
    return whole.startsWith("#") ? "" : whole;
  });
  return new SourceText(`${opening.join("\n")}\n${rest}`);
}
