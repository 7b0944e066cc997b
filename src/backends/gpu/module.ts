// A loaded module and its kernels.
import { addressOf } from "../../base/ffi.js";
import type { GlobalVariable, Signature } from "../../codeobject/signature.js";
import type { CompiledModule } from "../../compiler/contract.js";
import type { LaunchCommand } from "../commands.js";
import type { BackendKernel, BackendModule, KernelInfo } from "../contract.js";
import type { Context } from "./context.js";
import type { Encoder } from "./encoder.js";
import type { ConstantName } from "./table.js";

/** What the driver does not say about a module. */
export interface ModuleFacts {
  readonly maxSharedBytesPerBlock: number;
  readonly scalarRegisters: ReadonlyMap<string, number | undefined> | undefined;
}

export class GpuKernel implements BackendKernel {
  readonly signature: Signature;
  readonly info: KernelInfo;
  readonly handle: number;
  /** False for a kernel with clusters, whose grid the driver has to check and divide among them. */
  readonly takesAnyGrid: boolean;
  readonly driverActiveBlocks?: (blockThreads: number, dynamicSharedBytes: number) => number;
  readonly #offsets: Int32Array;
  /** The driver takes a pointer to each argument. Here they are, as pairs of words. */
  readonly #pointers: Uint32Array;
  readonly #pointersAddress: number;

  constructor(context: Context, module: number, signature: Signature, facts: ModuleFacts) {
    this.signature = signature;
    this.handle = context.get("getFunction", module, signature.symbol);
    const read = (name: ConstantName): number => context.get("functionAttribute", context.constant(name), this.handle);
    const scalarRegisters = facts.scalarRegisters?.get(signature.symbol);
    this.info = {
      path: "gpu",
      maxThreadsPerBlock: read("function.maxThreads"),
      staticSharedBytes: read("function.staticShared"),
      localBytes: read("function.local"),
      registers: read("function.registers"),
      ...(scalarRegisters !== undefined && { scalarRegisters }),
    };
    this.takesAnyGrid = !mayHaveClusters(context, this.handle);
    if (context.has("setFunctionAttribute")) {
      const dynamicBytes = facts.maxSharedBytesPerBlock - this.info.staticSharedBytes;
      context.call("setFunctionAttribute", this.handle, context.constant("function.maxDynamicShared"), dynamicBytes);
    }
    if (context.has("activeBlocks")) {
      this.driverActiveBlocks = (...shape): number => context.get("activeBlocks", this.handle, ...shape);
    }
    this.#offsets = Int32Array.from(signature.parameters, (parameter) => parameter.offset);
    this.#pointers = new Uint32Array(new ArrayBuffer(8 * this.#offsets.length + 8));
    this.#pointersAddress = addressOf(this.#pointers);
  }

  /** Points the kernel's one list of pointers at a launch's arguments, and returns the list's address. */
  pointAtArguments(command: LaunchCommand): number {
    const base = command.args.address + command.argsOffset;
    const offsets = this.#offsets;
    const pointers = this.#pointers;
    for (let index = 0; index < offsets.length; index++) {
      const address = base + offsets[index]!;
      pointers[2 * index] = address;
      pointers[2 * index + 1] = address / 2 ** 32;
    }
    return this.#pointersAddress;
  }
}

/** The context has been entered. */
function mayHaveClusters({ table, calls }: Context, kernel: number): boolean {
  if (table.requiredClusterWidth === undefined) return false;
  const width = new Int32Array(1);
  return calls.functionAttribute(width, table.requiredClusterWidth[1], kernel) !== 0 || width[0] !== 0;
}

/** Does at once all that the driver would put off until a first launch, where it could wait for running kernels. */
export class GpuModule implements BackendModule {
  readonly #encoder: Encoder;
  readonly #context: Context;
  readonly #handle: number;
  /** AMD's runtime keeps a pointer to this, which it hands to debuggers and profilers. */
  readonly #image: Buffer;
  readonly #kernels = new Map<string, GpuKernel>();
  readonly #globals = new Map<string, number>();

  constructor(encoder: Encoder, { binary, description }: CompiledModule, facts: ModuleFacts) {
    const { context } = encoder;
    this.#encoder = encoder;
    this.#context = context;
    // PTX is read up to a zero.
    this.#image = Buffer.concat([binary], binary.length + 1);
    this.#handle = context.get("loadModule", this.#image);
    try {
      for (const signature of description.kernels) {
        const kernel = new GpuKernel(context, this.#handle, signature, facts);
        this.#kernels.set(signature.symbol, kernel);
        this.#reserveStack(kernel.info.localBytes);
      }
      for (const variable of description.globals) this.#findGlobal(variable);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  kernel(signature: Signature): GpuKernel {
    return this.#kernels.get(signature.symbol)!;
  }

  globalAddress({ symbol }: GlobalVariable): number {
    return this.#globals.get(symbol) ?? this.#context.get("getGlobal", new BigUint64Array(1), this.#handle, symbol);
  }

  dispose(): void {
    for (const queue of this.#context.queues) queue.forgetKernels(this.#encoder);
    this.#context.release("unloadModule", this.#handle);
    this.#context.keepUntilReleases(this.#image);
  }

  /** One that the compiler dropped is an error only when it is asked for. */
  #findGlobal({ symbol }: GlobalVariable): void {
    const address = new BigUint64Array(1);
    const status = this.#context.calls.getGlobal(address, new BigUint64Array(1), this.#handle, symbol);
    if (status === 0) this.#globals.set(symbol, Number(address[0]));
  }

  /** Where there is no room for it, the kernel's launch says so. */
  #reserveStack(bytes: number): void {
    const context = this.#context;
    const limit = context.constant("limit.stack");
    if (bytes > 0 && bytes > context.get("getLimit", limit)) context.calls.setLimit(limit, bytes);
  }
}
