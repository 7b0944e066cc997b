// State that belongs to the process, and so is the same for all its threads. A worker's `process.env` is only a copy.
import { ffi } from "./ffi.js";

/** Sets a variable that native libraries see, unless it is set already. Returns the value that it then has. */
function defaultNativeVariable(name: string, value: string): string {
  const libc = ffi().load(null);
  libc.func("int setenv(const char *, const char *, int)")(name, value, 0);
  return libc.func("const char *getenv(const char *)")(name);
}

/**
 * The address of memory that starts zeroed and is never freed. Every thread that asks for a name gets the same memory,
 * whoever started that thread. The first to ask leaves the address in the environment, as OpenMP's runtime does.
 */
export function processMemory(name: string, bytes: number): number {
  const libc = ffi().load(null);
  const offered: number = libc.func("uintptr_t calloc(size_t, size_t)")(bytes, 1);
  // Children inherit the variable, and one in a container may have the same id. It will not have the same layout too.
  const thisProcess = `${process.pid}_${ffi().address(libc.symbol("setenv"))}`;
  const address = Number(defaultNativeVariable(`__HIPTS_${name}_${thisProcess}`, String(offered)));
  if (address !== offered) libc.func("void free(uintptr_t)")(offered);
  return address;
}
