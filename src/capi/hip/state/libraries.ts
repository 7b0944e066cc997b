// Libraries are device code that belongs to no context. Each context that uses one gets a module of its own from it.
import type { CompiledModule } from "../../../compiler/contract.js";
import { check } from "../define.js";
import { Code, Kernel, Module } from "./code.js";
import type { DeviceContext } from "./contexts.js";
import type { Device } from "./device.js";
import { findHandled, Handled } from "./handles.js";
import type { Block } from "./memory.js";
import type { Stream } from "./stream.js";
import { HostThread } from "./thread.js";

/** A kernel of a library. It stands for one function in each context. */
export class LibraryKernel extends Handled {
  readonly #defaults = new Map<Device, Kernel>();

  constructor(
    readonly library: Library,
    readonly symbol: string,
  ) {
    super();
  }

  /** Holds the attributes that are set for a device. A function has them unless it has been given its own. */
  defaultsOn(device: Device): Kernel {
    let defaults = this.#defaults.get(device);
    if (defaults === undefined) {
      defaults = new Kernel(this.library.code, this.symbol);
      defaults.close();
      this.#defaults.set(device, defaults);
    }
    return defaults;
  }

  functionIn(context: DeviceContext): Kernel {
    return this.library.moduleIn(context).kernel(this.symbol);
  }
}

export abstract class Library extends Handled {
  protected readonly modules = new Map<DeviceContext, Module>();
  protected readonly kernels = new Map<string, LibraryKernel>();

  /** `code`, as loaded on `home`, answers the questions that need no context and holds the managed variables. */
  constructor(
    readonly home: Device,
    readonly code: Code,
  ) {
    super();
  }

  get symbols(): string[] {
    return this.code.symbolsOn(this.home);
  }

  kernel(symbol: string): LibraryKernel {
    check(this.symbols.includes(symbol), `The library has no kernel ${symbol}`, "hipErrorNotFound");
    const kernel = this.kernels.get(symbol) ?? new LibraryKernel(this, symbol);
    this.kernels.set(symbol, kernel);
    return kernel;
  }

  /** A module goes with its context, so the library is loaded again after a reset. */
  moduleIn(context: DeviceContext): Module {
    let module = this.modules.get(context);
    if (module === undefined || !module.isOpen) {
      module = this.createModule(context.device);
      context.device.contextResources.add(module, context);
      this.modules.set(context, module);
    }
    return module;
  }

  /** The memory of a `__managed__` variable, which all contexts share. */
  managedVariable(name: string): Block {
    const block = this.code.variableNamed(name, this.home);
    check(block.isManaged, `The variable ${name} is not managed`, "hipErrorNotFound");
    return block;
  }

  protected abstract createModule(device: Device): Module;
}

/** What a context has of a library. */
class LibraryModule extends Module {
  override readonly isOfLibrary = true;

  constructor(
    device: Device,
    code: Code,
    readonly library: Library,
  ) {
    super(device, code);
  }

  override kernel(symbol: string): Kernel {
    const kernel = super.kernel(symbol);
    kernel.defaults ??= this.library.kernel(symbol).defaultsOn(this.device);
    return kernel;
  }
}

/** A library that the program has loaded from an image. */
export class LoadedLibrary extends Library {
  readonly #compiled: CompiledModule;

  constructor(home: Device, code: Code, compiled: CompiledModule) {
    super(home, code);
    this.#compiled = compiled;
  }

  static async load(home: Device, image: Uint8Array): Promise<LoadedLibrary> {
    const compiled = await home.context.backend.compiler.adopt(image);
    const code = new Code(Promise.resolve(compiled));
    await code.loadOn(home);
    for (const { symbol, isManaged } of compiled.description.globals) if (isManaged) code.manage(symbol, home);
    return new LoadedLibrary(home, code, compiled);
  }

  protected createModule(device: Device): Module {
    const code = new Code(Promise.resolve(this.#compiled));
    for (const [symbol, block] of this.code.managed) code.managed.set(symbol, block);
    return new LibraryModule(device, code, this);
  }

  /** No work may be using it. */
  destroy(): void {
    for (const module of this.modules.values()) if (module.isOpen) module.destroy();
    for (const kernel of this.kernels.values()) kernel.close();
    for (const device of this.home.program.devices) this.code.unload(device);
    this.close();
  }
}

/** A view of code that is built into the program. Its functions and variables are those that the runtime API uses. */
class BuiltInModule extends LibraryModule {
  override kernel(symbol: string): Kernel {
    const defaults = this.library.kernel(symbol).defaultsOn(this.device);
    const kernel = this.device.program.registry.kernelIn(this.code, symbol);
    kernel.defaults = defaults;
    return kernel;
  }

  override destroy(): void {
    this.device.contextResources.delete(this);
    this.close();
  }
}

class BuiltInLibrary extends Library {
  protected createModule(device: Device): Module {
    return new BuiltInModule(device, this.code, this);
  }
}

const builtInLibraries = new WeakMap<Code, Library>();

/** The library that stands for the unit of the program in which this kernel is defined. */
export function builtInLibraryOf({ code }: Kernel, device: Device): Library {
  const library = builtInLibraries.get(code) ?? new BuiltInLibrary(device, code);
  builtInLibraries.set(code, library);
  return library;
}

/** The function that a library's kernel means on a stream, or without one in the current context. */
export function functionOf(kernel: Kernel | LibraryKernel, stream?: Stream): Kernel {
  if (kernel instanceof Kernel) return kernel;
  const thread = HostThread.current;
  const isGiven = stream !== undefined && stream.kind !== "legacy";
  return kernel.functionIn(isGiven ? stream.device.contextResources.ownerOf(stream) : thread.ownerOn(thread.device));
}

/** The runtime API names a kernel by its address in host code, or by the handle of a library's kernel. */
export function functionAt(address: number, stream?: Stream): Kernel {
  return functionOf(findHandled(address, LibraryKernel) ?? HostThread.current.program.registry.kernel(address), stream);
}
