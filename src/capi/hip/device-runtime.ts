// Serves CUDA's runtime to device code. include/hipts/cpu/device_runtime.h makes the requests.
//
// Nothing that a grid asks for runs at once. It is noted among the grid's children, which its queue runs when the grid
// has ended, or earlier if the grid takes long: see src/runtime/queue/early-children.ts.
import { HipError } from "../../base/errors.js";
import type { Dim3 } from "../../base/numbers.js";
import { statuses } from "../../base/statuses.js";
import type { ScalarType } from "../../codeobject/signature.js";
import type { Call, Service } from "../../hostcall/call.js";
import type { LaunchOwner } from "../../hostcall/launch.js";
import { Marshaller } from "../../hostcall/marshal.js";
import { apis } from "../../names/abi/index.js";
import { childrenOf } from "../../runtime/hostcalls/supervisor.js";
import { checkLaunchShape, type LaunchShape, launchCommand } from "../../runtime/launch/launch.js";
import { fillCommands } from "../../runtime/memory/copies.js";
import type { TaskCommand } from "../../runtime/queue/work.js";
import { lend } from "../bridge/c-memory.js";
import { type CType, fit } from "../bridge/c-types.js";
import { layoutOf } from "../bridge/declared-types.js";
import { attribute, attributeOf } from "./attributes.js";
import { check } from "./define.js";
import { scopeOf } from "./dialects.js";
import { cudaLimit, limitOf } from "./limits.js";
import type { Code } from "./state/code.js";
import type { Device } from "./state/device.js";
import { statusOf } from "./statuses.js";

/** In the order of their numbers. */
const requests = [
  ...["configure", "launch", "copy", "fill", "fail", "getLastError", "peekAtLastError"],
  ...["attribute", "limit", "device", "deviceCount", "errorName", "errorString", "launchStatus"],
] as const;

const tailLaunchStream = 3;

const double: ScalarType = { kind: "scalar", scalar: "f64", name: "double", size: 8, alignment: 8 };
const byte: ScalarType = { kind: "scalar", scalar: "u8", name: "char", size: 1, alignment: 1 };
const marshaller = new Marshaller({
  name: "the device's runtime",
  waits: true,
  result: { form: "value", type: double },
  parameters: [double, byte, byte].map((type) => ({ form: "constSpan", type })),
});

/** What the runtime remembers for one thread of a grid. */
interface ThreadState {
  lastError: number;
  /** That of its latest launch. */
  launchStatus: number;
  /** A launch's arguments are evaluated after its configuration, and may launch too. */
  readonly configurations: (LaunchShape & { readonly stream: number })[];
}

export class DeviceRuntime implements Service {
  readonly name = marshaller.declaration.name;
  readonly #threads = new WeakMap<LaunchOwner, Map<string, ThreadState>>();
  /** The addresses of the texts that kernels have been given. */
  readonly #texts = new Map<string, number>();

  constructor(
    private readonly device: Device,
    private readonly code: Code,
  ) {}

  serve(call: Call): void {
    marshaller.check(call);
    const [numbers, names, bytes] = [0, 1, 2].map((index) => marshaller.readColumn(index, call.message, [])) as [
      Float64Array[],
      Uint8Array[],
      Uint8Array[],
    ];
    const answers = numbers.map((given, lane) => {
      const thread = this.#threadOf(call, lane);
      try {
        return this.#answer(call.launch.owner, thread, [...given], names[lane]!, bytes[lane]!);
      } catch (error) {
        if (!(error instanceof HipError)) throw error;
        thread.lastError = statusOf(error.code);
        if (requests[given[0]!] === "launch") thread.launchStatus = thread.lastError;
        return -thread.lastError;
      }
    });
    marshaller.reply(call, answers, 0, []);
    call.launch.answer(call);
  }

  #threadOf(call: Call, lane: number): ThreadState {
    const { owner } = call.launch;
    const threads = this.#threads.get(owner) ?? new Map<string, ThreadState>();
    const key = `${call.blockOf(lane)},${call.threadOf(lane)}`;
    const thread = threads.get(key) ?? { lastError: 0, launchStatus: 0, configurations: [] };
    this.#threads.set(owner, threads.set(key, thread));
    return thread;
  }

  /** A value, or a status negated. */
  #answer(
    parent: LaunchOwner,
    thread: ThreadState,
    [request = 0, ...numbers]: number[],
    name: Uint8Array,
    bytes: Uint8Array,
  ): number {
    const { device } = this;
    const [first = 0, second = 0] = numbers;
    switch (requests[request]) {
      case "configure": {
        const [grid, block] = [0, 3].map((at) => numbers.slice(at, at + 3) as unknown as Dim3) as [Dim3, Dim3];
        const [dynamicSharedBytes = 0, stream = 0] = numbers.slice(6);
        thread.configurations.push({ grid, block, dynamicSharedBytes, cooperative: false, stream });
        return 0;
      }
      case "launch": {
        const shape = thread.configurations.pop();
        thread.launchStatus = 0;
        check(shape, "A kernel was called without a configuration", "hipErrorMissingConfiguration");
        return this.#add(parent, shape.stream, [this.#launchOf(Buffer.from(name).toString(), shape, bytes)]);
      }
      case "launchStatus":
        return -thread.launchStatus;
      case "copy":
        return this.#add(parent, numbers.at(-1)!, copyOf(numbers));
      case "fill":
        return this.#add(parent, numbers.at(-1)!, fillOf(numbers));
      case "fail":
        thread.lastError = first;
        return -first;
      case "getLastError":
      case "peekAtLastError": {
        const { lastError } = thread;
        if (requests[request] === "getLastError") thread.lastError = 0;
        return -lastError;
      }
      case "attribute":
        check(second < device.program.devices.length, `There is no device ${second}`, "hipErrorInvalidDevice");
        return Math.min(attributeOf(device, memberOf(attribute, "cudaDeviceAttr", first)), 2 ** 31 - 1);
      case "limit":
        return limitOf(device, memberOf(cudaLimit, "cudaLimit", first));
      case "device":
        return device.ordinal;
      case "deviceCount":
        return device.program.devices.length;
      case "errorName":
        return this.#addressOf(apis.cudaRuntime.statuses().find(([, number]) => number === first)?.[0]);
      default:
        return this.#addressOf(Object.values(statuses).find(([number]) => number === first)?.[1]);
    }
  }

  #launchOf(symbol: string, shape: LaunchShape, bytes: Uint8Array): TaskCommand {
    const kernel = this.code.on(this.device).kernels.get(symbol);
    check(kernel, () => `The device code has no kernel ${symbol}`, "hipErrorInvalidDeviceFunction");
    try {
      checkLaunchShape(kernel, shape);
    } catch (error) {
      // On the device, too much shared memory has the status of every other fault of shape.
      throw new HipError("hipErrorInvalidConfiguration", "limit", (error as HipError).message);
    }
    const arena = this.device.context.arguments;
    const offset = arena.reserve(Math.max(kernel.backend.signature.argumentBytes, bytes.length));
    new Uint8Array(arena.chunk.view.buffer).set(bytes, offset);
    return launchCommand(kernel, shape, arena.chunk, offset);
  }

  /** A GPU drains its other launches as they come, so only tail launches can fill its pool. */
  #add(parent: LaunchOwner, stream: number, commands: readonly TaskCommand[]): number {
    const { ordinary, tail } = childrenOf(parent);
    const isFull = stream === tailLaunchStream && tail.length >= limitOf(this.device, "DevRuntimePendingLaunchCount");
    check(!isFull, "Too many launches are pending", "hipErrorLaunchPendingCountExceeded");
    (stream === tailLaunchStream ? tail : ordinary).push(...commands);
    return 0;
  }

  #addressOf(text = "unrecognized error code"): number {
    const known = this.#texts.get(text);
    if (known !== undefined) return known;
    const { context, program } = this.device;
    const bytes = Buffer.from(`${text}\0`);
    const address = context.backend.allocate("host", bytes.length);
    check(address !== 0, "There is no memory for a text", "hipErrorOutOfMemory");
    context.own(() => context.backend.free("host", address, bytes.length));
    program.host.process.write(address, bytes);
    this.#texts.set(text, address);
    return address;
  }
}

/** The member that has a number in one of the runtime's enums. */
function memberOf<Value>(type: CType<Value>, name: string, number: number): Value {
  const word = Int32Array.of(number);
  return fit(type, layoutOf(scopeOf(apis.cudaRuntime), { kind: "name", name, isConst: false }, name)).read(
    lend(word, word),
  );
}

function copyOf([to = 0, toPitch = 0, from = 0, fromPitch = 0, widthBytes = 0, height = 0]: number[]): TaskCommand[] {
  check(widthBytes <= Math.min(toPitch, fromPitch), "The rows are wider than a pitch", "hipErrorInvalidPitchValue");
  if (widthBytes * height === 0) return [];
  const regionOf = (address: number, pitch: number) => ({ address, pitch, slicePitch: pitch * height });
  return [
    { kind: "copyRegion", to: regionOf(to, toPitch), from: regionOf(from, fromPitch), widthBytes, height, depth: 1 },
  ];
}

function fillOf([address = 0, pitch = 0, value = 0, widthBytes = 0, height = 0]: number[]): TaskCommand[] {
  check(widthBytes <= pitch, "The rows are wider than the pitch");
  if (widthBytes * height === 0) return [];
  return fillCommands(
    { address, pitch, slicePitch: pitch * height },
    { widthBytes, height, depth: 1 },
    Uint8Array.of(value),
  );
}
