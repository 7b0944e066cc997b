// Puts off work until its result is first wanted, which keeps it out of the time that a module takes to load.

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
