// Where variables are declared, which only the front end's full debug information says.
import { Metadata } from "../ir/metadata.js";
import type { SourceLocation } from "../ir/model.js";
import { nameIn } from "../ir/tokens.js";

export interface Declaration {
  readonly name: string;
  readonly location: SourceLocation;
}

/** Gives each local variable's `alloca` the place of its declaration, which then survives inlining. */
export function locateLocals(ir: string): string {
  return ir.replace(/^define .*?^}$/gms, (body) => {
    const declarations = body.matchAll(/^ +#dbg_declare\(ptr (%[\w.]+), .*, (!\d+)\)$/gm);
    const places = new Map(Array.from(declarations, ([, name, place]) => [name, place]));
    return body.replace(/^ +(%[\w.]+) = alloca [^!\n]*$/gm, (line, name) =>
      places.has(name) ? `${line}, !dbg ${places.get(name)}` : line,
    );
  });
}

/** The variables outside the stack, by symbol. */
export function declaredVariables(ir: string): Map<string, Declaration> {
  const metadata = new Metadata();
  for (const [line] of ir.matchAll(/^!\d+ = (distinct )?!DI(GlobalVariable|File).*/gm)) metadata.add(line);
  const declarations = new Map<string, Declaration>();
  for (const [, symbol, expression] of ir.matchAll(/^(@\S+) = .*, !dbg (!\d+)/gm)) {
    const variable = metadata.field(expression, "var");
    const name = metadata.field(variable, "name")?.slice(1, -1);
    if (name) declarations.set(nameIn(symbol!), { name, location: metadata.location(variable)! });
  }
  return declarations;
}
