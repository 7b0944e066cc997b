// `hipts info`: the devices and their properties.
import type { DeviceProperties } from "../backends/contract.js";
import { formatBytes } from "../base/numbers.js";
import { listDevices } from "../runtime/discovery.js";
import { columns, type OutputOptions, paragraphs, print } from "./output.js";

export async function infoCommand(options: OutputOptions): Promise<void> {
  print({ devices: await listDevices() }, options, ({ devices }) => paragraphs(devices.map(describeDevice)));
}

function describeDevice(device: DeviceProperties): string[] {
  const perUnit = [
    `${device.maxThreadsPerMultiprocessor} threads`,
    `${device.maxBlocksPerMultiprocessor} blocks`,
    `${formatBytes(device.sharedBytesPerMultiprocessor)} shared`,
  ];
  const perBlock = [
    `${device.maxThreadsPerBlock} threads`,
    device.maxBlockSize.join(" x "),
    `${formatBytes(device.maxSharedBytesPerBlock)} shared`,
  ];
  const rows = [
    ["architecture", device.architecture],
    ["memory", formatBytes(device.totalMemory)],
    ["warp size", `${device.warpSize}`],
    ["multiprocessors", `${device.multiprocessors}`],
    ["each holds", perUnit.join(", ")],
    ["largest block", perBlock.join(", ")],
    ["largest grid", device.maxGridSize.join(" x ")],
  ];
  return [`${device.id}  ${device.name}`, ...columns(rows, "  ")];
}
