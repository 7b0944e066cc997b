// Reads a module's hostcalls from the variables that include/hipts/hostcall/declare.h makes for them.
import { unsupported } from "../base/errors.js";
import type { ModuleDescription, ValueType } from "../codeobject/signature.js";

const forms = ["value", "text", "constSpan", "mutableSpan", "nothing"] as const;

/** How an argument or result travels. For a span, `type` is that of its elements. */
export interface Carriage {
  readonly form: (typeof forms)[number];
  readonly type: ValueType;
}

export interface HostcallDeclaration {
  readonly name: string;
  readonly waits: boolean;
  readonly result: Carriage;
  readonly parameters: readonly Carriage[];
}

export function hostcallsOf({ globals }: ModuleDescription): HostcallDeclaration[] {
  return globals.flatMap(({ symbol, type }) => {
    const [, kind, name] = /^__hipts_(hostcall|nowait)_(.+)$/.exec(symbol) ?? [];
    if (name === undefined) return [];
    const carriages: Carriage[] = [];
    for (let list: ValueType | undefined = type; fieldOf(list, "first"); list = fieldOf(list, "rest")) {
      const union = fieldOf(list, "first");
      const form = forms.find((each) => fieldOf(union, each));
      if (form === undefined) throw unknownTypes(name);
      carriages.push({ form, type: fieldOf(union, form)! });
    }
    const [result, ...parameters] = carriages;
    if (result === undefined) throw unknownTypes(name);
    return [{ name, waits: kind === "hostcall", result, parameters }];
  });
}

function fieldOf(type: ValueType | undefined, name: string): ValueType | undefined {
  return type?.kind === "struct" ? type.fields.find((field) => field.name === name)?.type : undefined;
}

function unknownTypes(name: string): Error {
  return unsupported(`The types of the hostcall ${name} are unknown: the module needs debug information`);
}
