// Replaces the addresses that a module's constants hold.
import { mapOperands } from "../ir/instructions.js";
import { type Constant, type IrModule, instructionsOf, isConstant } from "../ir/model.js";

export type Address = Extract<Constant, { kind: "address" }>;

export function replaceAddresses(module: IrModule, replace: (address: Address) => Constant): void {
  const visit = (constant: Constant): Constant => {
    if (constant.kind === "aggregate") return { ...constant, elements: constant.elements.map(visit) };
    return constant.kind === "address" ? replace(constant) : constant;
  };
  for (const variable of module.variables.values()) variable.initializer &&= visit(variable.initializer);
  for (const each of [...module.functions.values()].flatMap(instructionsOf)) {
    mapOperands(each, (operand) => (isConstant(operand) ? visit(operand) : operand));
  }
}
