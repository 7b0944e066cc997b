// The one table of handlers behind HIP, CUDA's two APIs and the run-time compilers. dialects.ts says which is whose.
import { once } from "../../base/once.js";
import * as arrays from "./arrays.js";
import * as attributes from "./attributes.js";
import * as batches from "./batches.js";
import * as capture from "./capture.js";
import * as conditions from "./conditions.js";
import * as contexts from "./contexts.js";
import * as copies from "./copies.js";
import type { ApiFunction } from "./define.js";
import * as devices from "./devices.js";
import * as fills from "./fills.js";
import * as graphNodes from "./graph-nodes.js";
import * as graphs from "./graphs.js";
import * as hints from "./hints.js";
import * as ipc from "./ipc.js";
import * as kernels from "./kernels.js";
import * as launches from "./launches.js";
import * as libraries from "./libraries.js";
import * as limits from "./limits.js";
import * as linking from "./linking.js";
import * as memory from "./memory.js";
import * as modules from "./modules.js";
import * as pointers from "./pointers.js";
import * as pools from "./pools.js";
import * as rtc from "./rtc.js";
import * as stepwiseLaunches from "./stepwise-launches.js";
import * as streamValues from "./stream-values.js";
import * as streams from "./streams.js";
import * as textures from "./textures.js";
import * as virtualMemory from "./virtual-memory.js";

export const tableNumber = 1;

const families = [
  ...[devices, contexts, limits, attributes, streams, memory, pointers, pools, virtualMemory, arrays, copies, fills],
  ...[
    streamValues,
    stepwiseLaunches,
    batches,
    textures,
    modules,
    libraries,
    linking,
    kernels,
    hints,
    launches,
    graphs,
    graphNodes,
    conditions,
    capture,
    rtc,
    ipc,
  ],
];

/** By HIP's name for the function. One that CUDA defines differently, or alone, goes by CUDA's. */
export const handlers = once(
  (): ReadonlyMap<string, ApiFunction> =>
    new Map(families.flatMap(({ functions }) => Object.entries<ApiFunction>(functions))),
);
