// Numbers the members of enums that have been made one. See merged.ts.
import { hipConstantName } from "../index.js";
import type { Member } from "./type-notation.js";

/** The members that each API brings. HIP may have several enums for one of CUDA's. */
export interface EnumParts {
  readonly runtime: readonly Member[];
  readonly hip: readonly (readonly Member[])[];
  readonly driver: readonly Member[];
}

/** The value of each of HIP's names that has a twin among these members of CUDA's. */
function valuesByTwin(members: readonly Member[]): Map<string, number> {
  const twins = members.map(([name, value]): Member => [hipConstantName(name) ?? "", value]);
  const namesakes = members.map(([name, value]): Member => [name.replace(/^cuda/, "hip"), value]);
  // Of several with one twin the first counts, and a member of the same name counts before any other.
  return new Map([...twins.reverse(), ...namesakes]);
}

/**
 * The members of CUDA's runtime keep their numbers. Each of HIP's takes that of its twin, and with no twin keeps its
 * own if that is free. The driver's keep theirs too, except where the runtime means something else by the number.
 */
export function mergeMembers({ runtime, hip, driver }: EnumParts): Member[] {
  const runtimeTwins = valuesByTwin(runtime);
  const clashes = ([name, value]: Member): boolean => {
    const twin = hipConstantName(name) ?? "";
    const siblings = hip.find((members) => members.some(([other]) => other === twin)) ?? [];
    return !runtimeTwins.has(twin) && siblings.some(([other]) => runtimeTwins.get(other) === value);
  };
  const driverTwins = valuesByTwin(driver.filter((member) => !clashes(member)));
  const taken = new Set([...runtime, ...driver].map(([, value]) => value));

  const numberOf = (names: readonly string[], own: number): number => {
    const [twin] = [
      ...names.flatMap((name) => runtimeTwins.get(name) ?? []),
      ...names.flatMap((name) => driverTwins.get(name) ?? []),
    ];
    if (twin !== undefined) return twin;
    let free = own;
    while (taken.has(free)) free += 1000;
    taken.add(free);
    return free;
  };
  const ofHip = new Map<string, number>();
  for (const members of hip) {
    const synonyms = new Map<number, string[]>();
    for (const [name, value] of members) synonyms.set(value, [...(synonyms.get(value) ?? []), name]);
    for (const [own, names] of synonyms) {
      const value = numberOf(names, own);
      for (const name of names) ofHip.set(name, value);
    }
  }

  const ofDriver = driver.map(([name, value]): Member => {
    const ofTwin = clashes([name, value]) ? ofHip.get(hipConstantName(name) ?? "") : undefined;
    return [name, ofTwin ?? value];
  });
  return [...runtime, ...ofHip, ...ofDriver];
}
