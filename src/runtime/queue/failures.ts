// How a failure travels: through the memory that the failed work could have written, to whoever reads it.
import type { HipError } from "../../base/errors.js";
import { overlapping, type Range, rangesOfRows, without } from "./ranges.js";
import type { Access, Resource } from "./resource.js";
import { nextSerial, type Work } from "./work.js";

export class Failure {
  /** Work with this serial or a later one was queued by a program that knew of the failure. */
  seenFrom = Number.POSITIVE_INFINITY;

  constructor(readonly error: HipError) {}

  get isSeen(): boolean {
    return this.seenFrom !== Number.POSITIVE_INFINITY;
  }

  /** Returns the error, for the caller to throw at the user. */
  report(): HipError {
    this.seenFrom = Math.min(this.seenFrom, nextSerial());
    return this.error;
  }

  /** The error did not get to the user after all. */
  withdrawReport(): void {
    this.seenFrom = Number.POSITIVE_INFINITY;
  }
}

/** A range of a resource whose contents cannot be trusted. */
export interface Poison extends Range {
  readonly failure: Failure;
}

/** Whether the work failed or used a resource with poison. If not, it has nothing to inherit, poison or clear. */
export function touchesFailure({ failure, accesses }: Work): boolean {
  for (let index = 0; index < accesses.length; index++) {
    if (accesses[index]!.resource.poison !== undefined) return true;
  }
  return failure !== undefined;
}

/** The failure that poisoned something which `work` reads. Work that it follows must be done. */
export function inheritedFailure(work: Work): Failure | undefined {
  // A node of a graph may read what an earlier node has overwritten.
  const poisonSoFar = new Map<Resource, readonly Poison[]>();
  for (const access of exactAccesses(work)) {
    const poison = poisonSoFar.get(access.resource) ?? access.resource.poison;
    if (poison === undefined) continue;
    // A kernel has only a pointer and a pitch, so it can read the gaps of a box as well.
    for (const range of access.mode === "modify" ? [access] : rangesOf(access)) {
      const touched = poison.slice(...overlapping(poison, range));
      const poisoned = touched.find(({ failure }) => readsPoison(work, access, failure));
      if (poisoned !== undefined) return poisoned.failure;
    }
    if (work.command.kind === "replay" && access.mode !== "read") {
      poisonSoFar.set(
        access.resource,
        afterWrite(poison, access, (earlier) => clearsPoison(work, access, earlier)),
      );
    }
  }
  return undefined;
}

/** The accesses of a graph's replay are only a summary, with ranges merged across their gaps. */
function exactAccesses({ command, accesses }: Work): readonly Access[] {
  return command.kind === "replay" ? command.nodeAccesses : accesses;
}

function rangesOf(access: Access): Range[] {
  if (access.rows !== undefined) return rangesOfRows(access.rows);
  return access.start < access.end ? [access] : [];
}

// Nothing tells whether a kernel reads through a non-const pointer. It is taken to, unless it was launched after the
// failure was reported: then it is the program's way of computing the result again.
function readsPoison(work: Work, access: Access, failure: Failure): boolean {
  return access.mode === "read" || (access.mode === "modify" && work.serial < failure.seenFrom);
}

/** Poisons what failed work could have written, and clears the poison from what successful work has written. */
export function recordOutcome(work: Work): void {
  const { failure } = work;
  for (const access of exactAccesses(work)) {
    const { resource } = access;
    if (access.mode === "read" || (failure === undefined && resource.poison === undefined)) continue;
    const replaces = (earlier: Failure): boolean => failure !== undefined || clearsPoison(work, access, earlier);
    const poison = afterWrite(resource.poison ?? [], access, replaces, failure);
    resource.poison = poison.length > 0 ? poison : undefined;
  }
}

function clearsPoison(work: Work, { mode }: Access, failure: Failure): boolean {
  return mode === "overwrite" || mode === "initialize" || work.serial >= failure.seenFrom;
}

/** Clears the failures that the write `replaces` from the addresses that it writes, and puts its own `failure` there. */
function afterWrite(
  poison: readonly Poison[],
  write: Access,
  replaces: (earlier: Failure) => boolean,
  failure?: Failure,
): readonly Poison[] {
  const [from, to] = overlapping(poison, write);
  if (from >= to && failure === undefined) return poison;
  const written = rangesOf(write);
  const left = poison
    .slice(from, to)
    .flatMap((poisoned) => (replaces(poisoned.failure) ? without(poisoned, written) : poisoned));
  const added = failure === undefined ? [] : written.map(({ start, end }) => ({ start, end, failure }));
  const changed = left.concat(added).sort((a, b) => a.start - b.start);
  return poison.slice(0, from).concat(changed, poison.slice(to));
}

/** Failures that a later `synchronize` reports unless something else does first. */
export class FailureLog {
  /** Each with the serial of the first work that it reached. */
  private readonly serials = new Map<Failure, number>();
  private pruneAt = 64;

  add(failure: Failure, serial: number): void {
    if (!this.serials.has(failure)) this.serials.set(failure, serial);
    if (this.serials.size < this.pruneAt) return;
    for (const known of this.serials.keys()) if (known.isSeen) this.serials.delete(known);
    this.pruneAt = 64 + 2 * this.serials.size;
  }

  /** Throws the first unseen failure of work queued before `serial`, with the rest as its `others`. */
  throwUnseen(serial: number): void {
    if (this.serials.size === 0) return;
    const errors = new Set<HipError>();
    for (const [failure, reached] of this.serials) {
      if (reached >= serial) continue;
      if (!failure.isSeen) errors.add(failure.report());
      this.serials.delete(failure);
    }
    const [first, ...others] = errors;
    if (first !== undefined) throw others.length > 0 ? Object.assign(first, { others }) : first;
  }
}
