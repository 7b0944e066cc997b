// A module on the CPU device: its variables, and its kernels' code, built for each block shape on first launch.
import { disposed, HipError, messageOf } from "../../base/errors.js";
import { ffi, viewMemory } from "../../base/ffi.js";
import { type Dim3, formatBytes, roundUp } from "../../base/numbers.js";
import type { GlobalVariable, Signature } from "../../codeobject/signature.js";
import type { CpuProgram, GlobalsImage } from "../../compiler/cpu-contract.js";
import { toolFailure } from "../../compiler/run-tool.js";
import type { BackendKernel, BackendModule, KernelInfo } from "../contract.js";
import type { CpuMemory } from "./memory.js";

/** Block shapes past this many share one general variant. */
export const maxShapedVariants = 6;
const generalShape = 0;
/** A shaped variant assumes fewer threads than this on each axis. Only x can reach it. */
const shapedThreadLimit = 2 ** 31;

export class CpuModule implements BackendModule {
  /** The address of its variables. */
  readonly globals: number;
  readonly #program: CpuProgram;
  readonly #memory: CpuMemory;
  readonly #kernels = new Map<string, CpuKernel>();

  constructor(program: CpuProgram, memory: CpuMemory) {
    this.#program = program;
    this.#memory = memory;
    this.globals = program.globals.bytes === 0 ? 0 : placeGlobals(program.globals, memory);
  }

  kernel(signature: Signature): BackendKernel {
    const kernel = this.#kernels.get(signature.symbol) ?? new CpuKernel(this.#program, signature, this.globals);
    this.#kernels.set(signature.symbol, kernel);
    return kernel;
  }

  globalAddress(variable: GlobalVariable): number {
    return this.globals + this.#program.globals.offsets.get(variable.symbol)!;
  }

  dispose(): void {
    for (const kernel of this.#kernels.values()) kernel.dispose();
    if (this.globals !== 0) this.#memory.free(this.globals);
  }
}

export class CpuKernel implements BackendKernel {
  readonly signature: Signature;
  readonly info: KernelInfo;
  /** The address of the module's variables. */
  readonly globals: number;
  readonly #program: CpuProgram;
  readonly #variants = new Map<number, number | Promise<void>>();
  readonly #libraries: { unload(): void }[] = [];
  #disposed = false;

  constructor(program: CpuProgram, signature: Signature, globals: number) {
    this.signature = signature;
    this.info = { ...program.kernels.get(signature.symbol)!, registers: 0 };
    this.globals = globals;
    this.#program = program;
  }

  /** The address of a `HiptsKernel` for the shape, or a promise that resolves when there is one. */
  codeFor(grid: Dim3, block: Dim3): number | Promise<void> {
    if (this.info.path === "vector" && grid[0] * block[0] < shapedThreadLimit) {
      const shape = block[0] | (block[1] << 11) | (block[2] << 22);
      const known = this.#variants.get(shape);
      if (known !== undefined) return known;
      if (this.#variants.size < maxShapedVariants) return this.#build(shape, block);
    }
    return this.#variants.get(generalShape) ?? this.#build(generalShape, undefined);
  }

  dispose(): void {
    this.#disposed = true;
    for (const library of this.#libraries) library.unload();
  }

  #build(shape: number, block: Dim3 | undefined): Promise<void> {
    const building = this.#program
      .build(this.signature.symbol, block)
      .then((path) => void this.#variants.set(shape, this.#load(path)));
    // The next launch tries again, as the cause may pass.
    building.catch(() => this.#variants.delete(shape));
    this.#variants.set(shape, building);
    return building;
  }

  #load(path: string): number {
    if (this.#disposed) throw disposed(`The module of kernel ${this.signature.name}`);
    try {
      const library = ffi().load(path);
      this.#libraries.push(library);
      return Number(library.symbol("hipts_kernel"));
    } catch (cause) {
      throw toolFailure(`Cannot load the code of kernel ${this.signature.name}: ${messageOf(cause)}`, "", cause);
    }
  }
}

function placeGlobals(image: GlobalsImage, memory: CpuMemory): number {
  const base = memory.allocate(roundUp(image.bytes, 4096));
  if (base === 0) {
    const message = `There is no memory for the module's variables (${formatBytes(image.bytes)})`;
    throw new HipError("hipErrorOutOfMemory", "memory", message);
  }
  for (const { offset, data } of image.initialData) new Uint8Array(viewMemory(base + offset, data.length)).set(data);
  for (const offset of image.relocations) {
    const word = new DataView(viewMemory(base + offset, 8));
    word.setBigUint64(0, word.getBigUint64(0, true) + BigInt(base), true);
  }
  return base;
}
