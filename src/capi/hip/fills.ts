// The functions that set memory to a value.

import { bytesOf } from "../../base/elements.js";
import type { NodeAction } from "../../runtime/graph/graph.js";
import { fillCommands } from "../../runtime/memory/copies.js";
import { noAccesses } from "../../runtime/queue/resource.js";
import {
  type CType,
  type Fields,
  int,
  pointer,
  size,
  struct,
  uchar,
  uint,
  ushort,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check } from "./define.js";
import type { Program } from "./state/program.js";
import type { Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import { extent, pitchedPointer, stream } from "./types.js";

export const fillParameters = struct({
  dst: pointer,
  pitch: size,
  value: uint,
  elementSize: uint,
  width: size,
  height: size,
});

/** `width` counts elements. */
export interface Fill extends ValueOf<typeof fillParameters> {
  readonly depth?: number;
  readonly slicePitch?: number;
}

export function fillAction(program: Program, fill: Fill): NodeAction {
  const { dst: address, elementSize, height, depth = 1 } = fill;
  check([1, 2, 4].includes(elementSize), "An element has 1, 2 or 4 bytes");
  const widthBytes = fill.width * elementSize;
  if (widthBytes * height * depth === 0) return { type: "fill", tasks: [], parameters: fill };
  const pitch = height * depth > 1 ? fill.pitch : widthBytes;
  const { slicePitch = pitch * height } = fill;
  check(widthBytes <= pitch && (depth === 1 || pitch * height <= slicePitch), "The box leaves its rows or slices");
  check(address % elementSize === 0 && pitch % elementSize === 0, "The elements are not aligned");
  const span = (depth - 1) * slicePitch + (height - 1) * pitch + widthBytes;
  check(program.memory.findRange(address, span), `0x${address.toString(16)} is not device memory`);
  const element = bytesOf(Uint32Array.of(fill.value)).subarray(0, elementSize);
  const region = { address, pitch, slicePitch: depth > 1 ? slicePitch : pitch * height };
  const commands = fillCommands(region, { widthBytes, height, depth }, element);
  return { type: "fill", tasks: commands.map((command) => ({ command, accesses: noAccesses })), parameters: fill };
}

/** The function, which waits only for memory that the host can see, and its twin that takes a stream. */
function twins<Parameters extends Fields>(
  name: string,
  parameters: Parameters,
  describe: (values: ValuesOf<Parameters>) => Fill,
): Record<string, ApiFunction> {
  return {
    [name]: api(parameters, (values, { program, defaultStream }) => {
      const fill = describe(values);
      defaultStream.submitUnlessEmpty(fillAction(program, fill));
      const block = program.memory.find(fill.dst);
      return block?.isHostVisible || block?.alwaysWaits ? defaultStream.synchronize() : undefined;
    }),
    [`${name}Async`]: api({ ...parameters, stream }, (values, { program }) =>
      (values.stream as Stream).submitUnlessEmpty(fillAction(program, describe(values as ValuesOf<Parameters>))),
    ),
  };
}

function ofElements(value: CType<number>): Record<string, ApiFunction> {
  const elementSize = value.size;
  return {
    ...twins(`hipMemsetD${elementSize * 8}`, { dst: pointer, value, width: size }, (call) => ({
      ...call,
      elementSize,
      pitch: 0,
      height: 1,
    })),
    ...twins(
      `cuMemsetD2D${elementSize * 8}`,
      { dst: pointer, pitch: size, value, width: size, height: size },
      (call) => ({ ...call, elementSize }),
    ),
  };
}

export const functions = {
  ...twins("hipMemset", { dst: pointer, value: int, width: size }, ({ dst, value, width }) => ({
    dst,
    value: value & 0xff,
    width,
    elementSize: 1,
    pitch: 0,
    height: 1,
  })),
  ...twins("hipMemset2D", { dst: pointer, pitch: size, value: int, width: size, height: size }, (call) => {
    const needsPitch = call.height > (HostThread.current.followsHip ? 0 : 1);
    check(call.width <= call.pitch || !needsPitch, "The pitch is shorter than a row");
    return { ...call, value: call.value & 0xff, elementSize: 1 };
  }),
  ...twins(
    "hipMemset3D",
    { memory: pitchedPointer, value: int, extent },
    ({ memory: { ptr, pitch, ysize }, value, extent }) => ({
      ...{ dst: ptr, pitch, slicePitch: pitch * ysize, value: value & 0xff, elementSize: 1 },
      ...extent,
    }),
  ),
  ...ofElements(uchar),
  ...ofElements(ushort),
  ...ofElements(int),
};
