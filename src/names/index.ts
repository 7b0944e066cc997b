// The one table of CUDA's and HIP's names, looked up in both directions. Each part is built on first use.
import { once } from "../base/once.js";
import { apiConstants } from "./table/constants.js";
import { blasNames, solverNames } from "./table/dense.js";
import { complexNames, deviceNames } from "./table/device.js";
import { driverFunctions, rtcNames, runtimeFunctions, versionedDriverFunctions } from "./table/functions.js";
import { headerNames, headersWithoutTwin } from "./table/headers.js";
import { fftNames, randomNames, sparseNames } from "./table/libraries.js";
import { namesWithoutTwin, type Retirement, retirements } from "./table/missing.js";
import { expand, matcher, type Twin } from "./table/rules.js";
import { driverTypes, runtimeTypes } from "./table/types.js";

/** The CUDA names of one HIP name. In each list the usual spelling is first, and older and versioned ones follow. */
export interface CudaSpellings {
  /** Those of `cuda.h`: `cuMemAlloc`, `CUstream`, `CUDA_ERROR_NOT_READY`. */
  readonly driver: readonly string[];
  /** The rest: those of the runtime API, and of NVRTC, device code and the libraries. */
  readonly runtime: readonly string[];
}

const driverNames = once((): Twin[] => {
  const functions = new Map(driverFunctions());
  const versioned = expand(versionedDriverFunctions).map((name): Twin => [`${name}_v2`, functions.get(name)!]);
  return [...functions, ...versioned, ...driverTypes()];
});

/** Every CUDA name that HIP spells differently, with that spelling. */
export const allTwins = once((): ReadonlyMap<string, string> => {
  const apis = [runtimeFunctions, runtimeTypes, driverNames, apiConstants, rtcNames, deviceNames, complexNames];
  const libraries = [blasNames, solverNames, sparseNames, fftNames, randomNames];
  return new Map([...apis, ...libraries].flatMap((part) => part()));
});

const spellings = once(() => {
  const ofDriver = new Set(driverNames().map(([cuda]) => cuda));
  const table = new Map<string, { driver: string[]; runtime: string[] }>();
  for (const [cuda, hip] of allTwins()) {
    if (!table.has(hip)) table.set(hip, { driver: [], runtime: [] });
    const isDriver = ofDriver.has(cuda) || /^CU_|^CUDA_(?![RC]_|IPC_)/.test(cuda);
    table.get(hip)![isDriver ? "driver" : "runtime"].push(cuda);
  }
  return table;
});

/** Every CUDA header that has a twin, with that twin, as an `#include` spells them. */
export const allHeaderTwins = once((): ReadonlyMap<string, string> => new Map(headerNames()));

/** HIP's name for a CUDA name. Undefined when it has none, when both spell it alike, and when it is not CUDA's. */
export function hipName(cudaName: string): string | undefined {
  return allTwins().get(cudaName);
}

const functionTwins = once(() => new Map([...runtimeFunctions(), ...driverFunctions(), ...rtcNames()]));
const constantTwins = once(() => new Map([...apiConstants(), ...rtcNames()]));

export function typeTwins(): Twin[] {
  return [...runtimeTypes(), ...driverTypes(), ...rtcNames()];
}

// These two each build only a part of the table, which is what a program that is starting can afford.
export function hipFunctionName(cudaName: string): string | undefined {
  return functionTwins().get(cudaName);
}

export function hipConstantName(cudaName: string): string | undefined {
  return constantTwins().get(cudaName);
}

export function cudaSpellings(name: string): CudaSpellings {
  return spellings().get(name) ?? { driver: [], runtime: [] };
}

const missingName = once(() => matcher(namesWithoutTwin));
const missingHeader = once(() => matcher(headersWithoutTwin));
const retired = once(() => retirements.map(([retirement, list]) => ({ retirement, names: matcher(list) })));
/** No CUDA name is longer, and the patterns are not made for long ones. */
const longestName = 100;

/** For a name or header of CUDA's that HIP has nothing for: what is known of its end in CUDA. Otherwise undefined. */
export function withoutTwin(name: string): Retirement | undefined {
  if (name.length > longestName || allTwins().has(name)) return undefined;
  if (!(name.endsWith(".h") ? missingHeader() : missingName()).test(name)) return undefined;
  return retired().find(({ names }) => names.test(name))?.retirement ?? {};
}
