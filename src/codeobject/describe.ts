// Joins a module's symbols with its debug information, into its description.
import { roundUp } from "../base/numbers.js";
import type { CodeObject, ParameterSlot } from "./code-object.js";
import { readDwarf } from "./debug/dwarf.js";
import type { DebugEntry, DebugInfo, DebugParameter, TypeFacts } from "./debug/entry.js";
import { qualifiedName, resolve } from "./debug/names.js";
import { opaqueType, TypeMapper } from "./debug/type-mapper.js";
import { demangledName } from "./demangle.js";
import type { GlobalVariable, ModuleDescription, Parameter, Signature } from "./signature.js";

export interface ModuleSymbols {
  /** Without slots, arguments are laid out as the members of a struct are. */
  readonly kernels: readonly { readonly symbol: string; readonly slots?: readonly ParameterSlot[] }[];
  readonly variables: readonly { readonly symbol: string; readonly size?: number }[];
}

export interface DescribeOptions {
  readonly instances?: ReadonlyMap<string, string>;
  readonly facts?: ReadonlyMap<DebugEntry, TypeFacts>;
}

/** What compilers and their libraries add to a module: strings, tables, markers and constants. */
const compilersVariable = /^(\$|\.|__hip_|__hipts::|__amdgcn|__nv|__cuda|__unnamed|__const|__oclc|llvm\.|std::)/;

const builtinVariables = ["threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"];

/** Describes a binary by the debug information that it holds, or where it has none by sizes alone. */
export function describeCodeObject(code: CodeObject, options?: DescribeOptions): ModuleDescription {
  return describeModule(code, readDwarf(code.debugSections), options);
}

export function describeModule(
  symbols: ModuleSymbols,
  debug: DebugInfo | undefined,
  { instances = new Map(), facts = new Map() }: DescribeOptions = {},
): ModuleDescription {
  const functions = symbols.kernels.map(({ symbol }) => debug?.function(symbol));
  const types = new TypeMapper(
    withAlignments(
      facts,
      functions.flatMap((found) => found?.parameters ?? []),
    ),
  );

  const kernels = symbols.kernels.map(({ symbol, slots }, index): Signature => {
    const found = functions[index];
    const declared = layOut(found?.parameters ?? [], types);
    const parameters = slots ? placeInSlots(declared, slots) : declared;
    const last = parameters.at(-1);
    const name = demangledName(symbol) ?? (found && qualifiedName(found.entry)) ?? symbol;
    return { name, symbol, parameters, argumentBytes: last ? last.offset + last.type.size : 0 };
  });

  const bySymbol = new Map(symbols.variables.map((variable) => [variable.symbol, variable]));
  const globals = symbols.variables.flatMap(({ symbol }): GlobalVariable[] => {
    const name = demangledName(symbol);
    if (name === undefined || symbol.endsWith(".managed")) return [];
    if (compilersVariable.test(name) || builtinVariables.includes(name)) return [];
    // On AMD a managed variable's own symbol is a pointer, which the runtime follows when asked for its address.
    const { symbol: storage, size } = bySymbol.get(`${symbol}.managed`) ?? bySymbol.get(symbol)!;
    const entry = debug?.variableType(storage) ?? debug?.variableType(symbol);
    const type = entry && types.map(entry);
    const isKnown = type !== undefined && type.size === (size ?? type.size);
    const variable = { name, symbol, type: isKnown ? type : opaqueType(size ?? 0), isConst: isConstObject(entry) };
    return [storage === symbol ? variable : { ...variable, isManaged: true }];
  });
  return { kernels, globals, instances, structs: types.structs };
}

function isConstObject(type: DebugEntry | undefined): boolean {
  const { entry, isConst } = resolve(type);
  return isConst || (entry?.tag === "array" && isConstObject(entry.type));
}

/** How a struct is aligned as an argument is the one sure sign that it is packed. */
function withAlignments(
  facts: ReadonlyMap<DebugEntry, TypeFacts>,
  parameters: readonly DebugParameter[],
): Map<DebugEntry, TypeFacts> {
  const extended = new Map(facts);
  for (const { type, alignment } of parameters) {
    const { entry } = resolve(type);
    if (entry && alignment) extended.set(entry, { ...facts.get(entry), alignment });
  }
  return extended;
}

function layOut(parameters: readonly DebugParameter[], types: TypeMapper): Parameter[] {
  let end = 0;
  return parameters.map((parameter) => {
    const type = types.map(parameter.type);
    const offset = roundUp(end, parameter.alignment ?? type.alignment);
    end = offset + type.size;
    return { name: parameter.name, offset, type };
  });
}

/** The binary's own table has the last word. A type is kept only where it agrees with it. */
function placeInSlots(declared: readonly Parameter[], slots: readonly ParameterSlot[]): Parameter[] {
  return slots.map(({ offset, size }, index) => {
    const parameter = declared.length === slots.length ? declared[index] : undefined;
    const type = parameter?.type.size === size ? parameter.type : opaqueType(size);
    return { name: parameter?.name ?? "", offset, type };
  });
}
