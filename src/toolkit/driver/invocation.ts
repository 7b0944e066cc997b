// One call of `nvcc` or `hipcc`, in the words of neither.
import type { Language } from "../build/sources.js";

/** What the call makes. A module is device code alone, for a program to load. */
export type Phase = "preprocess" | "dependencies" | "module" | "object" | "device link" | "archive" | "link" | "run";

/** A file on the command line, or an option for the host's compiler or linker with its value. */
export type Argument =
  | { readonly kind: "file"; readonly path: string; readonly language: Language | undefined }
  | { readonly kind: "option"; readonly words: readonly string[] };

export interface DependencyOptions {
  /** Whether compiling also writes a rule for Make, as with `-MD`. */
  areWritten: boolean;
  hasSystemHeaders: boolean;
  hasPhonyTargets: boolean;
  file?: string;
  /** Already quoted for Make. */
  readonly targets: string[];
}

export interface Invocation {
  readonly driver: "nvcc" | "hipcc";
  /** Set when the call only asks for information, to the text that answers it. */
  answer?: string;
  phase: Phase;
  /** For the phase "module": the extension of an output that has not been named. */
  moduleExtension: string;
  /** In the order of the command line, which matters to the linker. */
  readonly args: Argument[];
  /** Options about device code, in a spelling that `hipts run` takes. */
  readonly deviceWords: string[];
  /** Such as "sm_90a", "compute_80" and "gfx942:xnack-". */
  readonly architectures: string[];
  /** Macros that tell a program about an option. */
  readonly macros: string[];
  readonly dependencies: DependencyOptions;
  /** The side whose text the preprocessor prints. */
  preprocessedSide: "host" | "device";
  wantsWideWarps: boolean;
  linksRuntime: boolean;
  linksDeviceCode: boolean;
  isVerbose: boolean;
  isDryRun: boolean;
  output?: string;
  outputDirectory?: string;
  /** As `-ccbin` gave it: a program, or its folder. */
  hostCompiler?: string;
  archiver: string;
  readonly archiverWords: string[];
  readonly runArguments: string[];
}

export function emptyInvocation(driver: Invocation["driver"]): Invocation {
  return {
    ...{ driver, phase: "link", moduleExtension: "", args: [], deviceWords: [], architectures: [], macros: [] },
    dependencies: { areWritten: false, hasSystemHeaders: true, hasPhonyTargets: false, targets: [] },
    ...{ preprocessedSide: driver === "nvcc" ? "device" : "host", wantsWideWarps: false },
    ...{ linksRuntime: true, linksDeviceCode: true, isVerbose: false, isDryRun: false },
    ...{ archiver: "ar", archiverWords: [], runArguments: [] },
  };
}

const phasesInOrder: readonly Phase[] = [
  "dependencies",
  "preprocess",
  "module",
  "object",
  "device link",
  "archive",
  "run",
  "link",
];

/** Of several phases on one command line, the one that stops earliest wins. */
export function stopAt(invocation: Invocation, phase: Phase): void {
  if (phasesInOrder.indexOf(phase) < phasesInOrder.indexOf(invocation.phase)) invocation.phase = phase;
}

export function addOption(invocation: Invocation, ...words: string[]): void {
  invocation.args.push({ kind: "option", words });
}

/** Applies one of `-M`, `-MM`, `-MD`, `-MMD` and `-MP`, which mean the same to both drivers. */
export function askForDependencies(invocation: Invocation, flag: string): void {
  const { dependencies } = invocation;
  if (flag === "-MP") dependencies.hasPhonyTargets = true;
  else if (flag.endsWith("D")) dependencies.areWritten = true;
  else stopAt(invocation, "dependencies");
  if (flag.startsWith("-MM")) dependencies.hasSystemHeaders = false;
}
