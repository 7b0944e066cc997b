// The loop that calls a handler for each lane. Every handler gets a copy of its own, so that the engine can inline the
// handler and leave out a `Caller` that it never looks at. That makes a quick handler three times as fast.
import type { Call } from "./call.js";
import { Caller } from "./callers.js";
import type { WordType } from "./marshal.js";

/** Fills `results`, and returns whether any is an object. `columns` has the arguments that are no single words. */
export type LaneLoop = (call: Call, columns: readonly (unknown[] | undefined)[], results: unknown[]) => boolean;

const wordReads: Readonly<Record<WordType, (at: string) => string>> = {
  i32: (at) => `words[${at}]`,
  u32: (at) => `words[${at}] >>> 0`,
  f32: (at) => `view.getFloat32(4 * (${at}), true)`,
};

let loopsMade = 0;

/** The code holds only numbers of ours, and no text of the user's. */
export function laneLoopFor(
  handler: unknown,
  types: readonly (WordType | undefined)[],
  rows: readonly number[],
): LaneLoop {
  const args = types.map((type, index) =>
    type === undefined ? `columns[${index}][lane]` : wordReads[type](`base + ${rows[index]} * stride + lane`),
  );
  // Equal sources would share what the engine learns. A handler may abort its own launch, which ends the call.
  const source = `return function laneLoop${loopsMade++}(call, columns, results) {
    const { words, view, base, stride, lanes } = call.message;
    let hasObjects = false;
    for (let lane = 0; lane < lanes && call.isPending; lane++) {
      const result = handler(${[...args, "new Caller(call, lane)"].join(", ")});
      results[lane] = result;
      if (typeof result === "object") hasObjects = true;
    }
    return hasObjects;
  }`;
  return new Function("handler", "Caller", source)(handler, Caller);
}
