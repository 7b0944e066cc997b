// Compiles a CUDA file that clang has refused, or has read otherwise than nvcc would.
//
// The file is preprocessed, and that text is compiled in its place, as nvcc does. First the spellings that clang cannot
// parse are rewritten. Then, in rounds, each of clang's complaints goes to the rules, which edit only the place that it
// names. So code that clang has no quarrel with keeps its meaning. It ends when no complaint leads to an edit.
import { readFile, writeFile } from "node:fs/promises";
import { withoutAction, withoutFlags } from "../../compiler/clang/cc1.js";
import { runTool, runToolOrThrow } from "../../compiler/run-tool.js";
import { type CudaPass, definesMacro, isStrict, type Outcome, withoutSource } from "./command.js";
import { type Complaint, complaintsIn, logOf } from "./complaints.js";
import { attributesAt, functionNameFrom, startOfStatement } from "./declarations.js";
import { deviceRuntimeRules } from "./device-runtime.js";
import { expressionRules, isCheckedEarly } from "./expressions.js";
import { preprocess } from "./preprocess.js";
import type { AbsentFunction, Round, Rule, Verdict } from "./rule.js";
import { sharedVariableRules } from "./shared-variables.js";
import { isCallFromDevice, mergeDestructors, spaceRules, wrongSideCallRule } from "./spaces.js";
import { respell } from "./spelling.js";
import type { SourceText } from "./text.js";

const rules = [...deviceRuntimeRules, ...sharedVariableRules, ...spaceRules, ...expressionRules];
/** One repair can uncover the need for another, as when a template can now be instantiated. */
const mostRounds = 12;
const syntaxError =
  /^expected |^(incompatible|duplicate) directives|attribute list cannot appear|attribute cannot be applied|^misplaced attributes|^'alignas'/;
const ownWarpSize = /(declaration|definition) of 'warpSize'/;
/** clang makes these complaints only about a function that it compiles, so putting off its checks would hide them. */
const deferredError = / in __host__ __device__ function/;

/** These make clang give places in the text that it compiles, and every complaint. */
const diagnosticArguments = [
  ...["-fno-diagnostics-use-presumed-location", "-fdiagnostics-print-source-range-info"],
  ...["-fno-diagnostics-show-line-numbers", "-ferror-limit", "0", "-fshow-overloads=all", "-Wno-gnu-line-marker"],
];

/** Resolves with undefined if nothing can be repaired, so that the first reading stands. */
export async function readAgain(pass: CudaPass, first: readonly Complaint[]): Promise<Outcome | undefined> {
  const patterns = [syntaxError, ownWarpSize, ...[...rules, wrongSideCallRule].map(({ pattern }) => pattern)];
  const isRepairable = (each: Complaint): boolean =>
    isCallFromDevice(each) || patterns.some((pattern) => pattern.test(each.message));
  // On the device's side, any error may turn out to lie in a template that is never used.
  if (pass.side === "host" && !first.some(isRepairable)) return undefined;
  const text = await preprocess(pass);
  return text && new SecondReading(pass, text).run(first);
}

class SecondReading {
  readonly #absent: AbsentFunction[] = [];
  /** Lets device code call host code, in the host's pass, which generates nothing for device code. */
  #ignoresDeviceCalls = false;
  /** Declares warpSize as nvcc does, for a program that defines its own. */
  #declaresWarpSize = false;
  /** Reads a function template's body only when it is used, as nvcc does in the device's pass alone. */
  #parsesTemplatesLate = false;
  /** Drops the errors that clang keeps for the end of the file. */
  #dropsDeferredErrors = false;

  constructor(
    private readonly pass: CudaPass,
    private text: SourceText,
  ) {}

  async run(first: readonly Complaint[]): Promise<Outcome | undefined> {
    respell(this.text);
    mergeDestructors(this.#roundOf([]));
    this.text = this.text.edited();
    this.#adjustSettings(first);
    const guessed: Complaint[] = [];
    for (let count = 1; ; count++) {
      const { succeeded, complaints } = await this.#compile();
      const { verdicts, goesOn } = this.#repair(complaints);
      const standing = complaints.filter((_, index) => verdicts[index] !== "repaired" && !isTolerated(verdicts[index]));
      guessed.push(...complaints.filter((_, index) => verdicts[index] === "guessed"));
      this.text = this.text.edited();
      if (goesOn && count < mostRounds) continue;
      if (succeeded) return this.#finish(standing);
      const shown = [...new Set(standing.map((each) => plainestFormOf(each, first, guessed)))];
      return shown.some(({ isError }) => isError) ? { succeeded, log: logOf(shown) } : undefined;
    }
  }

  #roundOf(complaints: readonly Complaint[]): Round {
    const { text, pass } = this;
    const isRelocatable = definesMacro(pass, "__CUDACC_RDC__");
    return { text, side: pass.side, isStrict: isStrict(pass), isRelocatable, complaints };
  }

  /** Gives a verdict on each complaint, and says whether another round would be any different. */
  #repair(complaints: readonly Complaint[]): { verdicts: Verdict[]; goesOn: boolean } {
    const round = this.#roundOf(complaints);
    const hasNewSettings = this.#adjustSettings(complaints);
    const repairs = complaints.map((each) => judge(rules, round, each));
    if (hasNewSettings || this.text.isEdited || this.#putsOffTemplates(complaints))
      return { verdicts: repairs, goesOn: true };

    const verdicts = complaints.map((each) => judge([wrongSideCallRule], round, each));
    const standing = complaints.filter(({ isError }, index) => isError && !isTolerated(verdicts[index]));
    if (standing.some(({ message }) => deferredError.test(message))) return { verdicts, goesOn: false };
    this.#absent.push(...verdicts.filter(isTolerated));
    if (this.text.isEdited) return { verdicts, goesOn: true };

    const goesOn = verdicts.some(isTolerated) && standing.length === 0 && !this.#dropsDeferredErrors;
    this.#dropsDeferredErrors ||= goesOn;
    if (goesOn && this.pass.side === "device") keepDeviceVariables(this.text);
    return { verdicts, goesOn };
  }

  /** Returns whether any has changed. */
  #adjustSettings(complaints: readonly Complaint[]): boolean {
    const before = [this.#ignoresDeviceCalls, this.#declaresWarpSize].join();
    this.#ignoresDeviceCalls ||= this.pass.side === "host" && complaints.some(isCallFromDevice);
    this.#declaresWarpSize ||= complaints.some(({ message }) => ownWarpSize.test(message));
    return before !== [this.#ignoresDeviceCalls, this.#declaresWarpSize].join();
  }

  /** Returns whether that begins now. */
  #putsOffTemplates(complaints: readonly Complaint[]): boolean {
    if (this.#parsesTemplatesLate || this.pass.side === "host") return false;
    this.#parsesTemplatesLate = complaints.some(
      (each) =>
        each.isError &&
        each.token !== undefined &&
        !deferredError.test(each.message) &&
        isCheckedEarly(this.text, each.token, each),
    );
    return this.#parsesTemplatesLate;
  }

  get #args(): string[] {
    const args = [...withoutSource(this.pass.args), ...diagnosticArguments];
    // The first flag is meant for standard algorithms on a GPU. The second keeps host code to the overloads it had.
    if (this.#ignoresDeviceCalls) args.push("--hipstdpar", "-fgpu-exclude-wrong-side-overloads");
    if (this.#parsesTemplatesLate) args.push("-fdelayed-template-parsing");
    if (!this.#declaresWarpSize) return args;
    return [
      ...withoutFlags(args, { "-include-pch": 1 }),
      "-D__HIPTS_DECLARES_WARP_SIZE=1",
      "-include",
      this.pass.prelude,
    ];
  }

  async #compile(): Promise<{ succeeded: boolean; complaints: Complaint[] }> {
    const { clang, output } = this.pass;
    const [path, syntaxTree] = [`${output}.ii`, `${output}.pch`];
    await writeFile(path, this.text.text, "latin1");
    // Traps are put into IR, which is optimised only afterwards.
    const args =
      this.#absent.length > 0 ? [...withoutAction(this.#args), "-emit-llvm", "-disable-llvm-passes"] : this.#args;
    // A precompiled header holds all of a file but its deferred errors. So the file is made into one, and its code is
    // generated from that.
    const commands = this.#dropsDeferredErrors
      ? [
          [...withoutAction(args), "-emit-pch", "-fpch-instantiate-templates", "-o", syntaxTree, "-x", "hip", path],
          [
            ...withoutFlags(args, { "-include-pch": 1, "-include": 1 }),
            "-include-pch",
            syntaxTree,
            "-o",
            output,
            "-x",
            "hip",
            "/dev/null",
          ],
        ]
      : [[...args, "-o", output, "-x", "hip", path]];
    const complaints: Complaint[] = [];
    for (const command of commands) {
      const { status, stderr } = await runTool(clang.path, command);
      complaints.push(...complaintsIn(stderr, { text: this.text, path }));
      if (status !== 0) return { succeeded: false, complaints };
    }
    return { succeeded: true, complaints };
  }

  async #finish(warnings: readonly Complaint[]): Promise<Outcome> {
    const { clang, output, side } = this.pass;
    if (this.#absent.length > 0) {
      const { withTraps } = await import("./traps.js");
      const input = withTraps(await readFile(output, "utf8"), this.#absent);
      // What only the trapped functions used may be unfit for this side, so it is removed.
      const pruned = await runToolOrThrow(clang.opt, ["-S", "-passes=globaldce"], { input });
      const backEnd = [
        ...withoutFlags(withoutSource(this.pass.args), { "-include-pch": 1 }),
        "-o",
        output,
        "-x",
        "ir",
        "-",
      ];
      await (side === "device" ? writeFile(output, pruned) : runToolOrThrow(clang.path, backEnd, { input: pruned }));
    }
    return { succeeded: true, log: logOf(warnings) };
  }
}

function judge(among: readonly Rule[], round: Round, complaint: Complaint): Verdict {
  const { token, message } = complaint;
  if (token === undefined) return undefined;
  for (const { pattern, apply } of among) {
    const verdict = pattern.test(message) ? apply(round, token, complaint) : undefined;
    if (verdict) return verdict;
  }
  return undefined;
}

/** The same mistake as it was before a guess changed the line, and if possible with the line as the user wrote it. */
function plainestFormOf(complaint: Complaint, first: readonly Complaint[], guessed: readonly Complaint[]): Complaint {
  const isThere = ({ file, line }: Complaint): boolean => file === complaint.file && line === complaint.line;
  const unguessed = guessed.find(isThere) ?? complaint;
  return first.find((each) => isThere(each) && each.message === unguessed.message) ?? unguessed;
}

function isTolerated(verdict: Verdict): verdict is AbsentFunction {
  return typeof verdict === "object";
}

/** A precompiled header forgets which static device variables host code names, so all of them are kept. */
function keepDeviceVariables(text: SourceText): void {
  for (const index of text.tokens.keys()) {
    if (!attributesAt(text, index).some(([name]) => name === "device" || name === "constant")) continue;
    const isOfLambda = text.at(index - 1) === "]";
    if (!isOfLambda && functionNameFrom(text, startOfStatement(text, index)) === undefined)
      text.insertBefore(index, "__attribute__((used))");
  }
}
