// One open CPU device. All of them share the host's memory and the process's workers.
import type { CompiledModule } from "../../compiler/contract.js";
import type { CpuCompiler } from "../../compiler/cpu-contract.js";
import type {
  BackendDevice,
  BackendModule,
  BackendQueue,
  BackendTimer,
  DeviceProperties,
  MemoryKind,
  QueueOptions,
} from "../contract.js";
import type { ProgramProcess, SharedMemory } from "../process-contract.js";
import type { BackendTextures } from "../texture-contract.js";
import { CpuMemory } from "./memory.js";
import { CpuModule } from "./module.js";
import type { NativePool } from "./native.js";
import { CpuQueue, CpuTimer } from "./queue.js";
import { CpuTextures } from "./textures.js";

export class CpuDevice implements BackendDevice {
  readonly isHost = true;
  readonly properties: DeviceProperties;
  readonly compiler: CpuCompiler;
  readonly textures: BackendTextures;
  readonly program: ProgramProcess | undefined;
  readonly sharedMemory: SharedMemory | undefined;
  readonly #pool: NativePool;
  readonly #memory: CpuMemory;

  constructor(pool: NativePool, properties: DeviceProperties, compiler: CpuCompiler) {
    this.properties = properties;
    this.compiler = compiler;
    this.program = pool.program;
    this.sharedMemory = pool.sharedMemory;
    this.#pool = pool;
    this.#memory = new CpuMemory(pool, properties.totalMemory);
    this.textures = new CpuTextures(this.#memory);
  }

  allocate(_kind: MemoryKind, bytes: number): number {
    return this.#memory.allocate(bytes);
  }

  free(_kind: MemoryKind, address: number): void {
    this.#memory.free(address);
  }

  freeMemory(): number {
    return this.#memory.freeBytes();
  }

  register(address: number): number {
    return address;
  }

  unregister(): void {}

  enablePeerAccess(peer: BackendDevice): boolean {
    return peer.isHost && peer.checker === undefined;
  }

  async load(compiled: CompiledModule): Promise<BackendModule> {
    return new CpuModule(await this.compiler.plan(compiled), this.#memory);
  }

  createQueue(options: QueueOptions): BackendQueue {
    return new CpuQueue(this.#pool, this.properties, options);
  }

  createTimer(): BackendTimer {
    return new CpuTimer();
  }

  wakePollers(): void {
    this.#pool.nudge();
  }

  async dispose(): Promise<void> {}
}
