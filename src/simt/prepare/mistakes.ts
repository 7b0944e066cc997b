// Gives two common mistakes the meaning that nvcc gives them, where clang's front end has made them undefined.
//
// - A function that falls off its end returns zero. The front end ends it with `unreachable`, and the optimiser would
//   delete all the work that leads there. `__builtin_unreachable()` looks the same, so it returns too.
// - A `bool` in memory is true if its byte is not zero, and converts to the number in that byte. The front end reads
//   only its lowest bit.
//
// The pass knows both by the form that the front end gives them, so it runs before any other adds code.
import { rewrite } from "../ir/edit.js";
import { calleeOf, type Instruction, isOp } from "../ir/instructions.js";
import { type IrFunction, type IrModule, type Value, zero } from "../ir/model.js";
import { i1, i8, voidType } from "../ir/types.js";

export function forgiveMistakes(module: IrModule): void {
  for (const fn of module.functions.values()) forgive(fn, module);
}

function forgive(fn: IrFunction, module: IrModule): void {
  rewrite(fn, (each, builder) => {
    // The front end's own dead ends, such as the default of a switch among destructors, have no source line.
    if (each.op === "unreachable" && each.location && !neverReturns(builder.block.instructions.at(-1), module)) {
      if (fn.returnType === voidType) builder.return();
      else builder.return(zero(fn.returnType));
      return "drop";
    }
    const tested = byteBehind(each);
    if (tested) return builder.compare("ne", tested, 0);
    const converted = each.op === "zext" ? byteBehind(each.operands[0]) : undefined;
    return converted && builder.resize(converted, each.type, "sext");
  });
}

function neverReturns(each: Instruction | undefined, { functions }: IrModule): boolean {
  const callee = each && calleeOf(each);
  return callee === "llvm.trap" || functions.get(callee ?? "")?.attributes.includes("noreturn") === true;
}

/** The load from which a value was read, if that value is a `bool`. */
function byteBehind(value: Value): Value | undefined {
  if (!isOp(value, "trunc") || value.type !== i1) return undefined;
  const [byte] = value.operands;
  return isOp(byte, "load") && byte.type === i8 ? byte : undefined;
}
