// The pass `emit-lanes`: each thread runs the kernel's scalar code, and *stops* to let its worker run the others.
//
// 1. Each function gets a `HiptsThread` as its first parameter, through which it finds its indices and variables.
// 2. A barrier, a warp operation, a site or a yield becomes a request in that struct and a stop. native/workers/lanes.c
//    matches the requests, and resumes the thread with its result.
// 3. If only the kernel's own function stops, resumable-thread.ts makes each stop a return. Otherwise the thread needs
//    a fibre.
//
// It can run any kernel, and is many times slower than the vector path. The checker builds on it, and so does the code
// for a warp that has left vector code.
import { accessedAddress } from "../../analysis/memory.js";
import type { Builder } from "../../ir/builder.js";
import { prepend, rewrite } from "../../ir/edit.js";
import { type Instruction, mapOperands } from "../../ir/instructions.js";
import { axisOf, intrinsicOf } from "../../ir/intrinsics.js";
import {
  type IrFunction,
  type IrModule,
  instructionsOf,
  int,
  integerIn,
  type Parameter,
  type Value,
} from "../../ir/model.js";
import { i1, i32, i64, pointer, type Type, voidType } from "../../ir/types.js";
import {
  askWorker,
  type BlockContext,
  blockField,
  type blockServiceField,
  frameHeader,
  type LibraryParts,
  libraryOf,
  loadContext,
  loadFragments,
  readContext,
  resolveAddress,
  serviceField,
  threadField,
  threadStop,
} from "../common/abi.js";
import { countOneThread } from "../common/counts.js";
import { addsFloat, FloatAdder } from "../common/float-atomics.js";
import { functionsOf, isShared, type Kernel } from "../common/kernel.js";
import { callProduct, slotOf } from "../common/matrix-products.js";
import { plainUpdate } from "../common/plain-atomics.js";
import { needsFibre, returnAtStops } from "./resumable-thread.js";

/** Scalar code for one thread. */
export interface ThreadCode extends Pick<LibraryParts, "functions" | "entries"> {
  /** What each thread needs of the block's frame. */
  readonly frameBytes: number;
}

interface ThreadOptions {
  /** Whether votes at a counting barrier go to the block's frame, to join those of warps that run vector code. */
  readonly countsInBlockFrame: boolean;
  /** Whether the thread gets a fibre even if it needs none. */
  readonly keepsStack?: boolean;
}

/** Consumes the kernel, and returns the host's module for its library. */
export function emitLanes(kernel: Kernel): IrModule {
  const code = lowerThreads(kernel, { countsInBlockFrame: false });
  return libraryOf(kernel, { ...code, frameBytesPerWarp: code.frameBytes * kernel.warpSize });
}

/** Consumes a kernel that has its sites. */
export function lowerThreads(kernel: Kernel, options: ThreadOptions): ThreadCode {
  const functions = functionsOf(kernel);
  const names = new Set(functions.map(({ name }) => name));
  const stops = new Set<Instruction>();
  for (const fn of functions) new ThreadLowering(kernel, fn, names, options, stops).run();
  const { name } = kernel.entry;
  if (options.keepsStack || needsFibre(kernel, stops)) return { functions, entries: { runFibre: name }, frameBytes: 0 };
  return { functions, entries: { runThread: name }, frameBytes: returnAtStops(kernel.entry, stops) };
}

/** Keeps a kernel called `memcpy` or `sinf` apart from the function that LLVM means by that. */
function hostName(name: string): string {
  return `device.${name}`;
}

type StopRequest = { readonly [Field in "mask" | "value" | "source"]?: Value };

class ThreadLowering {
  private readonly thread: Parameter = { kind: "parameter", type: pointer };
  private readonly context: BlockContext;

  constructor(
    private readonly kernel: Kernel,
    private readonly fn: IrFunction,
    private readonly functionNames: ReadonlySet<string>,
    private readonly options: ThreadOptions,
    /** Gets each call of the service that stops the thread. */
    private readonly stops: Set<Instruction>,
  ) {
    this.context = prepend(fn, (builder) =>
      loadContext(builder, builder.loadInvariant(pointer, this.thread, threadField.block)),
    );
  }

  run(): void {
    const { fn, kernel } = this;
    fn.name = hostName(fn.name);
    fn.parameters.unshift(this.thread);
    if (fn === kernel.entry) fn.returnType = i32;
    fn.attributes = fn.attributes.filter((attribute) => attribute === "noinline");
    rewrite(fn, (each, builder) => this.lower(each, builder));

    const entry = fn.blocks[0]!.instructions;
    const contextLoads = entry.splice(0, entry.indexOf(this.context.arguments as Instruction) + 1);
    prepend(fn, (builder) => {
      builder.block.instructions.push(...contextLoads);
      for (const each of instructionsOf(fn)) {
        mapOperands(each, (operand) =>
          operand.kind === "address" ? resolveAddress(builder, this.context, kernel, operand) : operand,
        );
      }
    });
  }

  private ask(builder: Builder, service: number, type: Type, ...operands: Value[]): Instruction {
    const services = builder.loadInvariant(pointer, this.thread, threadField.services);
    return builder.emit("call", type, [builder.loadInvariant(pointer, services, service), this.thread, ...operands], {
      callee: undefined,
    });
  }

  private stop(builder: Builder, why: keyof typeof threadStop, type = voidType, request: StopRequest = {}): Value {
    const field = (name: keyof typeof threadField): Value => builder.offset(this.thread, threadField[name]);
    for (const [name, value] of Object.entries(request)) builder.store(value, field(name as keyof StopRequest));
    const call = this.ask(builder, serviceField.stop, voidType, int(i32, threadStop[why]));
    this.stops.add(call);
    return type === voidType ? call : builder.resize(builder.load(i64, field("result")), type);
  }

  private headerField(builder: Builder, name: keyof typeof frameHeader): Value {
    return builder.offset(builder.loadInvariant(pointer, this.context.block, blockField.frame), frameHeader[name]);
  }

  private countInBlockFrame(builder: Builder, vote: Value): Value {
    const counted = this.headerField(builder, "counted");
    builder.store(builder.binary("add", builder.load(i32, counted), vote), counted);
    return this.stop(builder, "atBarrier");
  }

  private lane(builder: Builder): Value {
    return builder.binary("urem", builder.loadInvariant(i32, this.thread, threadField.rank), this.kernel.warpSize);
  }

  private wordOfLane(builder: Builder, call: Instruction): Value {
    return builder.offset(slotOf(builder, loadFragments(builder, this.context), call), this.lane(builder), 4);
  }

  /** Does something once for the warp, when all of its lanes have come. The lowest does it, as it is the first to go on. */
  private onceForWarp(builder: Builder, action: () => void): Value {
    const present = this.stop(builder, "atBallot", i64, { mask: int(i64, -1), value: int(i32, 1) });
    const lowest = builder.resize(builder.intrinsic("cttz", present, int(i1, 1)), i32);
    builder.when(builder.compare("eq", this.lane(builder), lowest), action);
    return present;
  }

  private askForWarp(builder: Builder, name: keyof typeof blockServiceField, type: Type, ...operands: Value[]): Value {
    const warp = builder.binary(
      "udiv",
      builder.loadInvariant(i32, this.thread, threadField.rank),
      this.kernel.warpSize,
    );
    return askWorker(builder, this.context.block, name, type, warp, ...operands);
  }

  private lower(each: Instruction, builder: Builder): Value | undefined {
    if (each.op === "call" && each.callee && this.functionNames.has(each.callee)) {
      each.callee = hostName(each.callee);
      each.operands.unshift(this.thread);
      return undefined;
    }
    if (each.op === "ret" && this.fn === this.kernel.entry) each.operands = [int(i32, threadStop.ended)];
    const address = accessedAddress(each);
    if (address && isShared(this.kernel, address)) return plainUpdate(each, each.operands, builder);
    if (addsFloat(each))
      return new FloatAdder(builder, this.context, this.kernel, each.operands[0]).add(each, ...each.operands);
    const [first, second, third] = each.operands as [Value, Value, Value];
    const name = intrinsicOf(each);
    switch (name) {
      case "threadIndex":
        return builder.loadInvariant(i32, this.thread, threadField.index + 4 * axisOf(each));
      case "lane":
        return this.lane(builder);
      case "count":
        return countOneThread(builder, each);
      case "barrier":
        return this.stop(builder, "atBarrier");
      case "barrierCount":
        if (this.options.countsInBlockFrame) return this.countInBlockFrame(builder, builder.resize(first, i32));
        return this.stop(builder, "atCount", i32, { value: builder.resize(first, i32) });
      case "arriveAtBarrier":
        return this.onceForWarp(builder, () => this.askForWarp(builder, name, voidType, ...each.operands));
      case "pollBarrier":
        return this.askForWarp(builder, name, i32);
      case "leaveBarriers":
        return this.askForWarp(builder, name, voidType, int(i32, 1));
      case "isFirstFailure":
        return askWorker(builder, this.context.block, name, i32);
      case "barrierResult":
        return builder.load(i32, this.headerField(builder, "result"));
      case "locals":
        return builder.loadInvariant(pointer, this.thread, threadField.locals);
      case "syncWarp":
        return this.stop(builder, "atBallot", voidType, { mask: first });
      case "putFragment":
        return builder.store(second, this.wordOfLane(builder, each));
      case "multiplyFragments":
        return this.onceForWarp(builder, () => callProduct(builder, loadFragments(builder, this.context), each));
      case "getFragment":
        return builder.load(i32, this.wordOfLane(builder, each));
      case "shuffle":
      case "shuffleAddress":
        return this.stop(builder, "atShuffle", i32, { mask: first, value: second, source: third });
      case "ballot":
        return this.stop(builder, "atBallot", i64, { mask: first, value: builder.resize(second, i32) });
      case "site":
        return this.stop(builder, "atSite", i64, { source: first, value: second });
      case "sleep":
      case "yield":
        return this.stop(builder, "yielded", voidType, { value: first });
      case "busyYield":
        return this.stop(builder, "yieldedBusy", voidType, { value: first });
      case "exit":
        return this.stop(builder, "ended");
      case "checkPlainAccess":
        return this.ask(builder, serviceField[name] + 8 * Number(integerIn(first)), pointer, ...each.operands.slice(1));
      case "trap":
      case "checkAccess":
      case "checkSyncPoint":
      case "checkFence":
      case "checkMalloc":
      case "checkFree":
        return this.ask(builder, serviceField[name], each.type, ...each.operands);
      default:
        return readContext(builder, this.context, each);
    }
  }
}
