// The one table of HIP's C API, which gives the declarations, the stubs and the handlers.
import * as arrays from "./arrays.js";
import * as attributes from "./attributes.js";
import * as capture from "./capture.js";
import * as contexts from "./contexts.js";
import * as copies from "./copies.js";
import { type ApiFunction, api, despiteFaults } from "./define.js";
import * as devices from "./devices.js";
import * as fills from "./fills.js";
import * as graphNodes from "./graph-nodes.js";
import * as graphs from "./graphs.js";
import * as hints from "./hints.js";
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
import * as streams from "./streams.js";
import * as textures from "./textures.js";
import * as virtualMemory from "./virtual-memory.js";

/** Besides its functions, a family exports the macros and types that no parameter leads to. */
export const families = [
  ...[
    devices,
    contexts,
    limits,
    attributes,
    streams,
    memory,
    pointers,
    pools,
    virtualMemory,
    arrays,
    copies,
    fills,
    textures,
  ],
  ...[modules, libraries, linking, kernels, hints, launches, graphs, graphNodes, capture, rtc],
];

/** What the native side calls for itself. */
const internal = {
  __hiptsStartDriver: despiteFaults(
    api({}, (_, { program }) => {
      program.isInitialised = true;
    }),
  ),
};

/** A call names its function by its place here. One made by a name of the driver API adds the length of the table. */
export const table: readonly (readonly [name: string, definition: ApiFunction])[] = [
  ...families.flatMap(({ functions }) => Object.entries<ApiFunction>(functions)),
  ...Object.entries(internal),
];

export function isCompilerFunction(name: string): boolean {
  return /^(hip|nv)rtc/.test(name);
}
