// Gives nvcc's result to a shift by a constant that is negative, or at least the width: every bit is shifted out.
//
// Programs build masks with `(1u << bits) - 1`, also where `bits` is 32. When both operands are constants, clang's
// front end folds the whole expression into an undefined value, and no later pass can recover it. But it warns. So a
// source with that warning is preprocessed, each such `a << b` becomes `a << __hipts::WideShift() << b`, for which
// include/hipts/cpu/wide_shift.h has operators, and the result is compiled in its place.
import { parseDiagnostics } from "../diagnostics.js";
import { runTool, type ToolOptions, type ToolResult, toolFailure } from "../run-tool.js";
import type { Clang } from "../toolchains/clang.js";
import { withoutAction, withoutFlags } from "./cc1.js";

export const wideShiftComplaint = /^shift count (>= width of type|is negative)/;

/**
 * `args` are those of a run of `clang -cc1` on HIP that succeeded, and `log` is what it printed. Resolves with the
 * output that is to replace that run's, or with undefined if it can stay.
 */
export async function withWideShifts(
  clang: Clang,
  args: readonly string[],
  log: string,
  options: ToolOptions = {},
): Promise<Buffer | undefined> {
  if (!parseDiagnostics(log).some(({ message }) => wideShiftComplaint.test(message))) return undefined;
  const preprocessed = await runTool(clang.path, [...withoutFlags(withoutAction(args), { "-o": 1 }), "-E"], options);
  const command = withoutFlags(args, { "-o": 1, "-include": 1, "-include-pch": 1, "-remap-file": 1, "-x": 2 });
  const compile = (input: Buffer): Promise<ToolResult> =>
    runTool(
      clang.path,
      [...command, "-fno-diagnostics-use-presumed-location", "-o", "-", "-x", "hip-cpp-output", "-"],
      { ...options, input },
    );
  const { stderr } = await compile(preprocessed.stdout);
  const { status, stdout, stderr: errors } = await compile(withShiftsMarked(preprocessed.stdout, stderr));
  if (status !== 0) throw toolFailure("Cannot give a result to a shift by the width of its type or more", errors);
  return stdout;
}

/** clang counts columns in bytes, and warns once for each instance of a template. */
function withShiftsMarked(source: Buffer, log: string): Buffer {
  const shifts = parseDiagnostics(log).filter(({ message }) => wideShiftComplaint.test(message));
  const places = new Set(shifts.map(({ line, column }) => `${line}:${column}`));
  const lines = source
    .toString("latin1")
    .split("\n")
    .map((text, index) =>
      text.replaceAll(/(<<|>>)(?!=)/g, (operator, _, offset: number) =>
        places.has(`${index + 1}:${offset + 1}`) ? `${operator} ::__hipts::WideShift() ${operator}` : operator,
      ),
    );
  return Buffer.from(lines.join("\n"), "latin1");
}
