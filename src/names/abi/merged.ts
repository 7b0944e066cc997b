// The types that a file sees under `hipts run`, where it may use both spellings and pass one API's values to the other.
//
// Types that are twins become one type, under CUDA's tag where the runtime API has one. A merged struct has CUDA's
// layout, followed by the fields that only its twins have, and a merged enum has the members of all. The driver's
// structs stay apart if they hold a device pointer, which only the driver API writes as an integer.
import { once } from "../../base/once.js";
import { typeTwins } from "../index.js";
import type { Api, Definition, TypeScope } from "./api.js";
import { apis } from "./index.js";
import { mergeMembers } from "./merged-enums.js";
import {
  anonymousName,
  type Field,
  hasTag,
  isRecord,
  type Member,
  parseType,
  type RecordSyntax,
  type TypeSyntax,
} from "./type-notation.js";

/** A struct, union or enum of one API. */
interface Tagged {
  readonly api: Api;
  readonly tag: string;
  readonly type: TypeSyntax;
}

/** Where several APIs have a name or a field, the first one's counts. */
const precedence = [apis.cudaRuntime, apis.nvrtc, apis.hip, apis.hiprtc, apis.cudaDriver];

/** These are pointers in HIP and integers in CUDA, and programs that pass one as the other need the integer. */
const integerHandles = ["hipMemGenericAllocationHandle_t", "hipTextureObject_t", "hipSurfaceObject_t"];

/** The tagged type that a name stands for, or that it points to. */
function taggedBehind(api: Api, name: string, isPointedTo = false): Tagged | undefined {
  const definition = api.definition(name) ?? api.definition(api.constants().get(name) ?? "");
  if (definition === undefined) {
    return isPointedTo && name !== "void" ? { api, tag: name, type: { kind: "opaque" } } : undefined;
  }
  const { names, type } = definition;
  if (hasTag(type)) return { api, tag: names[0], type };
  return type.kind === "pointer" && type.to.kind === "name" ? taggedBehind(api, type.to.name, true) : undefined;
}

function holdsDevicePointer(type: TypeSyntax | undefined): boolean {
  if (type?.kind !== "name") return type !== undefined && isRecord(type) && type.fields.some(isDevicePointerField);
  return type.name.startsWith("CUdeviceptr") || holdsDevicePointer(apis.cudaDriver.definition(type.name)?.type);
}

function isDevicePointerField({ type }: Field): boolean {
  return holdsDevicePointer(type);
}

export function isPadding(fieldName: string): boolean {
  return /^(reserved\d?|hipReserved|pad)$/.test(fieldName);
}

/** A field's name, or those of its members if it is anonymous. */
function namesOf({ name, type }: Field): string[] {
  return name === anonymousName && isRecord(type) ? type.fields.flatMap(namesOf) : [name];
}

function overlaps(first: Field, second: Field): boolean {
  return namesOf(first).some((name) => !isPadding(name) && namesOf(second).includes(name));
}

/** Whether a type of the driver API can be one with its twin. */
function canJoin(driver: Tagged, twin: Tagged): boolean {
  if (driver.tag === "cudaError_enum") return false;
  if (!isRecord(driver.type) || !isRecord(twin.type)) return true;
  const { fields } = driver.type;
  const hasTwin = (field: Field): boolean => isPadding(field.name) || fields.some((each) => overlaps(each, field));
  return !holdsDevicePointer(driver.type) && twin.type.fields.every(hasTwin);
}

/** Besides those of the translator's table, names are twins if they differ only in their prefix. */
function twinNames(): (readonly [cuda: string, other: string])[] {
  const ofRuntime = apis.cudaRuntime
    .typeNames()
    .map((name) => [name, name.replace(/^cuda/, "hip").replace(/V2$/, "")] as const);
  const ofDriver = apis.cudaDriver
    .typeNames()
    .filter((name) => /^CU[a-z][^_]*$/.test(name))
    .map((name) => [name, `cuda${name.charAt(2).toUpperCase()}${name.slice(3)}`] as const);
  return [...typeTwins(), ...ofRuntime, ...ofDriver, ["CUjit_option", "hiprtcJIT_option"]];
}

function findTagged(name: string, among: readonly Api[]): Tagged | undefined {
  for (const api of among) {
    const found = taggedBehind(api, name);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** For each tag that has twins: the types that become one, by their tags. */
const families = once(() => {
  const byTag = new Map<string, Map<string, Tagged>>();
  const familyOf = (each: Tagged): Map<string, Tagged> => byTag.get(each.tag) ?? new Map([[each.tag, each]]);
  for (const [cudaName, otherName] of twinNames()) {
    const cuda = findTagged(cudaName, [apis.cudaRuntime, apis.nvrtc, apis.cudaDriver]);
    const other = cuda && findTagged(otherName, [apis.hip, apis.hiprtc, apis.cudaRuntime]);
    if (cuda === undefined || other === undefined || byTag.get(cuda.tag)?.has(other.tag)) continue;
    if (cuda.api === apis.cudaDriver && !canJoin(cuda, other)) continue;
    const family = new Map([...familyOf(cuda), ...familyOf(other)]);
    for (const tag of family.keys()) byTag.set(tag, family);
  }
  return byTag;
});

function familyInOrder(tag: string): Tagged[] {
  const family = [...(families().get(tag)?.values() ?? [])];
  const rank = ({ api, tag }: Tagged): number => 2 * precedence.indexOf(api) + Number(tag.endsWith("V2"));
  return family.sort((first, second) => rank(first) - rank(second));
}

/** The tag of the merged type. A handle keeps CUDA's, so that C++ names are mangled as with CUDA's own headers. */
export function mergedTag(tag: string): string {
  const family = familyInOrder(tag);
  const ofHandle = family.find(({ api, type }) => type.kind === "opaque" && api !== apis.hip && api !== apis.hiprtc);
  return (ofHandle ?? family[0])?.tag ?? tag;
}

function mergeField(own: Field, other: Field): Field {
  if (own.name === other.name && isRecord(own.type) && isRecord(other.type)) {
    return { ...own, type: mergeRecords(own.type, other.type) };
  }
  // An anonymous union gives one field several names.
  return other.name === anonymousName ? other : own;
}

function mergeRecords(own: RecordSyntax, other: RecordSyntax): RecordSyntax {
  const kept = own.fields.map((field) => {
    const twin = other.fields.find((each) => overlaps(field, each));
    return twin === undefined ? field : mergeField(field, twin);
  });
  const added = other.fields.filter((each) => !isPadding(each.name) && !kept.some((field) => overlaps(field, each)));
  return { ...own, fields: [...kept, ...added] };
}

function mergeFamily(family: readonly Tagged[]): TypeSyntax {
  const records = family.map(({ type }) => type).filter(isRecord);
  if (records.length > 0) return records.reduce(mergeRecords);
  if (family.every(({ type }) => type.kind === "opaque")) return { kind: "opaque" };
  const membersIn = (...among: Api[]): (readonly Member[])[] =>
    family.flatMap(({ api, type }) => (type.kind === "enum" && among.includes(api) ? [type.members] : []));
  const members = mergeMembers({
    runtime: membersIn(apis.cudaRuntime, apis.nvrtc).flat(),
    hip: membersIn(apis.hip, apis.hiprtc),
    driver: membersIn(apis.cudaDriver).flat(),
  });
  return { kind: "enum", members };
}

const mergedTypes = new Map<string, TypeSyntax>();

/** A definition keeps the names that its own API gives it. `mergedTag` says which tag those stand for. */
export const mergedScope: TypeScope = {
  definition(name: string): Definition | undefined {
    if (integerHandles.includes(name)) return { names: [name], type: parseType("ullong") };
    const own = precedence.find((api) => api.definition(name))?.definition(name);
    const names = own?.names ?? [name];
    if (!families().has(names[0])) return own;
    const tag = mergedTag(names[0]);
    const type = mergedTypes.get(tag) ?? mergeFamily(familyInOrder(tag));
    mergedTypes.set(tag, type);
    return { names, type };
  },
};

/** Each tag that stands for another, with that one. */
export function replacedTags(): (Tagged & { readonly replacement: string })[] {
  const all = [...new Set(families().values())].flatMap((family) => [...family.values()]);
  return all.map((each) => ({ ...each, replacement: mergedTag(each.tag) })).filter((x) => x.tag !== x.replacement);
}
