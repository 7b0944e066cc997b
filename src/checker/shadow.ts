// Binds native/check, and reads its findings as native/check/check.h lays them out.

import type { Clock, Position } from "../backends/check-contract.js";
import type { NativePool } from "../backends/cpu/native.js";
import type { NativeFunction } from "../backends/process-contract.js";
import { HipError } from "../base/errors.js";
import type { VariableTable } from "../simt/check/index.js";

export const objectKinds = [
  ...(["device", "host", "managed", "registered", "runtime"] as const),
  ...(["heap", "variable", "shared", "local", "nothing"] as const),
] as const;
export type ObjectKind = (typeof objectKinds)[number];

export const findingKinds = [
  ...(["outOfBounds", "misaligned", "useAfterFree", "badFree", "doubleFree", "uninitialized", "race"] as const),
  ...(["otherBarrier", "skippedBarrier", "outsideMask", "skippedExchange", "endedSource", "stuckExchange"] as const),
  ...(["leak", "streamRace", "orderedUse", "passedTrial"] as const),
] as const;
export type FindingKind = (typeof findingKinds)[number];

/** A thread at a site. Blocks and threads are counted with x fastest. */
export interface Party {
  readonly site: number;
  readonly block: number;
  readonly rank: number;
}

/** A site of any module. */
export interface CodePoint {
  readonly module: number;
  readonly site: number;
}

export interface Finding {
  readonly kind: FindingKind;
  readonly count: number;
  readonly party: Party;
  readonly other: Party;
  readonly address: bigint;
  readonly bytes: number;
  /** The alignment that was needed, a warp operation's mask, a race's traits, or the other command's tick. */
  readonly detail: bigint;
  readonly object: { readonly kind: ObjectKind; readonly begin: number; readonly size: number };
  readonly origin: CodePoint;
  readonly freedBy: CodePoint;
}

/** The low half of a race's detail. The high half is the site of the last barrier that its block had passed. */
export const raceTraits = { inStep: 1, afterFence: 2, scopeTooSmall: 4 } as const;

/** Host code has touched guarded memory. `callers` are its stack, from the inside out. */
export interface HostFinding {
  readonly finding: Finding;
  readonly callers: readonly number[];
}

/** A launch, or with `code` 0 a copy or a fill. */
export interface RunDescription {
  readonly code: number;
  /** For the launch's trial, or 0. */
  readonly vectorCode: number;
  readonly shared: VariableTable;
  readonly module: number;
  readonly position: Position;
  readonly origin: number;
  readonly seed: number;
}

export const wordsPerFinding = 16;
export const mostFindings = 512;
export const hostFindings = { most: 16, words: wordsPerFinding + 33 } as const;
/** Nearly every run has fewer, and all the room that is offered is copied to and from a program. */
const usualFindings = 4;
const findings = new BigUint64Array(mostFindings * wordsPerFinding);

function readFindings(count: number): Finding[] {
  return Array.from({ length: count }, (_, index) => readFinding(findings.subarray(index * wordsPerFinding)));
}

function readHostFinding(_: unknown, index: number): HostFinding {
  const words = findings.subarray(index * hostFindings.words);
  const [count, ...callers] = Array.from(words.subarray(wordsPerFinding, hostFindings.words), Number);
  return { finding: readFinding(words), callers: callers.slice(0, count) };
}

/** Laid out as `Description` in native/check/runs.c. */
function wordsOf({ shared, module, position, origin, seed }: RunDescription): Uint32Array {
  const { chain, tick } = position;
  const clock = chain === 0 ? [] : position.clock;
  return Uint32Array.from([module, seed, chain, tick, origin, shared.length / 3, clock.length, ...shared, ...clock]);
}

function readFinding(words: BigUint64Array): Finding {
  const at = (word: number): number => Number(words[word]);
  const party = (word: number): Party => ({ site: at(word), block: at(word + 1), rank: at(word + 2) });
  const point = (word: number): CodePoint => ({ module: Math.floor(at(word) / 2 ** 32), site: at(word) % 2 ** 32 });
  return {
    kind: findingKinds[at(0)]!,
    count: at(1),
    party: party(2),
    other: party(5),
    address: words[8]!,
    bytes: at(9),
    detail: words[10]!,
    object: { kind: objectKinds[at(11)]!, begin: at(12), size: at(13) },
    origin: point(14),
    freedBy: point(15),
  };
}

/** One device's use of the functions of native/check, which says what each does. */
export interface Shadow {
  allocate(kind: ObjectKind, bytes: number): number;
  register(address: number, bytes: number, kind: ObjectKind): void;
  divide(address: number, variables: VariableTable, module: number): void;
  free(address: number, serial: number): void;
  discard(address: number, isRegistered: boolean): number;
  reveal(address: number, bytes: number): number;
  describe(address: number): Finding;
  followUses(address: number): void;
  excuse(clock: Clock): void;
  guard(host: Clock): boolean;
  liftGuards(): HostFinding[];
  isStalled(): boolean;
  begin(run: RunDescription): number;
  end(run: number): Finding[];
  leaks(): Finding[];
  close(): void;
}

function granted<Result>(result: Result, what: string): Result {
  if (!result) throw new HipError("hipErrorOutOfMemory", "memory", `The system refused the checker ${what}`);
  return result;
}

export function openShadow({ process, client }: NativePool): Shadow {
  const bind = (result: string, name: string, parameters: string): NativeFunction =>
    process.func(`${result} hipts_check_${name}(${parameters})`);
  const owner = granted(bind("uintptr_t", "open", "uintptr_t")(client), "its terabyte of address space");
  const allocate = bind("uintptr_t", "allocate", "uintptr_t, int, uint64_t");
  const register = bind("bool", "register", "uintptr_t, uint64_t, int");
  const divide = bind("bool", "divide", "uintptr_t, const uint32_t*, uint32_t, uint32_t");
  const describe = bind("void", "describe", "uintptr_t, void*");
  const excuse = bind("void", "excuse", "uintptr_t, const uint32_t*, uint32_t");
  const guard = bind("bool", "guard", "const uint32_t*, uint32_t");
  const liftGuards = bind("uint32_t", "lift_guards", "void*");
  const isStalled = bind("bool", "is_stalled", "");
  const begin = bind("uintptr_t", "begin", "uintptr_t, uintptr_t, uintptr_t, uint64_t, const uint32_t*");
  const end = bind("uint32_t", "end", "uintptr_t, void*, uint32_t");
  const endWithRoom = (run: number, room: number): number =>
    end(run, findings.subarray(0, room * wordsPerFinding), room);
  const leaks = bind("uint32_t", "leaks", "uintptr_t, void*");
  return {
    allocate: (kind, bytes) => allocate(owner, objectKinds.indexOf(kind), bytes),
    register: (address, bytes, kind) => granted(register(address, bytes, objectKinds.indexOf(kind)), "memory"),
    divide: (address, variables, module) =>
      granted(divide(address, Uint32Array.from(variables), variables.length / 3, module), "memory"),
    free: bind("void", "free", "uintptr_t, uint64_t"),
    discard: bind("uint64_t", "discard", "uintptr_t, bool"),
    reveal: bind("uintptr_t", "reveal", "uintptr_t, size_t"),
    describe(address: number): Finding {
      describe(address, findings.subarray(0, wordsPerFinding));
      return readFinding(findings);
    },
    followUses: bind("void", "follow_uses", "uintptr_t"),
    excuse: (clock) => excuse(owner, Uint32Array.from([...clock, 0]), clock.length),
    guard: (host) => Boolean(guard(Uint32Array.from([...host, 0]), host.length)),
    liftGuards: () =>
      Array.from({ length: liftGuards(findings.subarray(0, hostFindings.most * hostFindings.words)) }, readHostFinding),
    isStalled: () => Boolean(isStalled()),
    begin: (run) => granted(begin(owner, run.code, run.vectorCode, run.position.tick - 1, wordsOf(run)), "memory"),
    end(run: number): Finding[] {
      const count = endWithRoom(run, usualFindings);
      return readFindings(count > usualFindings ? endWithRoom(run, count) : count);
    },
    leaks: () => readFindings(leaks(owner, findings)),
    close: bind("void", "close", "uintptr_t").bind(undefined, owner),
  };
}
