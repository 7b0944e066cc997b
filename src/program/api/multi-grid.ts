// Tells the grids of a cooperative launch on several devices about each other, for `this_multi_grid()`.
import type { FillCommand } from "../../backends/commands.js";
import type { NodeAction } from "../../runtime/core/graph.js";
import type { Kernel } from "./state/code.js";
import type { Device } from "./state/device.js";

/** The variable of include/hipts/groups/groups.h, in words: its barrier's address, rank, count, and a barrier. */
const symbol = "__hipts_multi_grid";
const [countWord, barrierWord] = [3, 4];

/** What to queue on the device of `rank` before and after its launch. Nothing if the code has no use for it. */
export function multiGridActions(
  kernel: Kernel,
  devices: readonly Device[],
  rank: number,
): { readonly before: NodeAction; readonly after: NodeAction } | undefined {
  const [first, own] = [0, rank].map((index) => kernel.code.on(devices[index]!).variables.get(symbol)?.address);
  if (first === undefined || own === undefined) return undefined;
  const accesses = [kernel.on(devices[rank]!).module.launchAccess];
  const write = (start: number, words: readonly number[]): NodeAction => ({
    type: "fill",
    parameters: undefined,
    tasks: words.map((word, index) => ({ command: fillWord(own + 4 * (start + index), word), accesses })),
  });
  const barrier = first + 4 * barrierWord;
  const words = [barrier >>> 0, Math.floor(barrier / 2 ** 32), rank, devices.length];
  return { before: write(0, words), after: write(countWord, [0]) };
}

function fillWord(to: number, pattern: number): FillCommand {
  return { kind: "fill", to, pattern, patternBytes: 4, count: 1, rows: 1, pitch: 4 };
}
