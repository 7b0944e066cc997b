// Sends `malloc` and `free` to the shadow runtime, which gives each block an object of its own.
import { intrinsics } from "../intrinsics.js";
import { addressOf, type IrModule, instructionsOf, int } from "../ir/model.js";
import { i32 } from "../ir/types.js";

/** Each call gets the heap's description, for its limit, and room for its site. */
export function interceptHeap(module: IrModule): void {
  const heap = [...module.variables.keys()].find((name) => name.includes("__hipts_heap_v"));
  for (const each of heap === undefined ? [] : [...module.functions.values()].flatMap(instructionsOf)) {
    const name = /^_ZN7__hipts\d+(allocate|deallocate)I/.exec(each.callee ?? "")?.[1];
    if (name === undefined) continue;
    each.callee = name === "allocate" ? intrinsics.checkMalloc : intrinsics.checkFree;
    each.operands.push(addressOf(heap!), int(i32, 0));
  }
}
