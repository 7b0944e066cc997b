// The pass `lower-function-pointers`: removes indirect calls, which neither LLVM nor the vectoriser can see through.
//
// 1. Each function whose address is taken gets a small number, which replaces the address in code and in data. The
//    numbers mean the same in every library built from the module, so a pointer can pass from one kernel to another.
// 2. A call through a pointer becomes a switch over the numbered functions that have the call's signature. Any other
//    number traps.
//
// The direct calls can then be inlined. The limit is that a pointer from another module names nothing here.
import { rewrite } from "../ir/edit.js";
import { intrinsics } from "../ir/intrinsics.js";
import { type IrFunction, type IrModule, int } from "../ir/model.js";
import { i64, type Type, voidType } from "../ir/types.js";
import { replaceAddresses } from "./constants.js";

/** Even, since the lowest bit of a pointer to a member function says whether it is virtual. */
const numberStep = 16;

function signature(returnType: Type, values: readonly { type: Type }[]): string {
  return [returnType, ...values.map(({ type }) => type)].map((type) => type.text).join();
}

export function lowerFunctionPointers(module: IrModule): void {
  const numbers = new Map<IrFunction, number>();
  replaceAddresses(module, (address) => {
    const fn = module.functions.get(address.symbol);
    if (!fn) return address;
    if (!numbers.has(fn)) numbers.set(fn, (numbers.size + 1) * numberStep);
    return int(address.type, numbers.get(fn)! + address.offset);
  });
  const callable = [...numbers.keys()].filter((fn) => fn.blocks.length > 0 && !fn.isKernel);

  for (const fn of module.functions.values()) {
    rewrite(fn, (call, builder) => {
      if (call.op !== "call" || call.callee) return undefined;
      const [target, ...passed] = call.operands;
      const wanted = signature(call.type, passed);
      const candidates = callable.filter((each) => signature(each.returnType, each.parameters) === wanted);
      const cases = candidates.map((each) => [numbers.get(each)!, builder.newBlock()] as const);
      const [invalid, join] = [builder.newBlock(), builder.newBlock()];
      builder.switch(builder.cast("ptrtoint", target!, i64), invalid, cases);
      const results = candidates.map(({ name }, index) => {
        builder.block = cases[index]![1];
        const result = builder.call(name, call.type, ...passed);
        builder.jump(join);
        return result;
      });
      builder.block = invalid;
      builder.call(intrinsics.trap, voidType);
      builder.emit("unreachable", voidType, []);
      builder.block = join;
      if (call.type === voidType || results.length === 0) return { kind: "undefined", type: call.type };
      return builder.emit("phi", call.type, results, { blocks: cases.map(([, block]) => block) });
    });
  }
}
