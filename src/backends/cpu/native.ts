// Builds the workers' library (native/cpu) on first use, and binds it to this thread.
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { HipError, messageOf } from "../../base/errors.js";
import { ffi } from "../../base/ffi.js";
import { nativeDirectory } from "../../base/package.js";
import { cachedFile, digestOf } from "../../compiler/cache/index.js";
import { runToolOrThrow, toolFailure } from "../../compiler/run-tool.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import { workerCount } from "./properties.js";

/** The functions of native/cpu, which says what each does. Queues are known by their addresses. */
export interface NativePool {
  /** For binding what a build adds. */
  readonly library: ReturnType<ReturnType<typeof ffi>["load"]>;
  readonly client: number;
  /** The first thread to open a CPU device decides this for the process. */
  readonly workers: number;
  /** What to call when a worker wakes this thread. The process stays alive while there is any. */
  addSleeper(onWake: () => void): void;
  removeSleeper(onWake: () => void): void;
  allocate(bytes: number): number;
  free(address: number): number;
  createQueue(priority: number): number;
  disposeQueue(queue: number): void;
  submit(queue: number, ticket: number): void;
  await(queue: number, ticket: number, maySpin: boolean): boolean;
  abort(queue: number, ticket: number): void;
  nudge(): void;
  /** Says that a thread besides the event loop takes turns with the workers, as a program's `main` does. */
  addHostThread(): void;
}

const flags = [
  ...["-std=gnu11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden"],
  // Fibres jump down the stack as well as up, which these checks forbid.
  ...["-U_FORTIFY_SOURCE", "-fno-stack-protector"],
  // The workers outlive the thread that loaded them, and must not enter the dynamic linker from a kernel.
  "-Wl,-z,nodelete,-z,now",
];

/** Each is a pool of its own. */
const builds = {
  plain: { folders: ["cpu"], flags, workers: workerCount },
  checked: { folders: ["cpu", "check"], flags: [...flags, "-DHIPTS_CHECK"], workers: (): number => 1 },
} as const;
type Build = (typeof builds)[keyof typeof builds];

const loading = new Map<Build, Promise<NativePool>>();

export function loadNativePool(name: keyof typeof builds = "plain"): Promise<NativePool> {
  const chosen = builds[name];
  if (!loading.has(chosen)) {
    const pool = build(chosen).then((path) => bind(path, chosen.workers()));
    loading.set(chosen, pool);
    pool.catch(() => loading.delete(chosen));
  }
  return loading.get(chosen)!;
}

async function build({ folders, flags }: Build): Promise<string> {
  const clang = await findClang();
  const directories = folders.map((folder) => join(nativeDirectory, folder));
  const files = directories.flatMap((directory) => readdirSync(directory).map((name) => join(directory, name)));
  const digests = [join(nativeDirectory, "kernel_abi.h"), ...files].map((file) => digestOf(readFileSync(file)));
  return cachedFile(["cpu pool", clang.identity, flags, digests], ".so", async (output) => {
    const sources = files.filter((file) => file.endsWith(".c"));
    // As one unit, it builds sooner and inlines across files.
    const includes = sources.flatMap((source) => ["-include", source]);
    await runToolOrThrow(clang.path, [...flags, ...includes, "-x", "c", "-", "-o", output], { input: "" });
    return undefined;
  });
}

function bind(path: string, wantedWorkers: number): NativePool {
  const sleepers = new Set<() => void>();
  const onWake = (): void => {
    for (const sleeper of sleepers) sleeper();
  };
  const exports = { name: "hipts", onWake, client: 0 };
  // A thread that ends cleans up its modules last first, and the workers must stop before koffi unloads their kernels.
  const koffi = ffi();
  try {
    process.dlopen({ exports }, path);
  } catch (cause) {
    throw toolFailure(`Cannot load the CPU device's library: ${messageOf(cause)}`, "", cause);
  }
  const { client } = exports;
  const library = koffi.load(path);
  const workers: number = library.func("int hipts_start_pool(int, int)")(wantedWorkers, availableParallelism());
  if (client === 0 || workers === 0) {
    throw new HipError("hipErrorOperatingSystem", "limit", "The system refused to start the CPU device's threads");
  }
  const keepAlive = library.func("void hipts_keep_alive(uintptr_t, bool)");
  return {
    library,
    client,
    workers,
    addSleeper(sleeper: () => void): void {
      if (sleepers.size === 0) keepAlive(client, true);
      sleepers.add(sleeper);
    },
    removeSleeper(sleeper: () => void): void {
      if (sleepers.delete(sleeper) && sleepers.size === 0) keepAlive(client, false);
    },
    allocate: library.func("uintptr_t hipts_allocate(uintptr_t, size_t)").bind(undefined, client),
    free: library.func("size_t hipts_free(uintptr_t, uintptr_t)").bind(undefined, client),
    createQueue: library.func("uintptr_t hipts_create_queue(uintptr_t, int)").bind(undefined, client),
    disposeQueue: library.func("void hipts_dispose_queue(uintptr_t)"),
    submit: library.func("void hipts_submit(uintptr_t, uint64_t)"),
    await: library.func("bool hipts_await(uintptr_t, uint64_t, bool)"),
    abort: library.func("void hipts_abort(uintptr_t, uint64_t)"),
    addHostThread: library.func("void hipts_add_host_thread()"),
    nudge: library.func("void hipts_nudge()"),
  };
}
