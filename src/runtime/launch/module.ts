// Compiled code on a device: its kernels and the memory of its globals.
import type { BackendKernel, BackendModule } from "../../backends/contract.js";
import type { GlobalVariable, ModuleDescription, Signature } from "../../codeobject/signature.js";
import type { CompiledModule } from "../../compiler/contract.js";
import type { Context } from "../context.js";
import type { Allocation } from "../memory/allocations.js";
import { type Access, Resource } from "../queue/resource.js";
import type { SupervisedCommand } from "../queue/work.js";

export interface LoadedKernel {
  readonly module: LoadedModule;
  readonly backend: BackendKernel;
  /** Set for a kernel that can call the host. */
  readonly supervisor: SupervisedCommand["supervisor"] | undefined;
}

export class LoadedModule {
  /** Releasing this unloads the module, once queued work has finished. It also stands for all the globals. */
  readonly resource: Resource;
  /** Every launch makes this access. */
  readonly launchAccess: Access;
  /** Says how a kernel's calls to the host are served. Set before any kernel is asked for. */
  supervisorFor: (signature: Signature) => LoadedKernel["supervisor"] = () => undefined;
  private readonly kernels = new Map<Signature, LoadedKernel>();
  private readonly globals = new Map<GlobalVariable, Allocation>();
  private readonly unloadListeners: (() => void)[] = [];

  private constructor(
    readonly context: Context,
    readonly description: ModuleDescription,
    private readonly backend: BackendModule,
  ) {
    const unload = context.own(() => {
      for (const listener of this.unloadListeners) listener();
      backend.dispose();
    });
    this.resource = new Resource(context, () => context.cleanUpLater(unload));
    this.launchAccess = this.resource.access("share");
  }

  /** On a GPU this waits, with the event loop free, until no kernel that can call the host is in flight. */
  static async load(context: Context, compiled: CompiledModule): Promise<LoadedModule> {
    const load = async (): Promise<LoadedModule> => {
      context.checkUsable();
      return new LoadedModule(
        context,
        compiled.description,
        await (context.coverage ?? context.backend).load(compiled),
      );
    };
    const module = await (context.backend.isHost ? load() : context.hostCallers.exclude("Loading a module", load));
    context.checkUsable();
    return module;
  }

  onUnload(listener: () => void): void {
    this.unloadListeners.push(listener);
  }

  kernel(signature: Signature): LoadedKernel {
    let kernel = this.kernels.get(signature);
    if (kernel === undefined) {
      kernel = { module: this, backend: this.backend.kernel(signature), supervisor: this.supervisorFor(signature) };
      this.kernels.set(signature, kernel);
    }
    return kernel;
  }

  /** The variable's memory, which from now on is in the device's allocation table. */
  global(variable: GlobalVariable): Allocation {
    let allocation = this.globals.get(variable);
    if (allocation === undefined) {
      const address = this.backend.globalAddress(variable);
      allocation = { kind: "global", address, bytes: variable.type.size, resource: this.resource };
      this.globals.set(variable, allocation);
      this.onUnload(this.context.allocations.add(allocation));
    }
    return allocation;
  }
}
