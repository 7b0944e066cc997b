// A queue that gives each launch, copy and fill a run in the shadow runtime, and fails it for what the run found.

import type { Position } from "../backends/check-contract.js";
import type { DeviceCommand, LaunchCommand } from "../backends/commands.js";
import type { BackendKernel, DeviceProperties, QueueOptions } from "../backends/contract.js";
import type { CpuKernel } from "../backends/cpu/module.js";
import type { NativePool } from "../backends/cpu/native.js";
import { CpuQueue } from "../backends/cpu/queue.js";
import type { HipError } from "../base/errors.js";
import type { VariableTable } from "../simt/check/index.js";
import { numberOf } from "./ledger.js";
import type { CpuChecker } from "./objects.js";
import { reportsOf, withoutRepeats } from "./reports.js";
import { streamRaceOf } from "./stream-reports.js";
import type { VectorTrials } from "./vector-trials.js";

export interface CheckedKernel extends BackendKernel {
  readonly plain: CpuKernel;
  readonly trials: VectorTrials;
  readonly module: number;
  readonly shared: VariableTable;
}

interface Run {
  readonly address: number;
  readonly position: Position;
  readonly launch: LaunchCommand | undefined;
  failure?: HipError;
}

export class CheckedQueue extends CpuQueue {
  readonly #checker: CpuChecker;
  readonly #options: QueueOptions;
  readonly #warpSize: number;
  /** By ticket, in order. */
  readonly #runs: Map<number, Run>;
  /** Of the command that is being submitted. A run begins only once the queue has room for its command. */
  #begun: Run | undefined = undefined;

  constructor(pool: NativePool, properties: DeviceProperties, options: QueueOptions, checker: CpuChecker) {
    const runs = new Map<number, Run>();
    const onFailure = (ticket: number, error: HipError): void => {
      if (runs.has(ticket)) runs.get(ticket)!.failure = error;
      else options.onFailure(ticket, error);
    };
    super(pool, properties, { ...options, onFailure });
    this.#checker = checker;
    this.#options = options;
    this.#warpSize = properties.warpSize;
    this.#runs = runs;
  }

  override submit(command: DeviceCommand): number | Promise<void> {
    const ticket = super.submit(command.kind === "launch" ? this.#withRun(command) : command);
    if (this.#begun !== undefined && typeof ticket === "number") this.#runs.set(ticket, this.#begun);
    this.#begun = undefined;
    return ticket;
  }

  protected override runFor({ kind }: DeviceCommand): number | undefined {
    if (kind === "marker" || kind === "wait") return undefined;
    return this.#begin(kind === "fill" ? "fill" : "copy", undefined, 0, 0);
  }

  override completed(): number {
    const completed = super.completed();
    for (const [ticket, run] of this.#runs) {
      if (ticket > completed) break;
      this.#runs.delete(ticket);
      const failure = this.#end(run);
      if (failure !== undefined) this.#options.onFailure(ticket, failure);
    }
    return completed;
  }

  /** In a launch's packet, its run stands in for the kernel's code. */
  #withRun(launch: LaunchCommand): LaunchCommand {
    const { plain, trials, signature, info } = launch.kernel as CheckedKernel;
    const codeFor: CpuKernel["codeFor"] = (grid, block) => {
      const [code, vectorCode] = [plain.codeFor(grid, block), trials.codeFor(grid, block)];
      if (typeof code !== "number") return code;
      return typeof vectorCode === "number" ? this.#begin(signature.name, launch, code, vectorCode) : vectorCode;
    };
    const kernel = { signature, info, globals: plain.globals, codeFor };
    return { ...launch, kernel };
  }

  #begin(name: string, launch: LaunchCommand | undefined, code: number, vectorCode: number): number {
    const { shadow, position, settings } = this.#checker;
    const { module = 0, shared = [] } = (launch?.kernel ?? {}) as Partial<CheckedKernel>;
    const origin = numberOf({ name, module, queuedAt: position.queuedAt });
    const address = shadow.begin({ code, vectorCode, shared, module, position, origin, seed: settings.seed });
    this.#begun = { address, position, launch };
    return address;
  }

  #end({ address, position, launch, failure }: Run): HipError | undefined {
    const findings = this.#checker.shadow.end(address);
    if (findings.at(-1)?.kind === "passedTrial") {
      const { bytes: nanoseconds, detail } = findings.pop()!;
      (launch!.kernel as CheckedKernel).trials.notePassedTrial(nanoseconds / 1e6, detail === 1n);
    }
    if (findings.length === 0) return failure;
    const between = findings.flatMap((finding) => {
      if (finding.kind === "orderedUse") return this.#checker.judgeUse(finding, position);
      return finding.kind === "streamRace" ? streamRaceOf(finding, position.tick) : [];
    });
    const isForWaves = position.isFromHip || this.#warpSize === 64;
    const within = launch
      ? reportsOf(findings, { ...launch, module: (launch.kernel as CheckedKernel).module, isForWaves })
      : [];
    return this.#checker.deliver(withoutRepeats([...within, ...between]), failure);
  }
}
