// The CPU device that checks its kernels: it has a pool of its own, instrumented code, and memory that it knows all of.

import type { CheckSettings } from "../backends/check-contract.js";
import type {
  BackendDevice,
  BackendModule,
  BackendQueue,
  DeviceProperties,
  QueueOptions,
} from "../backends/contract.js";
import { CpuDevice } from "../backends/cpu/device.js";
import { CpuMemory } from "../backends/cpu/memory.js";
import { type CpuKernel, CpuModule } from "../backends/cpu/module.js";
import { loadNativePool, type NativePool } from "../backends/cpu/native.js";
import { cpuProperties } from "../backends/cpu/properties.js";
import type { ProgramProcess, SharedMemory } from "../backends/process-contract.js";
import type { Signature } from "../codeobject/signature.js";
import { createCpuCompiler } from "../compiler/clang/index.js";
import { planChecked } from "../compiler/clang/plan.js";
import type { CompiledModule } from "../compiler/contract.js";
import type { CpuCompiler } from "../compiler/cpu-contract.js";
import { modules } from "./ledger.js";
import { CpuChecker } from "./objects.js";
import { type CheckedKernel, CheckedQueue } from "./queue.js";
import { openShadow, type Shadow } from "./shadow.js";
import { VectorTrials } from "./vector-trials.js";

/** It does not follow the cores, so that reports do not. With fewer, a grid that is sized by their number would have no blocks to race. */
const multiprocessors = 4;

let modulesLoaded = 0;

export async function openCheckedDevice(
  index: number,
  warpSize: 32 | 64,
  settings: CheckSettings,
  program: ProgramProcess | undefined,
): Promise<BackendDevice> {
  const native = await loadNativePool("checked", program);
  const checker = new CpuChecker(openShadow(native), settings);
  // What the runtime reserves for itself is known to the checker too, and is not judged.
  const pool: NativePool = {
    ...native,
    allocate: (bytes) => checker.shadow.allocate("runtime", bytes),
    free: (address) => checker.shadow.discard(address, false),
    sharedMemory: program && knownTo(checker.shadow, program.sharedMemory),
  };
  const properties = cpuProperties(index, multiprocessors, warpSize);
  return new CheckedDevice(pool, properties, createCpuCompiler({ warpSize, laneByLane: true }), checker);
}

function knownTo(shadow: Shadow, memory: SharedMemory): SharedMemory {
  return {
    allocate(bytes: number): number {
      const address = memory.allocate(bytes);
      if (address !== 0) shadow.register(address, bytes, "runtime");
      return address;
    },
    free(address: number): void {
      shadow.discard(address, true);
      memory.free(address);
    },
  };
}

class CheckedDevice extends CpuDevice {
  readonly checker: CpuChecker;
  readonly #pool: NativePool;
  readonly #memory: CpuMemory;
  readonly #modules: number[] = [];

  constructor(pool: NativePool, properties: DeviceProperties, compiler: CpuCompiler, checker: CpuChecker) {
    super(pool, properties, compiler);
    this.checker = checker;
    this.#pool = pool;
    this.#memory = new CpuMemory(pool, properties.totalMemory);
  }

  /** No other pool's commands could reach hidden memory. */
  override enablePeerAccess(peer: BackendDevice): boolean {
    return peer.checker !== undefined;
  }

  override async load(compiled: CompiledModule): Promise<BackendModule> {
    const program = await planChecked(compiled, this.properties.warpSize as 32 | 64);
    const loaded = new CpuModule(program, this.#memory);
    const module = ++modulesLoaded;
    modules.set(module, { sites: program.sites, source: compiled.source });
    this.#modules.push(module);
    if (program.variables.length > 0) this.checker.shadow.divide(loaded.globals, program.variables, module);
    const { process } = this.#memory;
    const trialsByKernel = new Map<CpuKernel, VectorTrials>();
    return {
      kernel(signature: Signature): CheckedKernel {
        const plain = loaded.kernel(signature) as CpuKernel;
        const shared = program.shared.get(signature.symbol)!;
        const trials = trialsByKernel.get(plain) ?? new VectorTrials(program, plain, process);
        trialsByKernel.set(plain, trials);
        const prepare: CpuKernel["prepare"] = (...shape) => plain.prepare(...shape);
        return { signature, info: plain.info, plain, trials, module, shared, prepare };
      },
      counters: loaded.counters,
      globalAddress: (variable) => loaded.globalAddress(variable),
      dispose(): void {
        for (const trials of trialsByKernel.values()) trials.dispose();
        loaded.dispose();
        // Blocks of the heap outlive the module that allocated them.
        if (!program.sites.some(({ action }) => action === "malloc")) modules.delete(module);
      },
    };
  }

  override createQueue(options: QueueOptions): BackendQueue {
    return new CheckedQueue(this.#pool, cpuProperties(0, 1, this.properties.warpSize), options, this.checker);
  }

  override async dispose(): Promise<void> {
    this.checker.close();
    for (const module of this.#modules) modules.delete(module);
  }
}
