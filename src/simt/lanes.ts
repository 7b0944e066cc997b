// The lane-by-lane path: each thread runs the kernel's scalar code on a fibre, and asks its worker to wait for others.
import {
  axisOf,
  type BlockContext,
  loadContext,
  printLibrary,
  readContext,
  resolveAddress,
  serviceField,
  threadField,
} from "./abi.js";
import { intrinsicOf } from "./intrinsics.js";
import type { Builder } from "./ir/builder.js";
import { prepend, rewrite } from "./ir/edit.js";
import { Flow } from "./ir/flow.js";
import { type Instruction, type IrFunction, instructionsOf, int, type Parameter, type Value } from "./ir/model.js";
import { i32, i64, pointer, type Type, voidType } from "./ir/types.js";
import { accessedAddress, isShared, type Kernel } from "./kernel.js";
import { plainUpdate } from "./plain-atomics.js";
import { insertYields, readsSharedState } from "./polling.js";

/**
 * Consumes the kernel, and returns the host's IR for its library.
 * `prepare` lets the checker work around the yields.
 */
export function lowerLaneByLane(
  kernel: Kernel,
  prepare = (_: IrFunction, addYields: () => void): void => addYields(),
): string {
  const functions = [kernel.entry, ...kernel.callees];
  const names = new Set(functions.map(({ name }) => name));
  const mayPoll = kernel.callees.flatMap(instructionsOf).some(readsSharedState);
  const sites = { count: 0 };
  for (const fn of functions) {
    prepare(fn, () => insertYields(fn, mayPoll ? names : undefined));
    // The worker releases the lowest site first, so number them in the order of the program.
    fn.blocks = new Flow(fn).order;
    new ThreadLowering(kernel, fn, names, sites).run();
  }
  return printLibrary(kernel, { functions, entry: "runThread", frameBytesPerWarp: 0 });
}

/** Keeps a kernel called `memcpy` or `sinf` apart from the function that LLVM means by that. */
function hostName(name: string): string {
  return `device.${name}`;
}

class ThreadLowering {
  private readonly thread: Parameter = { kind: "parameter", type: pointer };
  private readonly context: BlockContext;

  constructor(
    private readonly kernel: Kernel,
    private readonly fn: IrFunction,
    private readonly functionNames: ReadonlySet<string>,
    private readonly sites: { count: number },
  ) {
    this.context = prepend(fn, (builder) =>
      loadContext(builder, builder.loadInvariant(pointer, this.thread, threadField.block)),
    );
  }

  run(): void {
    const { fn, kernel } = this;
    fn.name = hostName(fn.name);
    fn.parameters.unshift(this.thread);
    fn.attributes = fn.attributes.filter((attribute) => attribute === "noinline");
    rewrite(fn, (each, builder) => this.lower(each, builder));

    const entry = fn.blocks[0]!.instructions;
    const contextLoads = entry.splice(0, entry.indexOf(this.context.arguments as Instruction) + 1);
    prepend(fn, (builder) => {
      builder.block.instructions.push(...contextLoads);
      for (const each of instructionsOf(fn)) {
        each.operands = each.operands.map((operand) =>
          operand.kind === "address" ? resolveAddress(builder, this.context, kernel, operand) : operand,
        );
      }
    });
  }

  private ask(builder: Builder, service: keyof typeof serviceField, type: Type, ...operands: Value[]): Value {
    const services = builder.loadInvariant(pointer, this.thread, threadField.services);
    return builder.emit("call", type, [
      builder.loadInvariant(pointer, services, serviceField[service]),
      this.thread,
      ...operands,
    ]);
  }

  private meetWarp(builder: Builder): Value {
    return this.ask(builder, "activeMask", i64, int(i32, this.sites.count++));
  }

  private lower(each: Instruction, builder: Builder): Value | undefined {
    if (this.functionNames.has(each.callee!)) {
      each.callee = hostName(each.callee!);
      each.operands.unshift(this.thread);
      return undefined;
    }
    const address = accessedAddress(each);
    if (address && isShared(this.kernel, address)) {
      // Older kernels count on a warp's lanes taking volatile accesses in step.
      if (each.flags.includes("volatile")) this.meetWarp(builder);
      return plainUpdate(each, each.operands, builder);
    }
    const [first, second, third] = each.operands as [Value, Value, Value];
    const name = intrinsicOf(each);
    switch (name) {
      case "threadIndex":
        return builder.loadInvariant(i32, this.thread, threadField.index + 4 * axisOf(each));
      case "lane":
        return builder.binary("urem", builder.loadInvariant(i32, this.thread, threadField.rank), this.kernel.warpSize);
      case "barrier":
        return this.ask(builder, "barrier", i32, int(i32, 0));
      case "barrierCount":
        return this.ask(builder, "barrier", i32, builder.resize(first, i32));
      case "syncWarp":
        return this.ask(builder, "ballot", i64, first, int(i32, 0));
      case "shuffle":
        return this.ask(builder, "shuffle", i32, first, second, third);
      case "ballot":
        return this.ask(builder, "ballot", i64, first, builder.resize(second, i32));
      case "activeMask":
        return this.meetWarp(builder);
      case "sleep":
      case "yield":
      case "busyYield":
        return this.ask(builder, "yield", voidType, int(i32, Number(name === "busyYield")));
      case "exit":
      case "trap":
        return this.ask(builder, name, voidType);
      case "checkAccess":
      case "checkMeeting":
      case "checkFence":
      case "checkMalloc":
      case "checkFree":
        return this.ask(builder, name, each.type, ...each.operands);
      default:
        return readContext(builder, this.context, each);
    }
  }
}
