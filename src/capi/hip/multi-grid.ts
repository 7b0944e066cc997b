// Tells the grids of a cooperative launch on several devices about each other, for `this_multi_grid()`.
import type { FillCommand } from "../../backends/commands.js";
import { volume } from "../../base/numbers.js";
import type { NodeAction } from "../../runtime/graph/graph.js";
import type { Launch } from "./launches.js";
import type { Stream } from "./state/stream.js";

/** The variable of include/hipts/groups/groups.h, and where two of its fields lie, in words. */
const symbol = "__hipts_multi_grid";
const [countWord, barrierWord] = [3, 7];

/** What to queue before and after the launch of `rank`. Nothing if the code has no use for it. */
export function multiGridActions(
  launches: readonly (readonly [Stream, Launch])[],
  rank: number,
): { readonly before: NodeAction; readonly after: NodeAction } | undefined {
  const [{ device }, { kernel }] = launches[rank]!;
  const [first, own] = [launches[0]![0].device, device].map((each) => kernel.code.on(each).variables.get(symbol));
  if (first === undefined || own === undefined) return undefined;
  const accesses = [kernel.on(device).module.launchAccess];
  const write = (start: number, words: readonly number[]): NodeAction => ({
    type: "fill",
    parameters: undefined,
    tasks: words.map((word, index) => ({ command: fillWord(own.address + 4 * (start + index), word), accesses })),
  });
  const threadsUpTo = (end: number): number =>
    launches.slice(0, end).reduce((sum, [, { grid, block }]) => sum + volume(grid) * volume(block), 0);
  const blocks = launches.reduce((sum, [, { grid }]) => sum + volume(grid), 0);
  const barrier = first.address + 4 * barrierWord;
  const count = launches.length;
  const words = [
    barrier >>> 0,
    Math.floor(barrier / 2 ** 32),
    rank,
    count,
    blocks,
    threadsUpTo(count),
    threadsUpTo(rank),
  ];
  return { before: write(0, words), after: write(countWord, [0]) };
}

function fillWord(to: number, pattern: number): FillCommand {
  return { kind: "fill", to, pattern, patternBytes: 4, count: 1, rows: 1, pitch: 4 };
}
