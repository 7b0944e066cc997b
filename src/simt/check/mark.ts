// The pass `mark-accesses`: marks every access, barrier and fence as the source has it.
//
// A *mark* is a call of the checker, put before the instruction, and a *site* here is the place in the source that it
// reports. The pass runs after inlining, so that a site has its whole chain of calls, and before anything is merged or
// dropped, so that LLVM cannot hide a fault. An access uses the address that its mark returns, which ties the two
// together. A kernel's arguments, and fixed places inside its locals, need no mark.
import { rootsOf } from "../analysis/memory.js";
import type { Builder } from "../ir/builder.js";
import { rewrite, usersOf } from "../ir/edit.js";
import { Flow, type Loop } from "../ir/flow.js";
import { type Call, type Instruction, isMemoryAccess, type MemoryAccess, orderingOf } from "../ir/instructions.js";
import {
  argumentSymbols,
  barriers,
  calls,
  convergentOperations,
  intrinsicOf,
  intrinsics,
  llvmIntrinsicOf,
} from "../ir/intrinsics.js";
import { type IrFunction, int, isSameValue, refusal, type SourceLocation, type Value } from "../ir/model.js";
import { i32, i64, intType, isScalar, pointer, storeSize, voidType } from "../ir/types.js";
import { atomicFlagsOf } from "./atomic-uses.js";
import { isIn } from "./library.js";
import {
  fenceScopes,
  accessFlags as flags,
  isPlainlyLocal,
  maxSites,
  type Site,
  type SiteAction,
  syncPointFieldBits,
} from "./marks.js";

export class SiteTable {
  /** Site 0 stands for the hostcall channel's own work. */
  readonly sites: Site[] = [{ action: "warp", frames: [] }];

  add(action: SiteAction, location: SourceLocation | undefined, rest?: Partial<Site>): number {
    if (this.sites.length === maxSites) throw refusal(`more than ${maxSites} checked accesses in one module`, location);
    const placed = framesOf(location).filter(({ line }) => line > 0);
    const ofUser = placed.filter(({ isInLibrary }) => !isInLibrary);
    // One of Thrust's kernels may have no line of the user's.
    const own = ofUser.length > 0 ? ofUser : placed;
    // The outermost call, from a kernel's entry point to its body, has no column.
    const frames = own.filter(({ column }, index) => index === 0 || column > 0);
    const points = frames.map(({ file, line, column }) => ({ file, line, column }));
    return this.sites.push({ action, frames: points, ...rest }) - 1;
  }
}

function framesOf(location: SourceLocation | undefined): SourceLocation[] {
  return location ? [location, ...framesOf(location.inlinedAt)] : [];
}

export function markFunction(fn: IrFunction, table: SiteTable): void {
  new Marker(fn, table).run();
}

class Marker {
  private readonly flow: Flow;
  private readonly users: Map<Value, Instruction[]>;
  private readonly atomicFlags: ReadonlyMap<Instruction, number>;
  private readonly lastSiteIn = new Map<Loop, number>();
  private readonly syncPoints: { mark: Instruction; site: number; loop: Loop | undefined; ordersMemory: boolean }[] =
    [];

  constructor(
    private readonly fn: IrFunction,
    private readonly table: SiteTable,
  ) {
    this.flow = new Flow(fn);
    this.users = usersOf(fn);
    this.atomicFlags = atomicFlagsOf(fn, this.flow, this.users);
  }

  run(): void {
    rewrite(this.fn, (each, builder) => {
      this.mark(each, builder);
      const loop = this.outermostLoopOf(each);
      if (loop) this.lastSiteIn.set(loop, this.table.sites.length - 1);
      return undefined;
    });
    // A thread whose last access follows a synchronisation point, and any loop around that, has gone round it.
    for (const { mark, site, loop, ordersMemory } of this.syncPoints) {
      const fields = [
        site,
        (loop ? this.lastSiteIn.get(loop)! : site) + 1,
        this.table.sites.length,
        Number(ordersMemory),
      ];
      mark.operands[0] = int(
        i64,
        BigInt.asIntN(
          64,
          fields.reduceRight((word, field) => (word << BigInt(syncPointFieldBits)) | BigInt(field), 0n),
        ),
      );
    }
  }

  private outermostLoopOf(each: Instruction): Loop | undefined {
    let loop = this.flow.loopOf(this.flow.blockOf(each)!);
    while (loop?.parent) loop = loop.parent;
    return loop;
  }

  private mark(each: Instruction, builder: Builder): void {
    const intrinsic = intrinsicOf(each);
    if (intrinsic === "checkMalloc" || intrinsic === "checkFree") {
      each.operands[2] = int(i32, this.table.add(intrinsic === "checkFree" ? "free" : "malloc", each.location));
    }
    if (
      /^(release|acq_rel|seq_cst)$/.test(orderingOf(each) ?? "") &&
      each.op !== "load" &&
      !isIn("<channel>", each.location)
    ) {
      const isNarrow = each.flags.includes("singlethread") || isIn("<block scope>", each.location);
      const scope = isNarrow ? fenceScopes.block : fenceScopes.device;
      builder.call(intrinsics.checkFence, voidType, int(i32, scope));
    }
    if (calls(each, barriers) || calls(each, convergentOperations)) this.markSyncPoint(each, builder);
    else if (isMemoryAccess(each)) this.markValueAccess(each, builder);
    else if (each.op === "call" && llvmIntrinsicOf(each)?.startsWith("mem")) this.markCopy(each, builder);
  }

  private markSyncPoint(each: Instruction, builder: Builder): void {
    const site = isIn("<channel>", each.location)
      ? 0
      : this.table.add(calls(each, barriers) ? "barrier" : "warp", each.location);
    const ordersMemory = calls(each, barriers) || calls(each, ["syncWarp"]);
    const mark = builder.call(intrinsics.checkSyncPoint, voidType, int(i64, 0));
    this.syncPoints.push({ mark, site, loop: this.outermostLoopOf(each), ordersMemory });
  }

  private markValueAccess(each: MemoryAccess, builder: Builder): void {
    const { op, operands, ordering } = each;
    const value = op === "load" ? each : operands[op === "store" ? 0 : 1];
    const isUnreadExchange = each.op === "atomicrmw" && each.operation === "xchg" && !this.users.has(each);
    const isBlind = op === "store" || this.setsBitField(each) || isUnreadExchange;
    const scope = isIn("<block scope>", each.location) ? flags.blockScope : 0;
    const atomicity = (ordering ? flags.atomic | scope : 0) | (this.atomicFlags.get(each) ?? 0);
    const traits = (op === "load" ? 0 : flags.writes) | atomicity | (isBlind ? flags.blind : 0);
    this.markOperand(each, op === "store" ? 1 : 0, int(i64, storeSize(value.type)), traits, builder);
  }

  /** clang sets a bit-field by loading its word, masking, merging unless the value is 0, and storing it back. */
  private setsBitField(load: Instruction): boolean {
    const onlyUser = (value: Value | undefined, op: string): Instruction | undefined => {
      const users = (value && this.users.get(value)) ?? [];
      return users.length === 1 && users[0]!.op === op ? users[0] : undefined;
    };
    const masked = onlyUser(load, "and");
    const store = onlyUser(onlyUser(masked, "or") ?? masked, "store");
    return (
      masked?.operands[1]?.kind === "int" && store !== undefined && isSameValue(store.operands[1]!, load.operands[0]!)
    );
  }

  private markCopy(each: Call, builder: Builder): void {
    const size = builder.resize(each.operands[2]!, i64);
    const hasSource = each.operands[1]!.type === pointer;
    const carries = hasSource && [0, 1].every((index) => this.needsMark(each, index, size)) ? flags.carries : 0;
    if (hasSource) this.markOperand(each, 1, size, flags.isCopy | carries, builder);
    this.markOperand(each, 0, size, flags.writes | flags.blind | carries, builder);
  }

  private needsMark(each: MemoryAccess | Call, index: number, size: Value): boolean {
    const address = each.operands[index]!;
    const isArgument = rootsOf(address).every(
      (root) => root.kind === "address" && argumentSymbols.includes(root.symbol),
    );
    return !isArgument && !isPlainlyLocal(address, size, each.alignment ?? 1);
  }

  private markOperand(each: MemoryAccess | Call, index: number, size: Value, traits: number, builder: Builder): void {
    if (!this.needsMark(each, index, size)) return;
    const action =
      each.op === "atomicrmw" || each.op === "cmpxchg" ? "atomic" : traits & flags.writes ? "write" : "read";
    const site = this.table.add(action, each.location, size.kind === "int" ? { bytes: Number(size.value) } : {});
    // The channel sends structs with their padding, and the sampler reads whole words around a texel.
    const isSampler = isIn("<sampler>", each.location);
    const lenience =
      (isSampler ? flags.byWords : 0) | (isSampler || isIn("<channel>", each.location) ? flags.blind : 0);
    const all =
      traits | lenience | (each.flags.includes("volatile") ? flags.volatile : 0) | Math.log2(each.alignment ?? 1);
    const value = each.op === "store" ? asWord(each.operands[0], builder) : undefined;
    const tag = int(i64, (BigInt(site) << 32n) | BigInt(all | (value ? flags.hasValue : 0)));
    each.operands[index] = builder.call(
      intrinsics.checkAccess,
      pointer,
      each.operands[index]!,
      size,
      tag,
      value ?? int(i64, 0),
    );
  }
}

/** The bits of a number or pointer that fits a word. */
function asWord(value: Value, builder: Builder): Value | undefined {
  const { type } = value;
  if (type === pointer) return builder.cast("ptrtoint", value, i64);
  return isScalar(type) && type.bits <= 64
    ? builder.resize(builder.bitcast(value, intType(type.bits)), i64)
    : undefined;
}
