// Native clean-up for worker threads. One that is terminated runs no more JavaScript, but Node still runs native hooks.
import { isMainThread } from "node:worker_threads";
import { ffi } from "./ffi.js";

/**
 * Has Node call the C function at `hook` with `argument` when this worker ends, later hooks first. Returns a function
 * that cancels it, to be called once. The main thread needs none, as the process ends with it.
 */
export function atThreadEnd(hook: unknown, argument: number): () => void {
  const change = (name: string): void => {
    if (!isMainThread)
      ffi().load(null).func(name, "int", ["void *", "void *", "uintptr_t"])(ffi().node.env, hook, argument);
  };
  change("napi_add_env_cleanup_hook");
  return () => change("napi_remove_env_cleanup_hook");
}
