// Reads the options with which a program is compiled or linked.
import { resolve } from "node:path";
import { type LanguageVersion, languageVersions, versionArguments } from "../../compiler/clang/opencl-features.js";
import type { StatusName } from "../../names/abi/opencl.js";
import { check } from "./define.js";

export interface CompileOptions {
  /** For `clang -cc1`. */
  readonly flags: readonly string[];
  readonly includeDirs: readonly string[];
  readonly fastMath: boolean;
  /** Whether a launch's global size must be a multiple of its groups'. */
  readonly hasUniformGroups: boolean;
  /** Why the program cannot be compiled, although its options are valid. */
  readonly obstacle: string | undefined;
}

/** These permit a compiler to be less exact. It need not be. */
const mathOptions = [
  ...["-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations"],
  ...["-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp"],
];
/** These ask for what is always done, or make no difference to a result. */
const needlessOptions = [
  ...["-cl-mad-enable", "-cl-opt-disable", "-cl-strict-aliasing", "-cl-kernel-arg-info", "-g"],
  ...["-cl-fp32-correctly-rounded-divide-sqrt", "-cl-uniform-work-group-size"],
];
const clangOptions = ["-w", "-Werror", "-cl-single-precision-constant"];

/** Splits at spaces outside quotes. The quotes are dropped, unless they follow a backslash. */
function wordsIn(text: string): string[] {
  const words = text.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/gs) ?? [];
  return words.map((word) =>
    word.replace(/\\(["' ])|"((?:\\.|[^"\\])*)"/gs, (_, escaped, quoted) => escaped ?? quoted.replaceAll('\\"', '"')),
  );
}

/** Relative paths start from `folder`. Fails with `status` at an option that OpenCL does not have. */
export function compileOptionsIn(text: string, folder: string, status: StatusName): CompileOptions {
  const [flags, includeDirs, switches]: [string[], string[], string[]] = [[], [], []];
  let version = "1.2";
  const words = wordsIn(text);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (/^-[DUI]/.test(word)) {
      const value = word.slice(2) || words.shift();
      check(value, status, `The option ${word} has no value`);
      if (word[1] === "I") includeDirs.push(resolve(folder, value));
      else flags.push(word.slice(0, 2) + value);
    } else if (/^-cl-std=(CL\d\.\d|CLC\+\+\w*)$/.test(word)) version = word.slice("-cl-std=CL".length);
    else if (clangOptions.includes(word)) flags.push(word);
    else {
      check(mathOptions.includes(word) || needlessOptions.includes(word), status, `There is no option ${word}`);
      switches.push(word);
    }
  }
  // Programs ask for 2.0 on any device of a later version. 3.0 is the same language, with some of its parts made optional.
  if (version === "2.0") version = "3.0";
  const isSupported = languageVersions.includes(version as LanguageVersion);
  return {
    flags: isSupported
      ? [...versionArguments(version as LanguageVersion, "platform"), "-cl-kernel-arg-info", ...flags]
      : [],
    includeDirs,
    fastMath: switches.includes("-cl-fast-relaxed-math"),
    hasUniformGroups: version !== "3.0" || switches.includes("-cl-uniform-work-group-size"),
    obstacle: isSupported
      ? undefined
      : `-cl-std=CL${version} is not supported. The versions are ${languageVersions.join(", ")}`,
  };
}

export function linkOptionsIn(text: string): { readonly makesLibrary: boolean } {
  const words = wordsIn(text);
  const makesLibrary = words.includes("-create-library");
  const known = makesLibrary ? ["-create-library", "-enable-link-options", ...mathOptions] : mathOptions;
  for (const word of words)
    check(known.includes(word), "INVALID_LINKER_OPTIONS", `The linker has no option ${word} here`);
  return { makesLibrary };
}
