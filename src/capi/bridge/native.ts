// Binds the server's native side, native/server, which says what each function does.
import { join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { ffi } from "../../base/ffi.js";
import { toolFailure } from "../../compiler/run-tool.js";

export const serverFileName = "libhipts-server.so";

export interface NativeServer {
  /** Called on the event loop when the server is away, and a call has come or work has ended. */
  onWake: () => void;
  attach(scratchPrefix: string): number;
  offer(scratchPrefix: string): number;
  launch(argv: readonly (string | null)[], descriptors: Int32Array, count: number, symbolizer: string): number;
  take(patience: number): number;
  defer(slot: number): void;
  answer(slot: number): void;
  sendOnErrand(slot: number): void;
  runJobs(slot: number): void;
  withdrawPermits(): void;
}

/** Called once. The process then stays alive until its program ends. */
export function loadNativeServer(libraryFolder: string): NativeServer {
  const path = join(libraryFolder, serverFileName);
  try {
    process.dlopen({ exports: { name: "hipts", onWake: (): void => server.onWake() } }, path);
  } catch (cause) {
    throw toolFailure(`Cannot load the library of the runtime's server: ${messageOf(cause)}`, "", cause);
  }
  const library = ffi().load(path);
  const server: NativeServer = {
    onWake(): void {},
    attach: library.func("uintptr_t hipts_attach(const char*)"),
    offer: library.func("uintptr_t hipts_offer(const char*)"),
    launch: library.func("int hipts_launch(const char**, const int*, int, const char*)"),
    take: library.func("uint32_t hipts_take(int)"),
    defer: library.func("void hipts_defer(int)"),
    answer: library.func("void hipts_answer(int)"),
    sendOnErrand: library.func("void hipts_send_on_errand(int)"),
    runJobs: library.func("void hipts_run_jobs(int)"),
    withdrawPermits: library.func("void hipts_withdraw_permits()"),
  };
  return server;
}
