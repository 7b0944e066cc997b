// Who calls whom, in a module that has only direct calls.
import { closure } from "./ir/edit.js";
import { type IrFunction, type IrModule, instructionsOf } from "./ir/model.js";

export class CallGraph {
  private readonly edges = new Map<IrFunction, IrFunction[]>();

  constructor(private readonly module: IrModule) {}

  /** The functions with a body that `fn` calls, once for each call. */
  calleesOf(fn: IrFunction): IrFunction[] {
    if (!this.edges.has(fn)) {
      const callees = instructionsOf(fn).flatMap(({ callee }) => (callee && this.module.functions.get(callee)) || []);
      const defined = callees.filter((callee) => callee.blocks.length > 0);
      this.edges.set(fn, defined);
    }
    return this.edges.get(fn)!;
  }

  /** With the roots themselves, first. */
  reachableFrom(...roots: IrFunction[]): IrFunction[] {
    return [...closure(roots, (fn) => this.calleesOf(fn))];
  }

  isRecursive(fn: IrFunction): boolean {
    return this.reachableFrom(...this.calleesOf(fn)).includes(fn);
  }
}
