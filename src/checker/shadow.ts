// Binds native/check, and reads its findings as native/check/check.h lays them out.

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
  "leak",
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
  /** The alignment that was needed, or a warp operation's mask. */
  readonly detail: bigint;
  readonly object: { readonly kind: ObjectKind; readonly begin: number; readonly size: number };
  readonly origin: CodePoint;
  readonly freedBy: CodePoint;
}

export const wordsPerFinding = 16;
export const mostFindings = 256;
const findings = new BigUint64Array(mostFindings * wordsPerFinding);

function readFinding(_: unknown, index: number): Finding {
  const words = findings.subarray(index * wordsPerFinding);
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
  begin(code: number, shared: VariableTable, module: number, serial: number, seed: number): number;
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
  const begin = bind(
    "uintptr_t",
    "begin",
    "uintptr_t, uintptr_t, const uint32_t*, uint32_t, uint32_t, uint64_t, uint32_t",
  );
  const end = bind("uint32_t", "end", "uintptr_t, void*");
  const leaks = bind("uint32_t", "leaks", "uintptr_t, void*");
  return {
    allocate: (kind, bytes) => allocate(owner, objectKinds.indexOf(kind), bytes),
    register: (address, bytes, kind) => granted(register(address, bytes, objectKinds.indexOf(kind)), "memory"),
    divide: (address, variables, module) =>
      granted(divide(address, Uint32Array.from(variables), variables.length / 3, module), "memory"),
    free: bind("void", "free", "uintptr_t, uint64_t"),
    discard: bind("uint64_t", "discard", "uintptr_t, bool"),
    reveal: bind("uintptr_t", "reveal", "uintptr_t, size_t"),
    describe: (address) => readFinding(describe(address, findings.subarray(0, wordsPerFinding)), 0),
    begin: (code, shared, ...rest) =>
      granted(begin(owner, code, Uint32Array.from(shared), shared.length / 3, ...rest), "memory"),
    end: (run) => Array.from({ length: end(run, findings) }, readFinding),
    leaks: () => Array.from({ length: leaks(owner, findings) }, readFinding),
    close: bind("void", "close", "uintptr_t").bind(undefined, owner),
  };
}
