// A table is the handlers behind some C libraries. A stub names its function by a number, and passes its arguments as
// one struct, which is decoded with the handler's types once they have been fitted to the library's prototype.
import type { Prototype } from "../../names/abi/api.js";
import { type CType, type Fields, fit, Misfit, struct } from "./c-types.js";
import { layoutOf, type Scope } from "./declared-types.js";

export interface Handler {
  /** In the order of the prototype's. */
  readonly parameters: Fields;
}

export interface Binding<Bound extends Handler> {
  readonly handler: Bound;
  readonly arguments: CType<unknown>;
}

const indexBits = 16;

/** What a stub passes to `hiptsCall`. */
export function functionNumber(table: number, index: number): number {
  return (table << indexBits) + index;
}

/** The handler with its types fitted to the prototype, or why they do not fit. */
export function bind<Bound extends Handler>(
  handler: Bound,
  { parameters }: Prototype,
  scope: Scope,
): Binding<Bound> | Misfit {
  const own = Object.entries(handler.parameters);
  if (own.length !== parameters.length) return new Misfit(`It has ${parameters.length} parameters, not ${own.length}`);
  const fields: Record<string, CType<unknown>> = {};
  try {
    for (const [index, [name, type]] of own.entries()) {
      const layout = layoutOf(scope, parameters[index]?.type ?? { kind: "opaque" }, name);
      fields[name] = { ...fit(type as CType<unknown>, layout), alignment: layout.alignment };
    }
  } catch (thrown) {
    if (thrown instanceof Misfit) return thrown;
    throw thrown;
  }
  return { handler, arguments: struct(fields) };
}
