// Assertions for what the compiler's passes promise one another. A failure is a fault in hipts, never in a kernel.

export function invariant(holds: unknown, expectation: string): asserts holds {
  if (!holds) throw new Error(`A fault in hipts's compiler: expected that ${expectation}`);
}

/** The value, which an invariant says is there. */
export function present<Item>(value: Item | undefined, expectation: string): Item {
  invariant(value !== undefined, expectation);
  return value;
}
