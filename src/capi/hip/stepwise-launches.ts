// The driver API's first way to launch, in which separate calls give a function its block shape and each argument.
// It is deprecated, but PyCUDA still uses it.
import type { Dim3 } from "../../base/numbers.js";
import { readBytes } from "../bridge/c-memory.js";
import { float, int, nonNull, pointer, uint } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { launchByHandle, submit } from "./launches.js";
import type { Kernel } from "./state/code.js";
import type { LibraryKernel } from "./state/libraries.js";
import type { Stream } from "./state/stream.js";
import { launchable, stream } from "./types.js";

type Launchable = Kernel | LibraryKernel;

interface Settings {
  block: Dim3;
  sharedMemBytes: number;
  readonly packed: Uint8Array;
}

const mostArgumentBytes = 4096;
const settings = new WeakMap<Launchable, Settings>();

function settingsOf(kernel: Launchable): Settings {
  const known = settings.get(kernel) ?? {
    block: [1, 1, 1],
    sharedMemBytes: 0,
    packed: new Uint8Array(mostArgumentBytes),
  };
  settings.set(kernel, known);
  return known;
}

function checkRoom(offset: number, bytes: number): void {
  check(offset >= 0 && offset + bytes <= mostArgumentBytes, `The arguments must fit in ${mostArgumentBytes} bytes`);
}

function setArgument({ kernel, offset }: { kernel: Launchable; offset: number }, value: ArrayBufferView): void {
  checkRoom(offset, value.byteLength);
  settingsOf(kernel).packed.set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), offset);
}

function launch(kernel: Launchable, gridDimX: number, gridDimY: number, hStream: Stream): void {
  const { block, sharedMemBytes, packed } = settingsOf(kernel);
  const [blockDimX, blockDimY, blockDimZ] = block;
  const shape = { gridDimX, gridDimY, gridDimZ: 1, blockDimX, blockDimY, blockDimZ, sharedMemBytes };
  submit(hStream, { ...launchByHandle(kernel, { ...shape, hStream, kernelParams: undefined }, false), packed });
}

const argument = { kernel: launchable, offset: int };
const grid = { kernel: launchable, width: int, height: int };

export const functions = {
  cuFuncSetBlockShape: api({ kernel: launchable, x: int, y: int, z: int }, ({ kernel, x, y, z }) => {
    check(Math.min(x, y, z) > 0 && x * y * z <= 1024, "The block has no threads, or too many");
    settingsOf(kernel).block = [x, y, z];
  }),
  cuFuncSetSharedSize: api({ kernel: launchable, bytes: uint }, ({ kernel, bytes }) => {
    settingsOf(kernel).sharedMemBytes = bytes;
  }),
  // The kernel's signature says how many bytes it takes.
  cuParamSetSize: api({ kernel: launchable, bytes: uint }, ({ bytes }) => checkRoom(0, bytes)),
  cuParamSeti: api({ ...argument, value: uint }, (call) => setArgument(call, Uint32Array.of(call.value))),
  cuParamSetf: api({ ...argument, value: float }, (call) => setArgument(call, Float32Array.of(call.value))),
  cuParamSetv: api({ ...argument, from: nonNull(pointer), bytes: uint }, (call) => {
    checkRoom(call.offset, call.bytes);
    setArgument(call, readBytes(call.from, call.bytes));
  }),
  cuLaunch: api({ kernel: launchable }, ({ kernel }, thread) => launch(kernel, 1, 1, thread.defaultStream)),
  cuLaunchGrid: api(grid, ({ kernel, width, height }, thread) => launch(kernel, width, height, thread.defaultStream)),
  cuLaunchGridAsync: api({ ...grid, stream }, (call) => launch(call.kernel, call.width, call.height, call.stream)),
};
