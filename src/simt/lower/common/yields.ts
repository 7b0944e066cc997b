// Makes a kernel's waiting loops yield.

import { isLibraryFunction } from "../../analysis/call-graph.js";
import { insertYields, readsSharedState } from "../../analysis/polling.js";
import { callGraphOf, functionsOf, type Kernel } from "./kernel.js";

export function insertKernelYields(kernel: Kernel): void {
  const readers = [...callGraphOf(kernel).leadingTo(readsSharedState)].map(({ name }) => name);
  const polling = new Set(readers.filter((name) => !isLibraryFunction(name)));
  for (const fn of functionsOf(kernel).filter(({ name }) => !isLibraryFunction(name))) {
    const waits = insertYields(fn, polling);
    if (fn.isKernel) kernel.waits = waits;
  }
}
