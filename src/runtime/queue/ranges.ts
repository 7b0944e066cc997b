// Ranges of addresses, and lists of them. Every list here is in order of address, and its ranges do not overlap.

/** From `start` up to, but not including, `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A box that starts at `start`, and has `height` rows of `width` addresses in each of its `depth` slices. */
export interface Rows {
  readonly start: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly pitch: number;
  readonly slicePitch: number;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

export function covers(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Rows that touch become one range. */
export function rangesOfRows({ start, width, height, depth, pitch, slicePitch }: Rows): Range[] {
  const ranges: { start: number; end: number }[] = [];
  for (let slice = 0; slice < depth && width > 0; slice++) {
    for (let row = 0; row < height; row++) {
      const first = start + slice * slicePitch + row * pitch;
      const last = ranges.at(-1);
      if (last?.end === first) last.end = first + width;
      else ranges.push({ start: first, end: first + width });
    }
  }
  return ranges;
}

/** The indices from which, and up to which, the list's ranges overlap `range`. */
export function overlapping(list: readonly Range[], { start, end }: Range): [from: number, to: number] {
  return [firstIndex(list, (each) => each.end > start), firstIndex(list, (each) => each.start >= end)];
}

/** What is left of `range` once the ranges in `holes` are taken out. Its other properties are kept. */
export function without<R extends Range>(range: R, holes: readonly Range[]): R[] {
  const left: R[] = [];
  let { start } = range;
  for (const hole of holes.slice(...overlapping(holes, range))) {
    if (start < hole.start) left.push({ ...range, start, end: hole.start });
    start = hole.end;
  }
  if (start < range.end) left.push({ ...range, start });
  return left;
}

/** A binary search: `holds` must be false up to some index, and true from there on. */
function firstIndex(list: readonly Range[], holds: (range: Range) => boolean): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(list[middle] as Range)) high = middle;
    else low = middle + 1;
  }
  return low;
}
