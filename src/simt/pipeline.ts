// The order of the compiler's passes, for plain and checked builds. passes.ts lists them all.
//
// 1. A module is prepared and optimised once, as scalar code for one thread. A checked build stops half way to mark
//    each access as the source has it. A build for a debugger optimises only hipts's own functions.
// 2. Each kernel is planned: whatever cannot run is refused, and the kernel is given one of the two paths.
// 3. When a kernel is first launched with some block shape, it is lowered to the host's IR along that path.

import { HipError } from "../base/errors.js";
import { type Dim3, formatBytes } from "../base/numbers.js";
import { readableName } from "../codeobject/readable-names.js";
import { isLibraryFunction } from "./analysis/call-graph.js";
import { type CheckNotes, type CheckTables, checkTablesOf } from "./check/index.js";
import type { CoverageMap } from "./coverage/map.js";
import { demandsAlignment } from "./debug/alignment.js";
import { asksForDebugger } from "./debug/user-code.js";
import { describeLocation, type IrModule, instructionsOf, sizeOf } from "./ir/model.js";
import { type GlobalsImage, globalsImage } from "./lower/common/globals-image.js";
import { callGraphOf, functionsOf, type Kernel, kernelSymbolsOf } from "./lower/common/kernel.js";
import { checkRoutine, findGuards } from "./lower/vector/analysis/lock-step.js";
import { chooseLanes, fittedLanes } from "./lower/vector/analysis/width.js";
import { type SlowSpot, SlowSpots } from "./lower/vector/slow-spots.js";
import { NotInLockStep, type Processor, processors, type Variant } from "./lower/vector/variant.js";
import { type CompilerHost, KernelRunner, ModuleRunner } from "./pass-runner.js";
import type { KernelPassName, ModulePassName } from "./passes.js";
import { joinOutputs } from "./prepare/optimiser.js";

export interface SimtOptions {
  readonly warpSize: 32 | 64;
  readonly laneByLane: boolean;
}

export interface BuildOptions extends SimtOptions {
  /** Whether kernels are built for the checker, which runs them lane by lane. */
  readonly checked: boolean;
  /** Whether kernels count the threads that run each line and branch. */
  readonly counted?: boolean;
}

export interface KernelPlan {
  readonly path: "vector" | "lanes";
  /** Why the kernel runs lane by lane. */
  readonly reason?: string;
  readonly maxThreadsPerBlock: number;
  readonly staticSharedBytes: number;
  readonly localBytes: number;
  /** How many it has as scalar code, which tells roughly how long it takes to build. */
  readonly instructions: number;
}

/** A module after step 1, as plain data that can be cached. */
export interface OptimisedModule {
  /** What each run of `opt` gave. */
  readonly outputs: readonly string[];
  /** Only a checked build has these. */
  readonly notes: CheckNotes | undefined;
  /** Whether it was compiled with `-G`, and is neither checked nor counted. */
  readonly isForDebugger?: true;
  /** Only a build for a debugger has this. */
  readonly testsAlignment?: boolean;
  /** Only a counted build has this. */
  readonly coverage?: CoverageMap | undefined;
}

const largestBlock = 1024;
const mostLocalBytes = 512 * 1024;

const preparation: readonly ModulePassName[] = [
  "forgive-mistakes",
  "lower-coordinates",
  "lower-variables",
  "lower-launches",
  "lower-parameters",
  "lower-function-pointers",
  "wrap-overflow",
  "apply-math-options",
  "lower-ptx",
  "choose-inlining",
  "limit-unrolling",
  "define-arithmetic",
  "join-volatile-vectors",
];

/** These bring a kernel to the form that the vectoriser analyses: scalar values, no locals and simple control flow. */
const normalisation: readonly KernelPassName[] = [
  "find-routines",
  "lower-calls",
  "scalarise",
  "expand-block-copies",
  "place-locals",
  "remove-dead-code",
  "normalise-control",
];

const vectorOptimisation: readonly KernelPassName[] = [
  "outline-walking-loops",
  "copy-for-all-lanes",
  "peel-full-rounds",
  "speculate-on-indices",
  "interleave-chains",
];

/** These run on the host's module, whichever path made it. */
const finishing: readonly ModulePassName[] = ["split-long-functions"];

/** `ir` comes from clang's front end. */
export async function optimiseModule(ir: string, options: BuildOptions, host: CompilerHost): Promise<SimtProgram> {
  if (!options.checked && !options.counted && asksForDebugger(ir)) return prepareForDebugger(ir, options, host);
  const runner = ModuleRunner.parse(ir, options.warpSize, host, options.checked ? "checker" : "speed");
  if (options.counted) runner.run("insert-counts");
  if (options.checked) runner.run("restore-alignments", "intercept-heap", "label-library");
  runner.run(...preparation);
  if (options.checked) {
    await runner.runLlvm("inline");
    runner.run("mark-accesses", "choose-inlining");
  }
  const { notes, coverage } = runner.context;
  const optimised = { outputs: await runner.runLlvm("optimise"), notes, coverage };
  return new SimtProgram(optimised, options, host, runner.module);
}

async function prepareForDebugger(ir: string, options: BuildOptions, host: CompilerHost): Promise<SimtProgram> {
  const runner = ModuleRunner.parse(ir, options.warpSize, host, "debugger");
  runner.run("declare-variables", ...preparation);
  const copy = runner.shallowCopy();
  copy.run("trace-arithmetic");
  await copy.runLlvm("optimise-traced");
  runner.context.traced = copy.module;
  runner.run("fuse-as-optimised", "keep-user-code");
  const outputs = await runner.runLlvm("optimise-library");
  const optimised = { outputs, notes: undefined, isForDebugger: true, testsAlignment: demandsAlignment(ir) } as const;
  return new SimtProgram(optimised, options, host, runner.module);
}

export class SimtProgram {
  constructor(
    readonly optimised: OptimisedModule,
    private readonly options: BuildOptions,
    private readonly host: CompilerHost,
    private readonly module: IrModule = joinOutputs(optimised.outputs, optimised.isForDebugger),
  ) {}

  globals(): GlobalsImage {
    return globalsImage(this.module);
  }

  kernelSymbols(): string[] {
    return kernelSymbolsOf(this.module);
  }

  /** Undefined unless the build is checked. */
  checkTables(): CheckTables | undefined {
    const { notes } = this.optimised;
    const kernels = (): Kernel[] => this.kernelSymbols().map((symbol) => this.extract(symbol).kernel);
    return notes && checkTablesOf(this.module, kernels(), notes);
  }

  /** Throws if the kernel holds something that cannot run. */
  plan(symbol: string): KernelPlan {
    const runner = this.begin(symbol);
    const { kernel } = runner;
    const bound = /"nvvm\.maxntid"="(\d+)/.exec(kernel.entry.attributes.join())?.[1];
    const localBytes = checkedLocalBytes(kernel);
    const reason = this.obstacleToVectors(runner);
    return {
      ...(reason ? { path: "lanes", reason } : { path: "vector" }),
      maxThreadsPerBlock: Math.min(Number(bound ?? largestBlock), largestBlock),
      staticSharedBytes: kernel.staticSharedBytes,
      localBytes,
      instructions: sizeOf(functionsOf(kernel).flatMap(({ blocks }) => blocks)),
    };
  }

  /**
   * The host's module for a library that runs blocks of one shape, or with none, of every shape. In a checked build,
   * the vector path gives code that serves only for trials, and throws if the kernel cannot take it.
   */
  lower(symbol: string, path: KernelPlan["path"], block: Dim3 | undefined, processor: Processor): IrModule {
    const runner = this.begin(symbol);
    const toVectors = this.options.checked ? vectoriseTrial : vectorise;
    const library = path === "vector" ? toVectors(runner, { processor, block }) : this.lowerLaneByLane(runner);
    library.run(processor.hasFusedMultiplyAdd ? "fuse-multiply-adds" : "part-multiply-adds");
    if (!this.optimised.isForDebugger) library.run(...finishing);
    return library.module;
  }

  /** Where a kernel on the vector path would work one lane at a time, with blocks of this shape. */
  slowSpots(symbol: string, block: Dim3, processor: Processor): SlowSpot[] {
    const slowSpots = new SlowSpots();
    vectorise(this.begin(symbol), { processor, block, slowSpots });
    return slowSpots.list();
  }

  private extract(symbol: string): KernelRunner {
    return KernelRunner.extract(this.module, symbol, this.options.warpSize, this.host, this.optimised.notes);
  }

  /** Runs the kernel passes that both paths share. */
  private begin(symbol: string): KernelRunner {
    const runner = this.extract(symbol);
    if (this.options.counted) runner.run("place-counts");
    const { isForDebugger } = this.optimised;
    runner.run(isForDebugger ? "remove-unreachable-blocks" : "lower-space-tests");
    runner.run("lower-arithmetic", "lower-flushes", "keep-wide-accesses-whole");
    if (isForDebugger) runner.run("insert-debug-yields", "insert-breaks");
    else runner.run(this.options.checked ? "insert-checked-yields" : "insert-yields");
    runner.run("lower-named-barriers");
    return runner;
  }

  private lowerLaneByLane(runner: KernelRunner): ModuleRunner {
    if (this.options.checked) runner.run("insert-checked-sites", "finish-marks", "choose-services");
    else runner.run("insert-sites");
    if (!this.optimised.isForDebugger) return runner.emit("emit-lanes");
    if (this.optimised.testsAlignment) runner.run("test-alignment");
    runner.run("lower-debug-space-tests");
    return runner.emit("emit-debuggable");
  }

  /** Why the kernel cannot take the vector path, if it cannot. */
  private obstacleToVectors(runner: KernelRunner): string | undefined {
    if (this.options.checked) return "the device checks its kernels";
    if (this.optimised.isForDebugger) return "it was compiled for a debugger";
    if (this.options.laneByLane) return "the device was opened with laneByLane";
    const { kernel } = runner;
    const graph = callGraphOf(kernel);
    const recursive = kernel.callees.find((fn) => graph.isRecursive(fn));
    if (recursive) return `${readableName(recursive.name)} at ${describeLocation(recursive.location)} is recursive`;
    try {
      const { callees } = normalised(runner, {
        processor: processors.other,
        block: undefined,
        lanes: kernel.warpSize,
      }).kernel;
      for (const fn of callees) if (!isLibraryFunction(fn.name)) checkRoutine(fn);
      return undefined;
    } catch (error) {
      if (error instanceof NotInLockStep) return error.message;
      throw error;
    }
  }
}

/** The size of a thread's locals. Throws if that is past the limit. */
function checkedLocalBytes(kernel: Kernel): number {
  const code = functionsOf(kernel).flatMap(instructionsOf);
  const bytes = code.reduce((sum, each) => sum + (each.op === "alloca" ? each.allocated.size : 0), 0);
  if (bytes <= mostLocalBytes) return bytes;
  const subject = `${describeLocation(kernel.entry.location)}: ${readableName(kernel.entry.name)}`;
  const [given, limit] = [bytes, mostLocalBytes].map(formatBytes);
  const message = `${subject} has ${given} of locals for each thread, and the limit is ${limit}`;
  throw new HipError("hipErrorLaunchOutOfResources", "limit", message);
}

function normalised(scalar: KernelRunner, variant: Variant): KernelRunner {
  const runner = scalar.copyFor(variant);
  runner.run(...normalisation);
  return runner;
}

type Target = Omit<Variant, "lanes">;

/** The checker takes each vector for one warp. */
function vectoriseTrial(scalar: KernelRunner, target: Target): ModuleRunner {
  scalar.run("finish-marks", "lower-vector-marks");
  const runner = normalised(scalar, { ...target, lanes: scalar.kernel.warpSize });
  for (const routine of runner.kernel.callees) checkRoutine(routine);
  return runner.emit("emit-vector-trial");
}

/** The best width can be judged only on normalised code, whose layout of locals depends on the width in turn. */
function vectorise(scalar: KernelRunner, target: Target): ModuleRunner {
  scalar.run("insert-pauses");
  const asWarps = normalised(scalar, { ...target, lanes: fittedLanes(scalar.kernel.warpSize, target.block) });
  const hasGuards = (runner: KernelRunner): boolean => findGuards(runner.divergence().schedule).length > 0;
  const lanes = chooseLanes(asWarps.kernel, asWarps.variant(), asWarps.divergence());
  // Only a vector that holds one warp can be handed over when a guard fails.
  if (lanes !== asWarps.variant().lanes && !hasGuards(asWarps)) {
    const resized = normalised(scalar, { ...target, lanes });
    resized.run(...vectorOptimisation);
    if (!hasGuards(resized)) return resized.emit("emit-vector");
  }
  asWarps.run(...vectorOptimisation);
  return asWarps.emit("emit-vector");
}
