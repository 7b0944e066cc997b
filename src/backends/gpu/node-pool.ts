// Counts what is left of the driver's pool of kernel nodes, which all of a context's executable graphs share.
//
// Instantiating a graph that does not fit makes the driver enlarge the pool, and it waits for running kernels to do so.
// The pool never shrinks, so a large graph that is made and destroyed while the device is idle leaves room for others.

/** What the pool has at first, with CUDA 13. */
export const poolStepNodes = 4096;
/** Graphs that only make launches quicker leave this many for the program's own. */
const reservedNodes = 1024;

export class NodePool {
  #capacity = poolStepNodes;
  #taken = 0;

  fits(nodes: number): boolean {
    return this.#taken + nodes <= this.#capacity;
  }

  canSpare(nodes: number): boolean {
    return this.fits(nodes + reservedNodes);
  }

  take(nodes: number): void {
    this.#taken += nodes;
    this.#capacity = Math.max(this.#capacity, this.#taken);
  }

  giveBack(nodes: number): void {
    this.#taken -= nodes;
  }
}
