// Turns the shadow runtime's findings into reports.

import type { LaunchCommand } from "../backends/commands.js";
import type { CheckedAction, CheckedObject, CheckKind, CheckReport } from "../base/check-report.js";
import type { Dim3 } from "../base/numbers.js";
import type { SiteAction } from "../simt/check/marks.js";
import { objectOf, placeAt, siteAt } from "./ledger.js";
import type { Finding, FindingKind, Party } from "./shadow.js";
import { countOf, describeObject, describePosition } from "./text.js";

const actionWords: Record<SiteAction, string> = {
  read: "read",
  write: "write",
  atomic: "atomic update",
  barrier: "barrier",
  warp: "warp operation",
  malloc: "malloc",
  free: "free",
  declaration: "declaration",
};

interface Facts {
  readonly finding: Finding;
  readonly what: string;
  readonly object: CheckedObject | undefined;
}

const hex = (value: bigint): string => `0x${value.toString(16)}`;

function describeAddress({ finding: { address, bytes }, object }: Facts): string {
  if (object) return describePosition(object, bytes);
  if (address < 65536n) return `through a null pointer (at ${hex(address)})`;
  return `at ${hex(address)}, which is in no device memory: a host pointer, or a wild one`;
}

const masked = ({ finding }: Facts): string => `a warp operation with the mask ${hex(finding.detail)}`;
const access = (facts: Facts): string => `${facts.what} ${describeAddress(facts)}`;

const meanings: Record<Exclude<FindingKind, "leak">, readonly [CheckKind, (facts: Facts) => string]> = {
  outOfBounds: ["out-of-bounds", access],
  misaligned: ["misaligned", (facts) => `${access(facts)} needs an alignment of ${facts.finding.detail}`],
  useAfterFree: ["use-after-free", (facts) => `${access(facts)} that has been freed`],
  uninitialized: ["uninitialized", (facts) => `${access(facts)}, which nothing has written`],
  race: ["race", (facts) => `nothing orders two accesses ${describeAddress(facts)}`],
  badFree: ["bad-free", (facts) => `free of an address that malloc did not give, ${describeAddress(facts)}`],
  doubleFree: ["double-free", ({ object }) => `second free of ${describeObject(object!)}`],
  otherBarrier: ["barrier", () => "threads of one block wait at different barriers"],
  skippedBarrier: ["barrier", () => "some threads wait at a barrier that others of their block go round"],
  outsideMask: ["warp-mask", (facts) => `${masked(facts)} is called by a lane that it does not name`],
  skippedExchange: ["warp-mask", (facts) => `${masked(facts)} names a lane that goes round it`],
  endedSource: ["warp-mask", (facts) => `${masked(facts)} reads from a lane that has ended`],
  stuckExchange: ["warp-mask", (facts) => `${masked(facts)} names a lane that is at another operation`],
};

function coordinates(index: number, [width, height]: Dim3): Dim3 {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)];
}

export function reportOf(finding: Finding, module: number, { kernel, grid, block }: LaunchCommand): CheckReport {
  const actionOf = ({ site, ...who }: Party, bytes = siteAt({ module, site })?.bytes): CheckedAction => {
    const place = placeAt({ module, site });
    const what = actionWords[siteAt({ module, site })!.action] + (bytes ? ` of ${countOf(bytes, "byte")}` : "");
    return { what, block: coordinates(who.block, grid), thread: coordinates(who.rank, block), ...(place && { place }) };
  };
  const action = actionOf(finding.party, finding.bytes);
  let other = finding.other.site === 0 ? undefined : actionOf(finding.other);
  // An ended lane's last access says nothing of why it ended.
  if (finding.kind === "endedSource")
    other = { what: "ended", block: action.block!, thread: coordinates(finding.other.rank, block) };
  const object = objectOf(finding, finding.kind !== "useAfterFree");
  const [kind, summarise] = meanings[finding.kind as keyof typeof meanings];
  const summary = summarise({ finding, what: action.what, object });
  return {
    kind,
    summary,
    count: finding.count,
    kernel: kernel.signature.name,
    action,
    ...(other && { other }),
    ...(object && { object }),
  };
}

export function leakOf(object: CheckedObject, count: number): CheckReport {
  return {
    kind: "leak",
    summary: `${describeObject(object)} was never freed`,
    count,
    object: { ...object, offset: 0 },
  };
}

/** Keeps the first report of each fault, and counts its repeats. */
export class ReportLog {
  readonly #byFault = new Map<string, CheckReport>();

  /** Returns whether the fault is new. */
  add(report: CheckReport): boolean {
    const { kind, kernel, action, other, object } = report;
    const places =
      kind === "leak" ? [object?.allocatedAt] : [action?.place, kind === "race" ? other?.place : undefined];
    const fault = [kind, kernel, ...places.map((place) => `${place?.file}:${place?.line}`).sort()].join("\n");
    const first = this.#byFault.get(fault);
    this.#byFault.set(fault, first ? { ...first, count: first.count + report.count } : report);
    return first === undefined;
  }

  get reports(): CheckReport[] {
    return [...this.#byFault.values()];
  }
}

export function withoutRepeats(reports: readonly CheckReport[]): CheckReport[] {
  const log = new ReportLog();
  for (const report of reports) log.add(report);
  return log.reports;
}
