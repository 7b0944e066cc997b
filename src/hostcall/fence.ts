// Orders the host's plain accesses to the channel. One fence for many slots costs far less than an atomic access to each.

const word = new Int32Array(new SharedArrayBuffer(4));
/** An x86 processor keeps these orders by itself, so there only the compiler has to be held back. */
const keepsOrder = process.arch === "x64";

/** No load passes an earlier load here, and no store passes an earlier load or store. */
export function fence(): void {
  if (!keepsOrder) Atomics.store(word, 0, 0);
  Atomics.load(word, 0);
}
