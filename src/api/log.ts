// HIPTS_LOG: prints the API's calls and their results. The methods are wrapped only when it is on.
import { writeSync } from "node:fs";
import { inspect } from "node:util";
import { messageOf } from "../base/errors.js";
import { OptionalWait } from "./promises.js";

type Method = (this: unknown, ...args: unknown[]) => unknown;

const runsCallback = ["Device.capture", "Device.trace"];
/** The calls that the API makes to itself are not shown. */
let depth = 0;
let calls = 0;

function show(value: unknown): string {
  return inspect(value, {
    depth: 1,
    breakLength: Number.POSITIVE_INFINITY,
    compact: true,
    maxArrayLength: 4,
    maxStringLength: 40,
  });
}

function print(call: number, text: string): void {
  writeSync(2, `hipts #${call} ${text}\n`);
}

/** The program's own function, whose calls are shown although the API is running it. */
function shown(run: Method): Method {
  return function (this: unknown, ...args: unknown[]): unknown {
    const outer = depth;
    depth = 0;
    try {
      return run.apply(this, args);
    } finally {
      depth = outer;
    }
  };
}

function logged(name: string, method: Method): Method {
  return function (this: unknown, ...args: unknown[]): unknown {
    if (depth > 0) return method.apply(this, args);
    const call = ++calls;
    const text = `${name}(${args.map(show).join(", ")})`;
    const fail = (prefix: string, error: unknown): never => {
      print(call, `${prefix} threw ${(error as { code?: string })?.code}: ${messageOf(error)}`);
      throw error;
    };
    const succeed = (prefix: string, value: unknown): unknown => {
      print(call, `${prefix} -> ${show(value)}`);
      return value;
    };
    if (runsCallback.includes(name)) args = args.map((arg) => (typeof arg === "function" ? shown(arg as Method) : arg));
    let result: unknown;
    depth++;
    try {
      result = method.apply(this, args);
    } catch (error) {
      fail(text, error);
    } finally {
      depth--;
    }
    if (!(result instanceof Promise)) return succeed(text, result);
    print(call, `${text} ...`);
    const follow = (): Promise<unknown> =>
      result.then(
        (value) => succeed(`... ${name}`, value),
        (error) => fail(`... ${name}`, error),
      );
    return result instanceof OptionalWait ? new OptionalWait(undefined, async () => void (await follow())) : follow();
  };
}

const wrapped = new WeakSet<object>();

export function logCalls(classes: readonly { readonly name: string; readonly prototype: object }[]): void {
  for (const { name, prototype } of classes) {
    if (wrapped.has(prototype)) continue;
    wrapped.add(prototype);
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (key !== "constructor" && typeof value === "function")
        Reflect.set(prototype, key, logged(`${name}.${key}`, value));
    }
  }
}
