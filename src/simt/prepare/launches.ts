// The pass `lower-launches`: makes a launch from device code a request to the host.
//
// clang compiles `kernel<<<grid, block>>>(arguments)` as a call that configures the launch, and then a plain call of the
// kernel. include/hipts/cpu/device_runtime.h has a function to take the place of each, and names them in a marker.
//
// 1. The first call goes to the library's function instead.
// 2. Each kernel that code calls, or whose address is taken, gets a *launcher* with the same parameters. That packs them
//    as the host would, and submits them with the kernel's symbol. Calls and addresses go to the launcher.
import { Builder } from "../ir/builder.js";
import { rewrite } from "../ir/edit.js";
import { calleeOf } from "../ir/instructions.js";
import { invariant } from "../ir/invariant.js";
import { addressOf, type IrFunction, type IrModule, instructionsOf, int } from "../ir/model.js";
import { arrayType, i1, i8, i64, voidType } from "../ir/types.js";
import { replaceAddresses } from "./constants.js";
import { argumentLayout } from "./entry-points.js";

const marker = "__hipts_launch_by";

export function lowerLaunches(module: IrModule): void {
  if (!module.functions.has(marker)) return;
  const functions = [...module.functions.values()];
  const [configure, submit] =
    functions.flatMap(instructionsOf).find((each) => calleeOf(each) === marker)?.operands ?? [];
  invariant(configure?.kind === "address" && submit?.kind === "address", "the marker names two functions");

  const launcherOf = (symbol: string): string => {
    const kernel = module.functions.get(symbol);
    if (!kernel?.isKernel) return symbol;
    const name = `${symbol}.launcher`;
    if (!module.functions.has(name)) module.functions.set(name, makeLauncher(module, kernel, name, submit.symbol));
    return name;
  };
  for (const fn of functions) {
    rewrite(fn, (each) => {
      if (each.op !== "call" || each.callee === undefined) return undefined;
      if (each.callee === marker) return "drop";
      each.callee = each.callee === "__hipPushCallConfiguration" ? configure.symbol : launcherOf(each.callee);
      return undefined;
    });
  }
  replaceAddresses(module, (address) => ({ ...address, symbol: launcherOf(address.symbol) }));
}

function makeLauncher(module: IrModule, kernel: IrFunction, name: string, submit: string): IrFunction {
  const data = new TextEncoder().encode(kernel.name);
  const [symbol, type] = [`${kernel.name}.symbol`, arrayType(i8, data.length)];
  const text = { name: symbol, type, alignment: 1, space: "global", isImmutable: true, isPrivate: true } as const;
  module.variables.set(symbol, { ...text, initializer: { kind: "bytes", type, data } });

  const builder = new Builder({ instructions: [] });
  const parameters = kernel.parameters.map((parameter) => ({ ...parameter }));
  const { offsets, bytes } = argumentLayout(kernel);
  const packed = builder.alloca(arrayType(i8, Math.max(bytes, 1)), 16);
  for (const [index, parameter] of parameters.entries()) {
    const [place, { byValue }] = [builder.offset(packed, offsets[index]!), parameter];
    if (byValue)
      builder.call("llvm.memcpy.p0.p0.i64", voidType, place, parameter, int(i64, byValue.type.size), int(i1, 0));
    else builder.store(parameter.type === i1 ? builder.resize(parameter, i8) : parameter, place);
  }
  builder.call(submit, voidType, addressOf(symbol), int(i64, data.length), packed, int(i64, bytes));
  builder.return();
  return { name, returnType: voidType, parameters, blocks: [builder.block], isKernel: false, attributes: [] };
}
