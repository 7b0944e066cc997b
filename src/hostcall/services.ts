// Pairs a module's declared hostcalls with the user's handlers.
import { HipError, invalidValue, unsupported } from "../base/errors.js";
import type { ModuleDescription } from "../codeobject/signature.js";
import { BatchService } from "./batches.js";
import { builtIns } from "./built-ins.js";
import type { Service } from "./call.js";
import type { HostcallHandler } from "./callers.js";
import { type HostcallDeclaration, hostcallsOf } from "./declarations.js";
import { type HandlerFunction, ThreadService } from "./handlers.js";
import { Marshaller } from "./marshal.js";
import { serviceOf } from "./protocol.js";

export type Handlers = Readonly<Record<string, HostcallHandler>>;

/** Everything that the module's kernels can call, by number. Throws if a handler is missing. */
export function servicesFor(description: ModuleDescription, handlers: Handlers): Map<number, Service> {
  const declarations = hostcallsOf(description);
  const missing = declarations.map(({ name }) => name).filter((name) => handlerNamed(handlers, name) === undefined);
  if (missing.length > 0) {
    const [expected, given] = [missing.sort().join(", "), Object.keys(handlers).join(", ") || "none"];
    const message = `The option hostcalls has no handler for ${expected}. It has ${given}.`;
    throw new HipError("hipErrorNotFound", "not-found", message, { expected, given });
  }
  const services = new Map(builtIns);
  for (const declaration of declarations) {
    const { name } = declaration;
    const rival = services.get(serviceOf(name));
    if (rival !== undefined) throw unsupported(`The hostcalls ${rival.name} and ${name} hash alike: rename one`);
    services.set(serviceOf(name), serviceFor(declaration, handlers));
  }
  return services;
}

function handlerNamed(handlers: Handlers, name: string): HostcallHandler | undefined {
  return name in Object.prototype && !Object.hasOwn(handlers, name) ? undefined : handlers[name];
}

function serviceFor(declaration: HostcallDeclaration, handlers: Handlers): Service {
  const handler = handlers[declaration.name];
  const marshaller = new Marshaller(declaration);
  if (typeof handler === "function") return new ThreadService(marshaller, handler.bind(handlers) as HandlerFunction);
  if (typeof handler?.batch === "function")
    return new BatchService(marshaller, handler.batch.bind(handler) as HandlerFunction);
  throw invalidValue(`hostcalls.${declaration.name}`, "a function, or an object with a function `batch`", handler);
}
