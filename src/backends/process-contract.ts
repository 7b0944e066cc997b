// The process in which the CPU device's workers run, and in which its memory lies.
//
// For the JavaScript API that is this process. For a C program it is the program's, and the runtime is its server.

/** A function of C. Strings and typed arrays are passed as pointers, which are valid until it returns. */
export type NativeFunction = (...values: (number | boolean | string | ArrayBufferView)[]) => number;

/** A kernel's shared library, loaded. */
export interface KernelCode {
  /** Of its `HiptsKernel`. */
  readonly address: number;
  unload(): void;
}

export interface WorkerProcess {
  /** Binds a function of the workers' library. Its parameters and its result are whole numbers or pointers. */
  func(declaration: string): NativeFunction;
  /** A copy of the bytes. */
  read(address: number, bytes: number): Uint8Array;
  write(address: number, bytes: Uint8Array): void;
  /** A promise means that it is being loaded: ask again when that resolves. Throws with the loader's reason. */
  loadKernel(path: string): KernelCode | Promise<void>;
}

/** Memory that a program and its server both have, at one address. */
export interface SharedMemory {
  /** Zeroed, and aligned to 64 bytes or to its size. 0 when there is none left. */
  allocate(bytes: number): number;
  free(address: number): void;
}

/** A program that hosts the workers. `func` also binds the services that native/library/jobs.c lists. */
export interface ProgramProcess extends WorkerProcess {
  readonly id: number;
  /** The `errno` that the last function left. */
  readonly errno: number;
  readonly sharedMemory: SharedMemory;
  /** Holds the same builds of the workers' library as the program has loaded. */
  readonly libraryFolder: string;
  /** Writes to the program's standard error, wherever that leads now. */
  say(text: string): void;
  /** Called when a worker has finished work that is being waited for. */
  onWorkEnded: () => void;
}
