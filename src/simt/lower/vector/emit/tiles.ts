// Transposes small square tiles, as between the `float4` of each lane and a vector for each of its fields.
//
// A *segment* is 16 bytes of a register. Shuffles that stay within segments are the cheapest on every x86, and a whole
// segment moves with one instruction, often as part of a load or a store. A *tile* is as many segments as each has
// elements. Several tiles lie side by side in a set of registers, and rounds of interleaving transpose them all at once.
import type { Value } from "../../../ir/model.js";
import { elementOf } from "../../../ir/types.js";
import type { Output, Source } from "./transposes.js";
import { lengthOf, range, type Warp } from "./warp.js";

export const segmentBytes = 16;

interface Column {
  /** The position of its tile among all tiles. */
  readonly tile: number;
  readonly index: number;
}

/** One vector for each output. Undefined unless the outputs' segments are the columns of whole tiles of the inputs. */
export function transposeTiles(warp: Warp, outputs: readonly Output[]): Value[] | undefined {
  const sources = outputs.flat();
  if (!sources.every((source) => source !== undefined)) return undefined;
  const side = segmentBytes / elementOf(sources[0]!.vector.type).size;
  if (outputs.some(({ length }) => length % side !== 0)) return undefined;
  if (sources.some(({ vector }) => lengthOf(vector) % side !== 0)) return undefined;

  // Each tile is given by the first element of each of its rows.
  const tiles: Source[][] = [];
  const columns: Column[] = [];
  for (let start = 0; start < sources.length; start += side) {
    const segment = sources.slice(start, start + side);
    const index = segment[0]!.index % side;
    if (segment.some((source) => source.index % side !== index)) return undefined;
    const rows = segment.map((source) => ({ vector: source.vector, index: source.index - index }));
    const tile = tiles.findIndex((other) => other.every((row, at) => isSame(row, rows[at]!)));
    columns.push({ tile: tile < 0 ? tiles.push(rows) - 1 : tile, index });
  }
  const together = Math.min(warp.variant.processor.registerBytes / segmentBytes, tiles.length & -tiles.length);
  if (tiles.length * side !== columns.length) return undefined;

  const segmentAt = ({ vector, index }: Source): Value => warp.shuffle(vector, range(side, index));
  const transposed = range(tiles.length / together).map((set) => {
    const sideBySide = tiles.slice(set * together, (set + 1) * together);
    const registers = range(side).map((row) => warp.concatenate(sideBySide.map((tile) => segmentAt(tile[row]!))));
    return transposeRegisters(warp, registers, together);
  });
  const segments = columns.map(({ tile, index }) =>
    segmentAt({ vector: transposed[Math.floor(tile / together)]![index]!, index: (tile % together) * side }),
  );
  return outputs.map(({ length }) => warp.concatenate(segments.splice(0, length / side)));
}

function isSame(a: Source, b: Source): boolean {
  return a.vector === b.vector && a.index === b.index;
}

/** Each round interleaves the first half of the rows with the second, which turns one bit of a row's number into one of a column's. */
function transposeRegisters(warp: Warp, registers: readonly Value[], segments: number): Value[] {
  const side = registers.length;
  const interleaving = (half: number): number[] =>
    range(segments * side).map(
      (at) => (at % 2) * segments * side + at - (at % side) + ((half * side + (at % side)) >> 1),
    );
  let rows = [...registers];
  for (let done = 1; done < side; done *= 2) {
    const before = rows;
    rows = range(side).map((row) => warp.shuffle(before[row >> 1]!, interleaving(row % 2), before[(row + side) >> 1]));
  }
  return rows;
}
