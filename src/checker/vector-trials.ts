// Decides when a checked kernel gets vector code for its trials, which are then several times as fast.
//
// That code takes about as long to build as the kernel's scalar code did, which most tests would never earn back. So it
// is built in the background, once scalar trials that passed have taken a fair part of that time. Only a very large
// launch waits for it. Which code a trial runs makes no difference to results or to reports.
import { CpuKernel } from "../backends/cpu/module.js";
import type { WorkerProcess } from "../backends/process-contract.js";
import { type Dim3, volume } from "../base/numbers.js";
import type { CheckedCpuProgram } from "../compiler/clang/plan.js";

/** A launch of this many threads waits for its vector code. */
export const threadsWorthWaitingFor = 2 ** 19;
/** How long scalar trials must have taken: for any kernel, and for each of its instructions. */
const patienceMilliseconds = { fixed: 40, perInstruction: 0.05 };

export class VectorTrials {
  readonly #kernel: CpuKernel;
  #millisecondsLeft: number;
  #isImpossible: boolean;
  #lastBuild: Promise<void> | undefined = undefined;
  #lastOutcome: Promise<void> = Promise.resolve();

  constructor(program: CheckedCpuProgram, { signature, globals }: CpuKernel, process: WorkerProcess) {
    const plan = program.kernels.get(signature.symbol)!;
    const kernels = new Map([[signature.symbol, { ...plan, path: "vector" } as const]]);
    this.#kernel = new CpuKernel({ ...program, kernels, build: program.buildTrial }, signature, globals, process);
    this.#millisecondsLeft = patienceMilliseconds.fixed + patienceMilliseconds.perInstruction * plan.instructions;
    // A kernel that is counted for coverage gets no trials.
    this.#isImpossible = program.coverage !== undefined;
  }

  /** The address of the vector code, 0 if the launch goes without, or a promise after which to ask again. */
  codeFor(grid: Dim3, block: Dim3): number | Promise<void> {
    const isWorthWaitingFor = volume(grid) * volume(block) >= threadsWorthWaitingFor;
    if (this.#isImpossible || (this.#millisecondsLeft > 0 && !isWorthWaitingFor)) return 0;
    const code = this.#kernel.codeFor(grid, block);
    if (typeof code === "number") return code;
    if (code !== this.#lastBuild) {
      this.#lastBuild = code;
      this.#lastOutcome = code.catch(() => {
        this.#isImpossible = true;
      });
    }
    return isWorthWaitingFor ? this.#lastOutcome : 0;
  }

  notePassedTrial(milliseconds: number, ranVectorCode: boolean): void {
    if (!ranVectorCode) this.#millisecondsLeft -= milliseconds;
  }

  dispose(): void {
    this.#kernel.dispose();
  }
}
