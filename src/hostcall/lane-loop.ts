// The loop that calls a handler for each lane. Every handler gets a copy of its own, so that the engine can inline the
// handler and leave out a `Caller` that it never looks at. That makes a quick handler three times as fast.
import type { Call } from "./call.js";
import { Caller } from "./callers.js";
import type { Marshaller, WordType } from "./marshal.js";

/**
 * `columns` has the arguments that are no single words. The loop returns "written" if it has put every result in the
 * payload. Otherwise it has filled `results`, and returns "objects" if any is an object.
 */
export type LaneLoop = (
  call: Call,
  columns: readonly (unknown[] | undefined)[],
  results: unknown[],
) => "written" | "primitives" | "objects";

/** Code for a word of the payload at `at`. A number that `fits` is plainly right, and needs no codec to check it. */
interface WordCode {
  read(at: string): string;
  write(at: string): string;
  readonly fits: string;
}

const writeInteger = (at: string): string => `words[${at}] = result`;
const wordCodes: Readonly<Record<WordType, WordCode>> = {
  i32: { read: (at) => `words[${at}]`, write: writeInteger, fits: "(result | 0) === result" },
  u32: { read: (at) => `words[${at}] >>> 0`, write: writeInteger, fits: "result >>> 0 === result" },
  f32: {
    read: (at) => `view.getFloat32(4 * (${at}), true)`,
    write: (at) => `view.setFloat32(4 * (${at}), result, true)`,
    fits: "Math.abs(result) < 3.4e38",
  },
};

let loopsMade = 0;

/** The code holds only numbers of ours, and no text of the user's. */
export function laneLoopFor(handler: unknown, { wordTypes, rows, loneWordReply }: Marshaller): LaneLoop {
  const args = wordTypes.map((type, index) =>
    type === undefined ? `columns[${index}][lane]` : wordCodes[type].read(`base + ${rows[index]} * stride + lane`),
  );
  // Equal sources would share what the engine learns. A handler may abort its own launch, which ends the call.
  const source = `return function laneLoop${loopsMade++}(call, columns, results) {
    const { words, view, base, stride, lanes } = call.message;
    let isWriting = ${loneWordReply !== undefined} && call.message === call.payload;
    let hasObjects = false;
    for (let lane = 0; lane < lanes && call.isPending; lane++) {
      const result = handler(${[...args, "new Caller(call, lane)"].join(", ")});
      ${loneWordReply === undefined ? "" : codeToWrite(wordCodes[loneWordReply])}
      results[lane] = result;
      if (typeof result === "object") hasObjects = true;
    }
    return isWriting ? "written" : hasObjects ? "objects" : "primitives";
  }`;
  return new Function("handler", "Caller", source)(handler, Caller);
}

/** A lane's result goes over its own first argument, until one does not fit. Then those before it are read back. */
function codeToWrite({ read, write, fits }: WordCode): string {
  return `if (isWriting) {
    if (call.isPending && typeof result === "number" && ${fits}) {
      ${write("base + lane")};
      continue;
    }
    isWriting = false;
    for (let earlier = 0; earlier < lane; earlier++) results[earlier] = ${read("base + earlier")};
  }`;
}
