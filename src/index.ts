// The public API. A name that is exported here can never be withdrawn.

export type { KernelArgument } from "./api/arguments.js";
export { DeviceBuffer, type ReadOptions, type WriteOptions } from "./api/buffer.js";
export type { CompileOptions, LoadOptions } from "./api/compile.js";
export { Device, type MemoryInfo, openDevice } from "./api/device.js";
export { DeviceStruct, type ElementType } from "./api/element-type.js";
export { DeviceGraph, GraphExecutable } from "./api/graph.js";
export { GraphNode, type GraphNodeDescription } from "./api/graph-node.js";
export { HostBuffer } from "./api/host-buffer.js";
export { type CodeReport, type InspectOptions, inspect, type KernelReport } from "./api/inspect.js";
export { DeviceKernel, type LaunchConfig } from "./api/kernel.js";
export { DeviceModule } from "./api/module.js";
export type { LocalMemory } from "./api/opencl-launch.js";
export { DeviceRegion, PitchedBuffer } from "./api/pitched.js";
export { DeviceEvent, DeviceStream, type StreamOptions } from "./api/stream.js";
export { DeviceSurface, DeviceTexture, type TextureOptions } from "./api/texture.js";
export { type TexelType, TextureArray, type TextureArrayOptions } from "./api/texture-array.js";
export type { DeviceKind, DeviceProperties, KernelInfo } from "./backends/contract.js";
export type { CheckedAction, CheckedObject, CheckKind, CheckReport, SourcePlace } from "./base/check-report.js";
export type { ScalarName } from "./base/elements.js";
export { type Diagnostic, HipError, type HipErrorCode, type HipErrorKind } from "./base/errors.js";
export type { Dimensions } from "./base/options.js";
export type { CheckOptions } from "./checker/settings.js";
export type { HostcallCaller, HostcallCallers, HostcallHandler } from "./hostcall/callers.js";
export { type HipifyOptions, type HipifyResult, hipify } from "./names/hipify/index.js";
export { listDevices } from "./runtime/discovery.js";
export type { Occupancy } from "./runtime/launch/occupancy.js";
export type { DeviceOptions } from "./runtime/open.js";
