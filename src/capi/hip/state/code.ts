// A program's device code: what its own files hold, and the modules that it loads.

import { asHipError, type HipError } from "../../../base/errors.js";
import { readableName } from "../../../codeobject/readable-names.js";
import type { GlobalVariable } from "../../../codeobject/signature.js";
import type { CompiledModule } from "../../../compiler/contract.js";
import { heapVariable } from "../../../hostcall/protocol.js";
import { loadWithHostcalls } from "../../../runtime/hostcalls/load.js";
import type { LoadedKernel, LoadedModule } from "../../../runtime/launch/module.js";
import { pointerSuffix } from "../../../simt/lower/common/globals-image.js";
import { finishWrites, lend } from "../../bridge/c-memory.js";
import { pointer } from "../../bridge/c-types.js";
import { check, NotYet } from "../define.js";
import type { Device } from "./device.js";
import { Handled } from "./handles.js";
import { Block } from "./memory.js";
import type { Program } from "./program.js";
import { HostThread } from "./thread.js";

/** What a block can have unless its kernel asks for more: as on AMD's GPUs, or on NVIDIA's. */
export function defaultSharedBytes(): number {
  return (HostThread.current.followsHip ? 64 : 48) * 1024;
}

export interface Instance {
  readonly module: LoadedModule;
  readonly kernels: Map<string, LoadedKernel>;
  /** By symbol. */
  readonly variables: Map<string, Block>;
  /** The symbols of the kernels that can reach `malloc`, if any can. */
  readonly heapUsers: ReadonlySet<string> | undefined;
}

/** Compiled code, which is loaded on each device when it is first needed there. */
export class Code {
  /** `__managed__` variables, by symbol. `initialValue` is the address of any value that the host's compiler gave one. */
  readonly managed = new Map<string, { readonly block: Block; readonly initialValue?: number }>();
  readonly #compile: () => Promise<CompiledModule>;
  readonly #instances = new Map<Device, Instance | Promise<void>>();
  #failure: HipError | undefined = undefined;

  /** A function is called when the code is first loaded, and again for each later load. */
  constructor(compiled: Promise<CompiledModule> | (() => Promise<CompiledModule>)) {
    this.#compile = compiled instanceof Promise ? () => compiled : compiled;
  }

  /** Throws NotYet while the code is loading. */
  on(device: Device): Instance {
    let instance = this.#instances.get(device);
    if (instance === undefined) {
      if (this.#failure !== undefined) throw this.#failure;
      instance = this.#load(device);
      this.#instances.set(device, instance);
    }
    if (instance instanceof Promise) throw new NotYet(instance);
    return instance;
  }

  /** The symbols of its kernels, without the runtime's own. */
  symbolsOn(device: Device): string[] {
    return [...this.on(device).kernels.keys()].filter((symbol) => !symbol.startsWith("__hipts_"));
  }

  /** A static variable's symbol is mangled, so it may be asked for by its name. */
  variableNamed(name: string, device: Device): Block {
    const { module, variables } = this.on(device);
    const symbol = variables.has(name) ? name : module.description.globals.find((each) => each.name === name)?.symbol;
    const block = symbol && (this.managed.get(symbol)?.block ?? variables.get(symbol));
    check(block, () => `The module has no variable ${name}`, "hipErrorNotFound");
    return block;
  }

  /** For code that the program has loaded: notes that a variable is managed, and returns its memory. */
  manage(symbol: string, home: Device): Block {
    const block = this.on(home).variables.get(symbol);
    check(block, () => `The device code has no variable ${readableName(symbol)}`, "hipErrorInvalidSymbol");
    this.managed.set(symbol, { block });
    block.isManaged = true;
    return block;
  }

  async loadOn(device: Device): Promise<void> {
    await this.#load(device);
    this.on(device);
  }

  unload(device: Device): void {
    const instance = this.#instances.get(device);
    if (instance === undefined || instance instanceof Promise) return;
    for (const block of instance.variables.values()) block.unlist();
    instance.module.resource.release();
    this.#instances.delete(device);
  }

  /** Kernels reach a `__managed__` variable through a pointer, which on every device leads to the host's memory. */
  #shareManaged(module: LoadedModule, { host }: Program): void {
    for (const variable of module.description.globals) {
      const managed = this.managed.get(variable.symbol);
      if (managed === undefined) continue;
      const { address, bytes } = managed.block;
      const mend = host.process.func("void mendInitialValue(uintptr_t, uintptr_t, uintptr_t, size_t)");
      if (managed.initialValue) mend(address, managed.initialValue, module.global(variable).address, bytes);
      const type = { ...variable.type, size: pointer.size };
      pointer.write(module.global({ ...variable, symbol: variable.symbol + pointerSuffix, type }).address, address);
    }
    finishWrites();
  }

  async #load(device: Device): Promise<void> {
    const { program } = device;
    try {
      await device.settleHeapSize();
      const module = await loadWithHostcalls(device.context, await this.#compile(), {
        handlers: {},
        deviceRuntime: program.host.deviceRuntimeFor(device, this),
        output: () => program.output,
      });
      const blockOf = (variable: GlobalVariable): [string, Block] => [
        variable.symbol,
        new Block(device, "variable", module.global(variable)),
      ];
      const variables = module.description.globals.filter(({ type }) => type.size > 0).map(blockOf);
      const kernels = new Map(module.description.kernels.map((each) => [each.symbol, module.kernel(each)]));
      const heap = module.description.globals.find(({ name }) => name === heapVariable);
      const heapUsers = heap && module.description.users?.get(heap.symbol);
      this.#instances.set(device, { module, kernels, variables: new Map(variables), heapUsers });
      this.#shareManaged(module, program);
    } catch (thrown) {
      this.#instances.delete(device);
      this.#failure = asHipError(thrown);
      program.native.explain(this.#failure);
    }
  }
}

export class Kernel extends Handled {
  /** Set by a program that needs more than `defaultSharedBytes`. */
  maxDynamicSharedBytes: number | undefined = undefined;
  preferredCarveout: number | undefined = undefined;
  /** For a function of a library: what holds the attributes that have not been set here. */
  defaults: Kernel | undefined = undefined;
  #symbolAddress: number | undefined = undefined;

  constructor(
    readonly code: Code,
    readonly symbol: string,
    /** Undefined for a kernel that is built into the program. */
    readonly module?: Module,
  ) {
    super();
  }

  /** The symbol as a C string, to which the program may keep a pointer. */
  get symbolAddress(): number {
    this.#symbolAddress ??= lend(this, this.symbol);
    return this.#symbolAddress;
  }

  on(device: Device): LoadedKernel {
    const kernel = this.code.on(device).kernels.get(this.symbol);
    check(kernel, () => `The device code has no kernel ${readableName(this.symbol)}`, "hipErrorInvalidDeviceFunction");
    return kernel;
  }

  usesHeap(device: Device): boolean {
    return this.code.on(device).heapUsers?.has(this.symbol) === true;
  }

  dynamicSharedLimit(device: Device): number {
    return (
      this.maxDynamicSharedBytes ??
      this.defaults?.maxDynamicSharedBytes ??
      Math.max(0, defaultSharedBytes() - this.on(device).backend.info.staticSharedBytes)
    );
  }
}

export class Module extends Handled {
  /** Such a module is unloaded only with its library or its context. */
  readonly isOfLibrary: boolean = false;
  readonly #kernels = new Map<string, Kernel>();

  constructor(
    readonly device: Device,
    readonly code: Code,
  ) {
    super();
    device.contextResources.add(this);
  }

  get symbols(): string[] {
    return this.code.symbolsOn(this.device);
  }

  kernel(symbol: string): Kernel {
    check(
      this.code.on(this.device).kernels.has(symbol),
      () => `The module has no kernel ${symbol}`,
      "hipErrorNotFound",
    );
    if (!this.#kernels.has(symbol)) this.#kernels.set(symbol, new Kernel(this.code, symbol, this));
    return this.#kernels.get(symbol)!;
  }

  destroy(): void {
    for (const kernel of this.#kernels.values()) kernel.close();
    for (const device of this.device.program.devices) this.code.unload(device);
    this.device.contextResources.delete(this);
    this.device.program.native.withdrawPermits();
    this.close();
  }
}
