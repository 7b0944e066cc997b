// Turns what the shadow runtime has found within a launch into reports, one for each cause.

import type { LaunchCommand } from "../backends/commands.js";
import type { CheckedAction, CheckedObject, CheckKind, CheckReport, SourcePlace } from "../base/check-report.js";
import type { Dim3 } from "../base/numbers.js";
import type { SiteAction } from "../simt/check/marks.js";
import { objectOf, placeAt, siteAt } from "./ledger.js";
import { type Finding, type FindingKind, type Party, raceTraits } from "./shadow.js";
import { countOf, describeObject, describePlace, describePosition } from "./text.js";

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

function describeRace(facts: Facts): string {
  return hasTrait(facts.finding, "scopeTooSmall")
    ? `threads of two blocks share an atomic whose scope is only its own block, ${describeAddress(facts)}`
    : `nothing orders two accesses ${describeAddress(facts)}`;
}

function describeWaveInStep(facts: Facts): string {
  return (
    `only a wave that runs in step orders two accesses ${describeAddress(facts)}. ` +
    "That holds on AMD's GPUs, but on NVIDIA's this is a race and needs __syncwarp"
  );
}

function hasTrait({ kind, detail }: Finding, trait: keyof typeof raceTraits): boolean {
  return kind === "race" && (detail & BigInt(raceTraits[trait])) !== 0n;
}

const meanings: Record<
  Exclude<FindingKind, "leak" | "streamRace" | "orderedUse" | "passedTrial">,
  readonly [CheckKind, (facts: Facts) => string]
> = {
  outOfBounds: ["out-of-bounds", access],
  misaligned: ["misaligned", (facts) => `${access(facts)} needs an alignment of ${facts.finding.detail}`],
  useAfterFree: ["use-after-free", (facts) => `${access(facts)} that has been freed`],
  uninitialized: ["uninitialized", (facts) => `${access(facts)}, which nothing has written`],
  race: ["race", describeRace],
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

export interface CheckedLaunch extends LaunchCommand {
  readonly module: number;
  /** Whether the kernel is known to be written for AMD's GPUs. */
  readonly isForWaves: boolean;
}

function reportOf(finding: Finding, { kernel, grid, block, module, isForWaves }: CheckedLaunch): CheckReport {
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
  // Where the language does not tell, a fence between the accesses shows that their author counted on lock step.
  const countsOnStep = hasTrait(finding, "inStep") && (isForWaves || hasTrait(finding, "afterFence"));
  const [kind, summarise] = countsOnStep
    ? (["wave-in-step", describeWaveInStep] as const)
    : meanings[finding.kind as keyof typeof meanings];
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

/**
 * Equal for the findings that one change would mend, or undefined if the finding stands alone. The races of a block
 * between the same two barriers need one more barrier there, and races between blocks on one object mostly one fence.
 * An object that was freed or never filled is one cause too, and so is a pointer into no object at all.
 */
function causeOf({ kind, party, other, detail, object, address }: Finding, report: CheckReport): string | undefined {
  // Shared memory has another address in each block.
  const place = report.object?.allocatedAt;
  const subject = object.kind === "shared" ? `${report.object?.name} ${place && describePlace(place)}` : object.begin;
  if (kind === "race")
    return party.block === other.block ? `after ${detail >> 32n} ${object.kind === "shared"}` : `race on ${subject}`;
  if (kind === "uninitialized" || kind === "useAfterFree") return `${kind} ${subject}`;
  return kind === "outOfBounds" && object.kind === "nothing" ? `near ${address >> 16n}` : undefined;
}

/** A race that lock step would not prevent leads, since mending it may mend the others too. */
function merge(reports: readonly CheckReport[]): CheckReport {
  const first = reports.find(({ kind }) => kind === "race") ?? reports[0]!;
  const places = reports.flatMap(({ action, other }) => [action?.place ?? [], other?.place ?? []].flat());
  const others = new Map(places.map((place) => [describePlace(place), place]));
  for (const shown of [first.action?.place, first.other?.place]) if (shown) others.delete(describePlace(shown));
  const alsoAt = [...others.values()].sort((a, b) => a.line - b.line);
  return { ...first, count: reports.reduce((sum, { count }) => sum + count, 0), ...(alsoAt.length > 0 && { alsoAt }) };
}

/** In the order in which they were found. Findings about other commands are left out. */
export function reportsOf(findings: readonly Finding[], launch: CheckedLaunch): CheckReport[] {
  // A read that ran ahead of the write that it races with also finds nothing written.
  const racing = new Set(findings.flatMap(({ kind, other }) => (kind === "race" ? other.site : [])));
  const byCause = new Map<string | Finding, CheckReport[]>();
  for (const finding of findings) {
    if (!(finding.kind in meanings) || (finding.kind === "uninitialized" && racing.has(finding.party.site))) continue;
    const report = reportOf(finding, launch);
    const common = causeOf(finding, report);
    // Each file has causes of its own, so that it can be accepted alone.
    const cause = common === undefined ? finding : `${common} ${report.action?.place?.file}`;
    byCause.set(cause, [...(byCause.get(cause) ?? []), report]);
  }
  return Array.from(byCause.values(), (reports) => (reports.length > 1 ? merge(reports) : reports[0]!));
}

export function leakOf(object: CheckedObject, count: number): CheckReport {
  return {
    kind: "leak",
    summary: `${describeObject(object)} was never freed`,
    count,
    object: { ...object, offset: 0 },
  };
}

/** What a report has in common with its repeats, in any instance of a template: a subject, and lines of the source. */
function faultOf({ kind, kernel, action, other, object }: CheckReport): { subject: string; lines: string[] } {
  if (kind === "leak") return { subject: kind, lines: linesOf([object?.allocatedAt]) };
  // One wait is missing between two commands, however many lines of their kernels then race.
  if (kind === "stream-race") {
    const sides = [action, other].map((side) => `${side?.kernel} ${linesOf([side?.queuedAt ?? side?.place])}`);
    return { subject: [kind, ...sides.sort()].join("\n"), lines: [] };
  }
  const isRace = kind === "race" || kind === "wave-in-step";
  const name = action?.place === undefined ? kernel : kernel?.replace(/<.*/, "");
  return { subject: `${kind} ${name}`, lines: linesOf(isRace ? [action?.place, other?.place] : [action?.place]) };
}

function linesOf(places: readonly (SourcePlace | undefined)[]): string[] {
  return places.map((place) => (place ? describePlace(place) : ""));
}

interface Fault {
  report: CheckReport;
  readonly lines: ReadonlySet<string>;
}

/** Keeps the first report of each fault, and counts its repeats. A report that names no new line is one of those. */
export class ReportLog {
  readonly #faults: Fault[] = [];
  readonly #bySubject = new Map<string, Fault[]>();

  /** Returns whether the fault is new. */
  add(report: CheckReport): boolean {
    const { subject, lines } = faultOf(report);
    const alike = this.#bySubject.get(subject) ?? [];
    const known = alike.find((fault) => lines.every((line) => fault.lines.has(line)));
    if (known !== undefined) {
      known.report = { ...known.report, count: known.report.count + report.count };
      return false;
    }
    const fault = { report, lines: new Set([...lines, ...linesOf(report.alsoAt ?? [])]) };
    this.#faults.push(fault);
    this.#bySubject.set(subject, [...alike, fault]);
    return true;
  }

  get reports(): CheckReport[] {
    return this.#faults.map(({ report }) => report);
  }
}

export function withoutRepeats(reports: readonly CheckReport[]): CheckReport[] {
  const log = new ReportLog();
  for (const report of reports) log.add(report);
  return log.reports;
}
