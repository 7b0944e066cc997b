// Chooses what to compile for, from the GPU architectures that a command line names.
//
// An object holds device code once. It is the code that the best GPU which the CPU device can imitate would be given.
import { badCommand } from "../../base/errors.js";
import { defaultCapability } from "../../compiler/images.js";
import type { Invocation } from "./invocation.js";

export interface Target {
  /** As the vendor's compiler names it. */
  readonly name: string;
  readonly warpSize: 32 | 64;
  readonly capability: number;
  /** They tell a program what it is compiled for. */
  readonly macros: readonly string[];
}

/** It has warps of 32 lanes, as the CPU device does unless a program's code asks for 64. */
export const defaultAmdArchitecture = "gfx1100";

const currentCapabilities = [75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121];
/** Earlier releases of nvcc took these, and many build files still name them. */
const olderCapabilities = [50, 52, 53, 60, 61, 62, 70, 72, 101];

/** Code for older GPUs defines functions that our headers always have. Code for newer ones uses their new hardware. */
function canRun(capability: number): boolean {
  return capability >= 60 && capability < 90;
}

export function listArchitectures(prefix: "sm" | "compute"): string {
  return currentCapabilities.map((capability) => `${prefix}_${capability}`).join("\n");
}

export function targetOf(invocation: Invocation): Target {
  return invocation.driver === "nvcc" ? nvidiaTarget(invocation) : amdTarget(invocation);
}

function nvidiaTarget({ architectures }: Invocation): Target {
  const runnable = [...new Set(architectures.flatMap(capabilitiesOf))].filter(canRun).sort((a, b) => a - b);
  const capability = runnable.at(-1) ?? defaultCapability;
  const list = (runnable.length > 0 ? runnable : [capability]).map((each) => each * 10);
  return { name: `compute_${capability}`, warpSize: 32, capability, macros: [`-D__CUDA_ARCH_LIST__=${list}`] };
}

function capabilitiesOf(name: string): number[] {
  if (name === "native") return [defaultCapability];
  if (name === "all") return currentCapabilities;
  if (name === "all-major") return currentCapabilities.filter((each, index) => index === 0 || each % 10 === 0);
  const capability = Number(/^(?:sm|compute|lto)_(\d+)[af]?$/.exec(name)?.[1]);
  if ([...currentCapabilities, ...olderCapabilities].includes(capability)) return [capability];
  throw badCommand(`Unsupported gpu architecture '${name}'`);
}

/** Given both warp sizes, it takes the one that the device has by default. */
function amdTarget({ architectures, wantsWideWarps }: Invocation): Target {
  const names = architectures.map(amdProcessorOf);
  const hasNarrowWarps = (name: string): boolean => /^gfx1\d/.test(name);
  const name = names.find(hasNarrowWarps) ?? names[0] ?? defaultAmdArchitecture;
  const warpSize = hasNarrowWarps(name) && !wantsWideWarps ? 32 : 64;
  const macros = ["__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"].map((macro) => `-D${macro}=${warpSize}`);
  return { name, warpSize, capability: defaultCapability, macros };
}

function amdProcessorOf(architecture: string): string {
  if (architecture === "native" || architecture === "amdgcnspirv") return defaultAmdArchitecture;
  const name = /^(gfx(?:[6-9]|1\d)(?:\d[\da-f]|(?:-\d)?-generic))(?::\w+[+-])*$/.exec(architecture)?.[1];
  if (name === undefined) throw badCommand(`Unsupported HIP gpu architecture '${architecture}'`);
  return name;
}
