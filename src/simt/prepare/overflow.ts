// Makes signed arithmetic wrap round on overflow, unless it computes an index.
//
// C++ leaves the overflow undefined, which the front end says with the flag `nsw`. nvcc seldom makes use of that, so
// hashes and random number generators in `int` work on a GPU. LLVM does, and takes the product of two positive numbers
// to be positive. The vectoriser needs the flag too, to know that `a[i + 1]` lies next to `a[i]`.
//
// So the flag stays only on what reaches an address by sums, products, halving and casts alone. Such a value that overflowed
// would point gigabytes away. The search goes backwards from each address, through locals, arguments and results,
// and takes no account of the order of instructions. It stops at any other memory, which costs only speed.
import { rootsOf } from "../analysis/memory.js";
import { closure } from "../ir/edit.js";
import { type Binary, isOp } from "../ir/instructions.js";
import { type IrFunction, type IrModule, instructionsOf, type Value } from "../ir/model.js";

/** A local, a parameter, or a function standing for its result. */
type Holder = Value | IrFunction;

export function wrapOverflow({ functions }: IrModule): void {
  const code = [...functions.values()].flatMap(instructionsOf);
  const given = valuesGiven(functions);
  const sourcesOf = (item: Holder): readonly Holder[] => {
    if (!("kind" in item) || item.kind === "parameter" || isOp(item, "alloca")) return given.get(item) ?? [];
    if (isOp(item, "load")) return localsBehind(item.operands[0]);
    if (isOp(item, "call")) return [functions.get(item.callee ?? "") ?? []].flat();
    if (isOp(item, "sdiv", "ashr")) return isHalving(item) ? item.operands : [];
    return isOp(item, "add", "sub", "mul", "shl", "sext", "zext", "trunc", "phi", "select") ? item.operands : [];
  };
  const indices = code.flatMap((each) => (each.op === "offset" ? [each.operands[1]] : []));
  const indexing = closure<Holder>(indices, sourcesOf);
  for (const each of code) {
    if (each.flags.includes("nsw") && !indexing.has(each)) each.flags = each.flags.filter((flag) => flag !== "nsw");
  }
}

/** As in the midpoint of a binary search. */
function isHalving(value: Binary): boolean {
  const amount = value.operands[1];
  return amount.kind === "int" && amount.value === (value.op === "sdiv" ? 2n : 1n);
}

function localsBehind(address: Value): Value[] {
  return rootsOf(address).filter((root) => isOp(root, "alloca"));
}

/** The values that are stored in each local, passed to each parameter, and returned by each function. */
function valuesGiven(functions: IrModule["functions"]): Map<Holder, Value[]> {
  const given = new Map<Holder, Value[]>();
  const give = (holder: Holder | undefined, value: Value | undefined): void => {
    if (holder && value && !given.get(holder)?.push(value)) given.set(holder, [value]);
  };
  for (const fn of functions.values()) {
    for (const each of instructionsOf(fn)) {
      if (each.op === "ret") give(fn, each.operands[0]);
      if (each.op === "store") for (const local of localsBehind(each.operands[1])) give(local, each.operands[0]);
      if (each.op !== "call") continue;
      const parameters = functions.get(each.callee ?? "")?.parameters ?? [];
      for (const [index, operand] of each.operands.entries()) give(parameters[index], operand);
    }
  }
  return given;
}
