// Sizes and dimensions.

export type Dim3 = readonly [x: number, y: number, z: number];

export function volume(size: Dim3): number {
  return size[0] * size[1] * size[2];
}

/** Exact up to 2^53, so it serves for addresses too. */
export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function formatBytes(bytes: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** The least power of two that is not below `count`. */
export function powerOfTwoAbove(count: number): number {
  return 2 ** Math.ceil(Math.log2(count));
}
