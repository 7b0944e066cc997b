// The rules for a launch's shape, and the command that it becomes.
import type { ArgumentChunk, LaunchCommand } from "../../backends/commands.js";
import type { GpuTraits } from "../../backends/contract.js";
import { HipError, type HipErrorCode, unsupported } from "../../base/errors.js";
import { type Dim3, formatBytes, volume } from "../../base/numbers.js";
import type { SupervisedCommand } from "../queue/work.js";
import type { LoadedKernel } from "./module.js";
import { kernelOccupancy } from "./occupancy.js";

export interface LaunchShape {
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly dynamicSharedBytes: number;
  readonly cooperative: boolean;
}

/** The shape must have passed `checkLaunchShape`. */
export function launchCommand(
  kernel: LoadedKernel,
  shape: LaunchShape,
  args: ArgumentChunk,
  argsOffset: number,
): LaunchCommand | SupervisedCommand {
  const launch: LaunchCommand = {
    kind: "launch",
    kernel: kernel.backend,
    grid: shape.grid,
    block: shape.block,
    dynamicSharedBytes: shape.dynamicSharedBytes,
    cooperative: shape.cooperative,
    args,
    argsOffset,
    callerTag: 0,
  };
  return kernel.supervisor === undefined ? launch : { kind: "supervised", launch, supervisor: kernel.supervisor };
}

/** Throws unless the kernel's device can run this shape, whose sizes are whole numbers. */
export function checkLaunchShape(kernel: LoadedKernel, shape: LaunchShape): void {
  const { properties, backend } = kernel.module.context;
  const { info } = kernel.backend;
  const { grid, block, dynamicSharedBytes } = shape;
  checkAxes(kernel, "block", block, properties.maxBlockSize);
  checkAxes(kernel, "grid", grid, properties.maxGridSize);
  if (backend.traits !== undefined) checkTraits(kernel, shape, backend.traits);
  if (volume(block) > info.maxThreadsPerBlock) {
    const expected = `at most ${info.maxThreadsPerBlock} threads in a block`;
    throw overLimit(kernel, "hipErrorInvalidConfiguration", expected, `${volume(block)}`);
  }
  if (info.staticSharedBytes + dynamicSharedBytes > properties.maxSharedBytesPerBlock) {
    const limit = properties.maxSharedBytesPerBlock;
    const expected = `at most ${limit} bytes (${formatBytes(limit)}) of shared memory`;
    const given = `${info.staticSharedBytes} static and ${dynamicSharedBytes} dynamic`;
    throw overLimit(kernel, "hipErrorInvalidValue", expected, given);
  }
  if (shape.cooperative) {
    const resident = maxResidentBlocks(kernel, volume(block), dynamicSharedBytes);
    if (volume(grid) <= resident) return;
    const expected = `at most ${resident} blocks, since all blocks of a cooperative launch must be resident`;
    throw overLimit(kernel, "hipErrorCooperativeLaunchTooLarge", expected, `${volume(grid)}`);
  }
}

export function maxResidentBlocks(kernel: LoadedKernel, blockThreads: number, dynamicSharedBytes: number): number {
  const { properties } = kernel.module.context;
  const { activeBlocks } = kernelOccupancy(properties, kernel.backend, blockThreads, dynamicSharedBytes);
  return activeBlocks * properties.multiprocessors;
}

function checkTraits(kernel: LoadedKernel, { grid, block, cooperative }: LaunchShape, traits: GpuTraits): void {
  const threads = Math.max(grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]);
  if (threads > traits.maxThreadsAlongAxis) {
    const expected = `at most ${traits.maxThreadsAlongAxis} threads along each axis of the grid`;
    throw overLimit(kernel, "hipErrorInvalidConfiguration", expected, `${threads}`);
  }
  if (cooperative && !traits.launchesCooperatively) {
    const { name } = kernel.backend.signature;
    throw unsupported(
      `Launch of ${name}: ${kernel.module.context.properties.id} does not support cooperative launches`,
    );
  }
}

function checkAxes(kernel: LoadedKernel, what: string, size: Dim3, limits: Dim3): void {
  for (let axis = 0; axis < 3; axis++) {
    if (size[axis]! >= 1 && size[axis]! <= limits[axis]!) continue;
    const expected = `a ${what} of 1 to ${limits[axis]} in ${"xyz"[axis]}`;
    throw overLimit(kernel, "hipErrorInvalidConfiguration", expected, `${size[axis]}`);
  }
}

function overLimit(kernel: LoadedKernel, code: HipErrorCode, expected: string, given: string): HipError {
  const { name } = kernel.backend.signature;
  const message = `Launch of ${name}: expected ${expected}, but got ${given}`;
  return new HipError(code, "limit", message, { expected, given, kernel: name });
}
