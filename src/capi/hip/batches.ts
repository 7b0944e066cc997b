// Copies, prefetches and discards that are given as a list. The items of a batch run one after another.

import {
  converted,
  flagsOf,
  noFlags,
  optional,
  out,
  pointer,
  type Reference,
  readOnly,
  size,
  struct,
  uint64,
  union,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { runCopies } from "./copies.js";
import { type Copy, copyAction, type End, inArray, inMemory, linearCopy } from "./copying.js";
import { type ApiFunction, api, check } from "./define.js";
import { checkAdvisable, placeOfLocation, prefetch } from "./pointers.js";
import { TexelArray } from "./state/arrays.js";
import { handleOf } from "./state/handles.js";
import { after } from "./state/program.js";
import type { Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import { enumerated, extent, position, uncapturedStream } from "./types.js";

const batchStream = converted(
  uncapturedStream,
  (stream: Stream): Stream => {
    check(stream.kind !== "legacy" || HostThread.current.followsHip, "A batch cannot use the legacy stream");
    return stream;
  },
  readOnly,
);

/** The one flag asks for the copy to overlap with kernels. */
const copyAttributes = {
  srcAccessOrder: enumerated("MemcpySrcAccessOrder", ["Invalid", "Stream", "DuringApiCall", "Any"]),
  flags: flagsOf(1),
};

interface OrderedCopy {
  readonly copy: Copy;
  readonly order: ValuesOf<typeof copyAttributes>["srcAccessOrder"];
}

/** Gives each of `count` items its value, from a list in which each value holds from its start up to the next. */
function spread<Value>(count: number, values: Reference<Value>, starts: Reference<number>, runs: number): Value[] {
  check(runs > 0 && runs <= count && starts.get(0) === 0, "The first of the runs must start at the first item");
  return starts.list(runs).flatMap((start, run, all) => {
    const end = all[run + 1] ?? count;
    check(start < end && end <= count, "Each run must start after the last, and within the batch");
    return new Array<Value>(end - start).fill(values.get(run));
  });
}

/** Nothing is copied unless every copy is valid. Older forms are told which one is not, through `failed`. */
function copyAll(
  { count, stream, failed }: { count: number; stream: Stream; failed?: Reference<number> | undefined },
  describe: (index: number) => OrderedCopy,
): unknown {
  const copies = Array.from({ length: count }, (_, index) => {
    failed?.set(index);
    const { copy, order } = describe(index);
    check(order !== "Invalid", "A copy does not say when its source may be read");
    copyAction(stream.device.program, copy);
    return { copy, order };
  });
  if (failed !== undefined) uint64.write(failed.address, BigInt.asUintN(64, -1n));
  const running = runCopies(
    stream,
    copies.map(({ copy }) => copy),
    true,
  ) as Promise<unknown> | undefined;
  // A pageable source has been read by the time that its copy is queued, and any other only once that has run.
  const isSourceDue = ({ copy, order }: OrderedCopy): boolean =>
    order === "DuringApiCall" && stream.device.program.memory.find(copy.from.address) !== undefined;
  return after(running, () => copies.some(isSourceDue) && stream.synchronize());
}

const operand = struct({
  type: enumerated("MemcpyOperandType", ["Pointer", "Array"]),
  op: union({
    ptr: struct({ ptr: pointer, rowLength: size, layerHeight: size }),
    array: struct({ array: handleOf(TexelArray), offset: position }),
  }),
});
const boxOperation = struct({ src: operand, dst: operand, extent, ...copyAttributes });

/** Lengths count texels where there is an array, and otherwise bytes. */
function copyOfOperation({ src, dst, extent: { width, height, depth } }: ValueOf<typeof boxOperation>): Copy {
  const sizes = [src, dst].flatMap(({ type, op }) => (type === "Array" ? op.array.array.texelBytes : []));
  const [texelBytes = 1] = sizes;
  check(
    width * height * depth > 0 && sizes.every((each) => each === texelBytes),
    "The box is empty, or the texels differ",
  );
  const endOf = ({ type, op }: ValueOf<typeof operand>): End => {
    if (type === "Array") {
      const { array, offset } = op.array;
      return inArray(array, offset.x * texelBytes, offset.y, offset.z);
    }
    const { ptr, rowLength, layerHeight } = op.ptr;
    check(layerHeight === 0 || layerHeight >= height, "A layer is lower than the box");
    return inMemory(ptr, (rowLength || width) * texelBytes, layerHeight || height);
  };
  return { to: endOf(dst), from: endOf(src), size: { widthBytes: width * texelBytes, height, depth }, kind: "Default" };
}

/** `extra` is the parameter for the index of a bad copy, which HIP has and CUDA 13 has dropped. */
function copyFunctions(prefix: string, extra: Record<never, never>): Record<string, ApiFunction> {
  const ends = { to: out(pointer), from: out(pointer), sizes: out(size), count: size };
  const attributes = { values: out(struct(copyAttributes)), starts: out(size), runs: size };
  return {
    [`${prefix}MemcpyBatchAsync`]: api({ ...ends, ...attributes, ...extra, stream: batchStream }, (call) => {
      const orders = spread(call.count, call.values, call.starts, call.runs);
      return copyAll(call, (index) => ({
        copy: linearCopy(call.to.get(index), call.from.get(index), call.sizes.get(index), "Default"),
        order: orders[index]?.srcAccessOrder ?? "Invalid",
      }));
    }),
    [`${prefix}Memcpy3DBatchAsync`]: api(
      { count: size, operations: out(boxOperation), ...extra, flags: noFlags, stream: batchStream },
      (call) => {
        check(call.count > 0, "The batch is empty");
        return copyAll(call, (index) => {
          const operation = call.operations.get(index);
          return { copy: copyOfOperation(operation), order: operation.srcAccessOrder };
        });
      },
    ),
  };
}

const ranges = { addresses: out(pointer), sizes: out(size), count: size };
const ending = { flags: noFlags, stream: batchStream };

const prefetchAll = api(
  { ...ranges, places: out(placeOfLocation), starts: out(size), runs: size, ...ending },
  (call, thread) => {
    const { addresses, sizes, count, stream } = call;
    for (const [index, place] of spread(count, call.places, call.starts, call.runs).entries()) {
      prefetch({ address: addresses.get(index), bytes: sizes.get(index), place, stream }, thread);
    }
  },
);

export const functions = {
  ...copyFunctions("hip", { failed: optional(size) }),
  ...copyFunctions("cuda", {}),
  cudaMemPrefetchBatchAsync: prefetchAll,
  // What has been discarded may hold anything, so it keeps what it held.
  cudaMemDiscardAndPrefetchBatchAsync: prefetchAll,
  cudaMemDiscardBatchAsync: api({ ...ranges, ...ending }, ({ addresses, sizes, count }, { program }) => {
    check(count > 0, "The batch is empty");
    for (let index = 0; index < count; index++) checkAdvisable(program, addresses.get(index), sizes.get(index));
  }),
};
