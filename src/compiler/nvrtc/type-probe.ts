// Asks NVRTC's front end for what its debug information leaves out: namespaces, alignments and enumerations' signs.
//
// Each question is a template that fails to instantiate, and the answer is in the error's list of template arguments.
// So no code is generated, and a question that cannot be asked (of an overloaded kernel, say) affects no other.
import { builtinStruct } from "../../codeobject/debug/builtin-types.js";
import type { DebugEntry, DebugInfo, TypeFacts } from "../../codeobject/debug/entry.js";
import { canonicalName, resolve } from "../../codeobject/debug/names.js";
import { demangledName } from "../../codeobject/demangle.js";
import type { ModuleSymbols } from "../../codeobject/describe.js";

export interface TypeProbe {
  /** To follow the user's source. */
  readonly text: string;
  readAnswers(log: string): Map<DebugEntry, TypeFacts>;
}

const templates = `
template <class __T> struct Bare { using type = __T; };
template <class __T> struct Bare<const __T> : Bare<__T> {};
template <class __T> struct Bare<volatile __T> : Bare<__T> {};
template <class __T> struct Bare<const volatile __T> : Bare<__T> {};
template <class __T> struct Bare<__T* __restrict__> : Bare<__T> {};
template <class __T> struct Bare<__T*> : Bare<__T> {};
template <class __T> struct Bare<__T&> : Bare<__T> {};
template <class __T, auto __N> struct Bare<__T[__N]> : Bare<__T> {};
template <class __T, auto __N> struct Bare<const __T[__N]> : Bare<__T> {};
template <int __I, class __F> struct Parameter;
template <class __T, class... __R> struct Parameter<0, void(__T, __R...)> { using type = __T; };
template <int __I, class __T, class... __R> struct Parameter<__I, void(__T, __R...)> : Parameter<__I - 1, void(__R...)> {};
// Only an enumeration with a stated type can be made from a braced 0. Clang gives the others a sign only at need.
template <class __T, class = __T> constexpr bool isSigned = false;
template <class __T> constexpr bool isSigned<__T, decltype(__T{0})> = static_cast<__underlying_type(__T)>(-1) < 0;
template <int __id, int __size, int __fact, class __type> struct Answer { static_assert(__id < 0); };
`;
const answerPattern = /\[with __id=(\d+), __size=(\d+), __fact=(\d+), __type=(?:int (.*)::\*|(.*))\]/g;

/** Undefined when kernels and globals reach no struct or enumeration of the user's. */
export function probeTypes(symbols: ModuleSymbols, debug: DebugInfo): TypeProbe | undefined {
  const roots = rootsOf(symbols, debug);
  const asked: DebugEntry[] = [];
  const lines: string[] = [];
  // A type is asked about by a few routes, in case one cannot be spelled. The last resort is its bare name.
  const routes = new Map<DebugEntry, number>();
  for (const { type, spelling, isLastResort } of roots) {
    const entry = innermost(type);
    if (!entry || (!isLastResort && (routes.get(entry) ?? 0) >= 3)) continue;
    if (!routes.has(entry) && /^\w+$/.test(entry.name ?? ""))
      roots.push({ type, spelling: `::${entry.name}`, isLastResort: true });
    routes.set(entry, (routes.get(entry) ?? 0) + 1);
    const id = asked.push(entry) - 1;
    const alias = `__type${id}`;
    const isEnumeration = entry.tag === "enumeration";
    // A pointer to a member is printed with the class's own name, where the class alone might show a typedef's.
    const question = isEnumeration ? `isSigned<${alias}>, ${alias}` : `alignof(${alias}), int ${alias}::*`;
    lines.push(`using ${alias} = Bare<${spelling}>::type;`);
    lines.push(`static_assert(sizeof(Answer<${id}, sizeof(${alias}), ${question}>) > 0);`);
    for (const member of namedMembers(entry)) {
      roots.push({ type: member.type, spelling: `decltype(${alias}::${member.name})` });
    }
  }
  if (asked.length === 0) return undefined;
  const text = `namespace __hipts_probe {${templates}${lines.join("\n")}\n}\n`;
  return { text, readAnswers: (log) => readAnswers(log, asked) };
}

interface Route {
  readonly type: DebugEntry | undefined;
  readonly spelling: string;
  readonly isLastResort?: boolean;
}

function rootsOf({ kernels, variables }: ModuleSymbols, debug: DebugInfo): Route[] {
  const parameters = kernels.flatMap(({ symbol }) => {
    const name = demangledName(symbol);
    const declared = name === undefined ? [] : (debug.function(symbol)?.parameters ?? []);
    return declared.map(({ type }, index) => ({ type, spelling: `Parameter<${index}, decltype(::${name})>::type` }));
  });
  const globals = variables.flatMap(({ symbol }) => {
    const name = demangledName(symbol);
    return name === undefined ? [] : [{ type: debug.variableType(symbol), spelling: `decltype(::${name})` }];
  });
  return [...parameters, ...globals];
}

/** The user's struct or enumeration at the end of any pointers and arrays. */
function innermost(type: DebugEntry | undefined): DebugEntry | undefined {
  const { entry } = resolve(type);
  if (entry?.tag === "pointer" || entry?.tag === "array") return innermost(entry.type);
  if (entry?.size === undefined || !["struct", "union", "enumeration"].includes(entry.tag)) return undefined;
  return builtinStruct(entry.name ?? "", entry.size) ? undefined : entry;
}

function namedMembers(struct: DebugEntry): DebugEntry[] {
  return struct.children.flatMap((child) => {
    if (child.tag === "member" && child.name !== undefined) return [child];
    const inner = child.tag === "member" || child.tag === "inheritance" ? resolve(child.type).entry : undefined;
    return inner ? namedMembers(inner) : [];
  });
}

function readAnswers(log: string, asked: readonly DebugEntry[]): Map<DebugEntry, TypeFacts> {
  const facts = new Map<DebugEntry, TypeFacts>();
  for (const [, id, size, fact, struct, enumeration] of log.matchAll(answerPattern)) {
    const entry = asked[Number(id)]!;
    if (entry.size !== Number(size) || facts.has(entry)) continue;
    const name = canonicalName((struct ?? enumeration)!);
    const withoutArguments = (text: string): string => text.replace(/<.*>$/, "");
    const isOwnName = `::${withoutArguments(name)}`.endsWith(`::${withoutArguments(entry.name ?? "?")}`);
    const measured = entry.tag === "enumeration" ? { isSigned: fact === "1" } : { alignment: Number(fact) };
    facts.set(entry, { ...measured, name: isOwnName ? name : undefined });
  }
  return facts;
}
