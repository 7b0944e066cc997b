// hipts's own environment variables. Those that other tools define, such as CUDA_HOME, are read where they matter.
import { invalidValue } from "./errors.js";

export const settings = {
  HIPTS_DEVICE: "The device that `openDevice()` opens when none is named",
  HIPTS_CACHE_DIR: "The folder of the compile cache",
  HIPTS_CACHE_LIMIT_MB: "The size past which the compile cache drops its least recently used entries",
  HIPTS_CLANG: "The clang that compiles for the CPU device",
  HIPTS_CCCL: "Where Thrust, CUB and libcu++ are installed: the prefix, or the folder of their headers",
  HIPTS_NVRTC: "The NVRTC library, or its folder",
  HIPTS_OWN_KERNELS: "When 1, `matmul` and `fft` run hipts's own kernels on a GPU, and not the vendor's library",
  HIPTS_CUDA_DRIVER: "The CUDA driver library",
  HIPTS_HIP_RUNTIME: "The library of AMD's HIP runtime, libamdhip64",
  HIPTS_REPLACED: "Set by `hipts exec` to the variables that it replaced, so that hipts still finds a vendor's tools",
  HIPTS_CPU_DEVICES: "How many CPU devices there are",
  HIPTS_CPU_THREADS: "How many workers run kernels on the CPU",
  HIPTS_CPU_TARGET: "The processor that CPU kernels are built for, as clang's `-march` names it",
  HIPTS_LAPACK: "The LAPACK library that cuSOLVER and hipSOLVER call",
  HIPTS_MPI: "The MPI library for collectives among processes, where the program has loaded none",
  HIPTS_RANK_TIMEOUT: "The seconds for which a rank in another process may give no sign of life, or be late to join",
  HIPTS_DUMP_IR: "The passes of the CPU device's compiler after which the IR is printed to standard error, or `all`",
  HIPTS_TIME_PASSES: "When 1, the time of each pass of the CPU device's compiler is printed to standard error",
  HIPTS_VERIFY_IR: "When 1, the CPU device's compiler verifies its IR after each pass",
  HIPTS_CHECK: "When 1, devices are CPU devices that check their kernels",
  HIPTS_CHECK_SEED: "The seed with which the checker shuffles blocks and warps",
  HIPTS_CHECK_LEAKS: "When 1, the checker also reports memory that is never freed",
  HIPTS_CHECK_STATUS: "The exit status of a program in which the checker finds a fault. 0 keeps the program's own",
  HIPTS_CHECK_LOG: "A file to which the checker also appends each report, as text",
  HIPTS_SUPPRESS: "A file that lists the checker's reports to accept",
  HIPTS_SUPPRESS_MATCHES:
    "Set by `hipts exec` to a folder in which its processes note the suppressions that they match",
  HIPTS_REPORT: "A file to which the checker adds its reports, as SARIF",
  HIPTS_COVERAGE: "A file to which CPU devices add the line and branch coverage of their kernels, as lcov",
  HIPTS_TRACE: "A file to which every command is written, as a trace that Perfetto opens",
  HIPTS_LOG: "When 1, calls and their results are printed to standard error",
} as const;

export type SettingName = keyof typeof settings;

/** The setting's text, or undefined when it is unset or empty. */
export function textSetting(name: SettingName): string | undefined {
  return process.env[name] || undefined;
}

export function integerSetting(name: SettingName, least: number, most: number): number | undefined {
  const text = textSetting(name);
  if (text === undefined) return undefined;
  const value = Number(text);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw invalidValue(name, `a whole number from ${least} to ${most}`, text);
}

export function flagSetting(name: SettingName): boolean {
  return integerSetting(name, 0, 1) === 1;
}
