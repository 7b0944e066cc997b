// The pass `lower-ptx`: replaces inline PTX with plain IR, which is then optimised and vectorised like any other code.
//
// 1. parse.ts splits each `asm` statement into PTX's own statements.
// 2. statement.ts gives each operand and each declared register a local variable, which `opt` removes later.
// 3. The table for each family of operations generates its IR. Each takes the modifiers that it understands, and one
//    that is left over refuses the operation.
// 4. The carry flag, which outlives a statement, is passed to each function that uses it.
//
// What is not understood stays as an `asm`, cut down to the operation at fault. It is refused by name later, and only
// if a kernel can still reach it.
import { hasOption } from "../analysis/options.js";
import { closure, prepend, rewrite } from "../ir/edit.js";
import { calleeOf, type Instruction, instruction } from "../ir/instructions.js";
import { intrinsicNamed } from "../ir/intrinsics.js";
import { type IrFunction, type IrModule, instructionsOf, type Parameter, type Value } from "../ir/model.js";
import { i1, pointer, type Type } from "../ir/types.js";
import { lowerEmptyAsm } from "./empty.js";
import { outputTypesOf } from "./operands.js";
import { NotUnderstood } from "./parse.js";
import { AsmTranslator, type Frame } from "./statement.js";

/** Every call must be direct by now, and kernels must have no callers. */
export function lowerInlinePtx(module: IrModule, warpSize: number): void {
  const carries = new Map<IrFunction, Parameter>();
  for (const fn of module.functions.values()) {
    if (!instructionsOf(fn).some(({ op }) => op === "asm")) continue;
    lowerFunction(fn, { warpSize, fuses: !hasOption(module, "never_fuses"), carry: () => carryOf(carries, fn) });
  }
  if (carries.size > 0) passCarries(module, carries);
  declareCallees(module);
}

function lowerFunction(fn: IrFunction, given: Omit<Frame, "registers" | "allocate">): void {
  const locals: Instruction[] = [];
  const allocate = (type: Type): Value => {
    locals.push(instruction("alloca", pointer, [], { allocated: type, alignment: type.alignment }));
    return locals.at(-1)!;
  };
  const frame: Frame = { ...given, registers: new Map(), allocate };
  rewrite(fn, (each, builder) => {
    if (each.op !== "asm") return undefined;
    const text = each.assembly.text.replaceAll(/\/\/.*|\/\*[\s\S]*?\*\//g, "").trim();
    if (text === "") return lowerEmptyAsm(each, builder);
    each.assembly = { ...each.assembly, text };
    const translator = new AsmTranslator(each, frame);
    try {
      const value = translator.translate();
      builder.jump(translator.builder.blocks[0]!);
      fn.blocks.push(...translator.builder.blocks);
      builder.block = translator.builder.block;
      return value;
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      // It will never run, and an operand in memory could not be printed.
      const outputs = outputTypesOf(each).map(() => "=r");
      each.assembly = { text: translator.current, constraints: outputs.join() };
      each.operands = [];
      return undefined;
    }
  });
  fn.blocks[0]!.instructions.unshift(...locals);
}

function carryOf(carries: Map<IrFunction, Parameter>, fn: IrFunction): Parameter {
  if (!carries.has(fn)) carries.set(fn, { kind: "parameter", type: pointer });
  return carries.get(fn)!;
}

/**
 * Libraries of long numbers wrap each of `add.cc` and `addc` in a function, so the flag has to outlive a call. It is
 * a local of the kernel, whose address goes to every function that needs it.
 */
function passCarries(module: IrModule, carries: Map<IrFunction, Parameter>): void {
  const functions = [...module.functions.values()];
  const callers = (callee: IrFunction): IrFunction[] =>
    functions.filter((fn) => instructionsOf(fn).some((each) => calleeOf(each) === callee.name));
  const users = closure(carries.keys(), callers);
  for (const fn of users) {
    const carry = fn.isKernel
      ? prepend(fn, (builder) => builder.emit("alloca", pointer, [], { allocated: i1, alignment: 1 }))
      : carryOf(carries, fn);
    if (carry.kind === "parameter") fn.parameters = [...fn.parameters, carry];
    for (const each of instructionsOf(fn))
      if (each.op === "call" && users.has(module.functions.get(each.callee!)!)) each.operands.push(carry);
  }
}

/** The next pass gives our own intrinsics their attributes, which it can do only for those that are declared. */
function declareCallees({ functions }: IrModule): void {
  for (const each of [...functions.values()].flatMap(instructionsOf)) {
    const [name, { type, operands }] = [calleeOf(each), each];
    if (!name || !intrinsicNamed(name) || functions.has(name)) continue;
    const parameters = operands.map((operand): Parameter => ({ kind: "parameter", type: operand.type }));
    functions.set(name, { name: name, returnType: type, parameters, blocks: [], isKernel: false, attributes: [] });
  }
}
