// The pass `lower-variables`: gives a module's variables the meaning that they have on a device.
//
// Every `extern __shared__` array is another name for the block's dynamic shared memory, so all become one variable,
// and LLVM no longer takes them for separate objects. A `__managed__` variable is a pointer to its storage, which this
// pass fills in.
import { dynamicSharedSymbol } from "../ir/intrinsics.js";
import { addressOf, type IrModule, type Variable } from "../ir/model.js";
import { arrayType, i8 } from "../ir/types.js";
import { replaceAddresses } from "./constants.js";

export const managedSuffix = ".managed";

export function lowerVariables(module: IrModule): void {
  const dynamic = new Set<string>();
  for (const variable of module.variables.values()) {
    if (variable.space === "shared" && !variable.initializer) dynamic.add(variable.name);
    // clang reaches a managed variable through a pointer, which it leaves for a loader to fill.
    if (module.variables.has(variable.name + managedSuffix)) {
      variable.initializer = addressOf(variable.name + managedSuffix);
    }
  }
  for (const name of dynamic) module.variables.delete(name);
  module.variables.set(dynamicSharedSymbol, dynamicShared());
  replaceAddresses(module, (address) =>
    dynamic.has(address.symbol) ? { ...address, symbol: dynamicSharedSymbol } : address,
  );
}

function dynamicShared(): Variable {
  return {
    name: dynamicSharedSymbol,
    type: arrayType(i8, 0),
    alignment: 128,
    space: "shared",
    initializer: undefined,
    isImmutable: false,
    isPrivate: false,
  };
}
