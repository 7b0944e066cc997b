// The rules for execution spaces.
//
// For clang, `__host__` and `__device__` are part of a function's signature: they tell overloads apart, and a call of a
// function on the wrong side finds no function. For nvcc they belong to the function, whichever of its declarations has
// them, and it checks a call only after it has found the callee, and only if it compiles the caller.
import { type Complaint, noteOf, type Remark } from "./complaints.js";
import { type Declaration, declarationOf, functionAround, isCompiledOnDemand } from "./declarations.js";
import type { Round, Rule, Verdict } from "./rule.js";
import type { SourceText } from "./text.js";

type Space = "host" | "device" | "global";

/** clang's warning about two declarations that differ only in their spaces. */
export const overloadWarning = /^target-attribute based function overloads are not supported by NVCC/;

/** The other spelling of the attribute `host` marks a device function that has it only so that clang checks it late. */
const provisionalHost = "__host__";
const spaces: readonly Space[] = ["host", "device", "global"];
const wrongSideCandidate = /not viable: call to __(host|device)__ function from __(host|device|global)__ function/;

export const spaceRules: readonly Rule[] = [
  { pattern: /function '.*' cannot overload __/, apply: mergeWith(/^previous declaration/) },
  { pattern: /^out-of-line (definition|declaration) of .* does not match/, apply: mergeWith(/nearly matches$/) },
  { pattern: overloadWarning, apply: mergeOverloads },
  {
    pattern: /^(explicit instantiation of|no function template matches|no candidate function template)/,
    apply: mergeWithTemplate,
  },
  { pattern: /^'internal_linkage' attribute does not appear on the first/, apply: hideFirstDeclaration },
  { pattern: /^(no matching|no viable|invalid operands to|type .* does not provide)/, apply: reachWrongSide },
  {
    pattern: /^reference to __host__ function .* in __device__ function/,
    apply: (round, token) => checkLate(round, token),
  },
];

/** It applies only once no other rule does, since a function's spaces are not settled until then. */
export const wrongSideCallRule: Rule = {
  pattern: /^reference to __(host|device)__ function .* in __host__ __device__ function/,
  apply: tolerateCall,
};

/** Whether it is about a call of host code from device code, which only the device's pass has to judge. */
export function isCallFromDevice(complaint: Complaint): boolean {
  const pattern = /(call|reference) to __host__ function .*(from|in) __(device|global)__ function/;
  return [complaint, ...complaint.notes].some(({ message }) => pattern.test(message));
}

/** Gives a destructor that is defined outside its class the spaces that it has inside. clang never names this cause. */
export function mergeDestructors(round: Round): void {
  const { text } = round;
  const [inside, outside] = [new Map<string, Set<string>>(), [] as Declaration[]];
  for (let tilde = text.tokens.indexOf("~"); tilde >= 0; tilde = text.tokens.indexOf("~", tilde + 1)) {
    const around = text.at(tilde + 2) === "(" ? functionAround(text, tilde) : undefined;
    if (around?.name !== tilde) continue;
    const name = text.at(tilde + 1);
    if (!around.isInClass) outside.push(around);
    else if (!around.isDefinition) inside.set(name, (inside.get(name) ?? new Set()).add(spacesOf(around).join()));
  }
  for (const definition of outside) {
    // Classes in several namespaces may have the name, and then they must agree.
    const [given = "", ...others] = inside.get(text.at(definition.name + 1)) ?? [];
    if (others.length === 0)
      widen(
        round,
        definition,
        spaces.filter((space) => given.includes(space)),
      );
  }
}

function spacesOf({ attributes }: Declaration): Space[] {
  return spaces.filter((space) => attributes.has(space));
}

/** Adds those of the spaces that a declaration lacks, with the marks that include/hipts/base.h gives them. */
function widen({ text, side }: Round, declaration: Declaration, wanted: readonly Space[]): boolean {
  const marks = { host: ", leaf", device: ", no_profile_instrument_function", global: "" };
  const missing = wanted.filter((space) => !declaration.attributes.has(space));
  for (const space of missing) {
    text.insertBefore(declaration.slot, `__attribute__((${space}${side === "device" ? marks[space] : ""}))`);
  }
  return missing.length > 0;
}

/** Keeps a function that was widened to this pass's side from being compiled there unless it is used. */
function makeInline({ text }: Round, declaration: Declaration): void {
  if (declaration.isDefinition && !isCompiledOnDemand(declaration)) text.insertBefore(declaration.slot, "inline");
}

/** The declaration that a note points at, unless that is the system's or hipts's. */
function declarationAt(text: SourceText, note: Remark | undefined): Declaration | undefined {
  return note?.token === undefined ? undefined : declarationOf(text, note.token);
}

function merge(round: Round, first: Declaration, second: Declaration): Verdict {
  const all = [...spacesOf(first), ...spacesOf(second)];
  // Of a kernel's declarations, only a friend may leave `__global__` out.
  const plain = [first, second].find(({ attributes }) => !attributes.has("global"));
  if (all.includes("global") && !plain?.words.has("friend")) return undefined;
  if ([first, second].some(({ attributes }) => attributes.has(provisionalHost))) {
    for (const each of [first, second]) if (!each.attributes.has(provisionalHost)) markProvisional(round, each);
    return "repaired";
  }
  return [widen(round, first, all), widen(round, second, all)].includes(true) ? "repaired" : undefined;
}

function mergeWith(note: RegExp): Rule["apply"] {
  return (round, token, complaint) => {
    const earlier = declarationAt(round.text, noteOf(complaint, note));
    return earlier && merge(round, earlier, declarationOf(round.text, token));
  };
}

/** clang has taken two declarations for two functions. Unless the build is strict, a program may mean that. */
function mergeOverloads(round: Round, token: number, complaint: Complaint): Verdict {
  const { text, complaints, isStrict } = round;
  const pair = pairOf(text, complaint);
  if (!pair) return undefined;
  if (!isStrict) {
    const related = complaints.flatMap((each) =>
      overloadWarning.test(each.message) && text.at(each.token ?? -1) === text.at(token)
        ? [pairOf(text, each) ?? []]
        : [],
    );
    const isMeant = (both: readonly Declaration[]): boolean =>
      both.every(({ isDefinition }) => isDefinition) || both.some(({ attributes }) => attributes.has("host"));
    const lacksDeviceCode = pair.some((each) => each.isDefinition && !each.attributes.has("device"));
    if (related.some(isMeant) || !(lacksDeviceCode || complaints.some(({ isError }) => isError))) return undefined;
  }
  return merge(round, ...pair);
}

function pairOf(text: SourceText, complaint: Complaint): [Declaration, Declaration] | undefined {
  const [earlier, later] = [noteOf(complaint, /^previous declaration/), complaint].map((each) =>
    declarationAt(text, each),
  );
  if (!earlier || !later) return undefined;
  // A program may give device code its own version of a function of the C library.
  const isOwn = !text.originOf(earlier.name).isSystemHeader || text.originOf(later.name).isSystemHeader;
  return isOwn ? [earlier, later] : undefined;
}

/** An explicit instance or specialisation has its template's spaces unless it names its own. */
function mergeWithTemplate(round: Round, token: number, complaint: Complaint): Verdict {
  const template = declarationAt(round.text, noteOf(complaint, /target attributes do not match$/));
  if (!template) return undefined;
  const instance = declarationOf(round.text, token);
  const [own, given] = [spacesOf(template), spacesOf(instance)];
  if (given.length === 0 || own.includes("global")) return merge(round, template, instance);
  const all = [...(own.length > 0 ? own : (["host"] as const)), ...given];
  if (!given.includes(round.side) && all.includes(round.side)) makeInline(round, instance);
  return [widen(round, template, all), widen(round, instance, all)].includes(true) ? "repaired" : undefined;
}

/** Overload resolution has passed over a function because it is on the other side. */
function reachWrongSide(round: Round, token: number, complaint: Complaint): Verdict {
  const { text } = round;
  const candidates = complaint.notes.filter(({ message }) => wrongSideCandidate.test(message));
  const declarations = candidates.flatMap((note) => declarationAt(text, note) ?? []);
  // A member that is defaulted where it is first declared goes wherever it is needed, whatever it is marked with.
  const defaulted = declarations.filter((each) => text.reads(each.end, "=", "default") && spacesOf(each).length === 1);
  for (const each of defaulted) widen(round, each, ["host", "device"]);
  if (defaulted.length > 0) return "repaired";
  if (declarations.length > 0 && isUnevaluated(text, token)) {
    for (const each of declarations) {
      if (!(round.side === "device" ? each.attributes.has("device") : !each.attributes.has("device")))
        makeInline(round, each);
      widen(round, each, ["host", "device"]);
    }
    return "repaired";
  }
  return isCallFromDevice(complaint) ? checkLate(round, token) : undefined;
}

function isUnevaluated(text: SourceText, token: number): boolean {
  return text
    .bracketsAround(token)
    .some((bracket) => /^(decltype|sizeof|noexcept|__typeof__|typeof)$/.test(text.at(bracket - 1)));
}

/** A device function that nothing uses may call host code. clang allows that only to one that is for both sides. */
function checkLate(round: Round, token: number): Verdict {
  const caller = functionAround(round.text, token);
  if (round.side === "host" || !caller || spacesOf(caller).join() !== "device" || !isCompiledOnDemand(caller))
    return undefined;
  if (caller.attributes.has(provisionalHost)) return undefined;
  markProvisional(round, caller);
  return "guessed";
}

function markProvisional(round: Round, declaration: Declaration): void {
  round.text.insertBefore(declaration.slot, `__attribute__((${provisionalHost}))`);
  widen(round, declaration, ["device"]);
}

/**
 * nvcc only warns when a function for both sides calls host code on the device, or when such a template calls device
 * code on the host. clang's error comes at once if the caller must be compiled, and otherwise at the end of the file,
 * where second-reading.ts can get past it. So a caller of the first kind is turned into one of the second.
 */
function tolerateCall({ text, side }: Round, token: number, complaint: Complaint): Verdict {
  const caller = functionAround(text, token);
  const callee = noteOf(complaint, /^'.*' declared here$/);
  const given = caller ? spacesOf(caller).join() : "";
  // Within device code, only a lambda or a provisional mark can have made clang speak of both sides.
  if (given === "device" || given === "global") return undefined;
  const isCheckedAtOnce = noteOf(complaint, /^in instantiation of/) !== undefined;
  if (side === "host" && (!caller?.isTemplated || isCheckedAtOnce)) return undefined;
  if (side === "device" && caller && given === "host,device") {
    if (isCheckedAtOnce) hide(text, caller);
    else if (!isCompiledOnDemand(caller)) text.insertBefore(caller.slot, "inline __attribute__((used))");
  }
  const name = /function '(.*)' in __host__/.exec(complaint.message)?.[1] ?? "";
  const declared = declarationAt(text, callee);
  const isInferred =
    declared !== undefined &&
    (declared.words.has("struct") || declared.words.has("class") || text.reads(declared.end, "=", "default"));
  return {
    name: name.replace(/^(~?\w+)<.*/, (whole, plain: string) => (plain === "operator" ? whole : plain)),
    line: callee?.line ?? 0,
    isInferred,
  };
}

/** An explicit instance of a template need not be compiled if no other file can name it. */
function hide(text: SourceText, declaration: Declaration): void {
  if (!declaration.attributes.has("internal_linkage"))
    text.insertBefore(declaration.slot, "__attribute__((internal_linkage))");
}

function hideFirstDeclaration({ text }: Round, _token: number, complaint: Complaint): Verdict {
  const first = declarationAt(text, noteOf(complaint, /^previous declaration/));
  if (first) hide(text, first);
  return first && "repaired";
}
