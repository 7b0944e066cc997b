// Where variables are declared, which only the front end's full debug information says.
import type { SourceLocation } from "../ir/model.js";
import type { Outline } from "../ir/outline.js";

export interface Declaration {
  readonly name: string;
  readonly location: SourceLocation;
}

/** The variables outside the stack, by symbol. */
export function declaredVariables({ variables, metadata }: Outline): Map<string, Declaration> {
  const declarations = new Map<string, Declaration>();
  for (const { name: symbol, debugVariable } of variables) {
    const [name, location] = [debugVariable?.string("name"), metadata.placeOf(debugVariable)];
    if (name && location) declarations.set(symbol, { name, location });
  }
  return declarations;
}
