// The notation of the table. A list is words between spaces; braces give alternatives, so `Get{,Async}` is two words;
// and `From=To` says that HIP's name goes on differently after its prefix.

/** A CUDA name and HIP's name for the same thing. */
export type Twin = readonly [cuda: string, hip: string];

/** The words of a list, with their braces multiplied out. */
export function expand(list: string): string[] {
  return list.split(/\s+/).filter(Boolean).flatMap(expandWord);
}

function expandWord(word: string): string[] {
  const open = word.indexOf("{");
  if (open < 0) return [word];
  const choices: string[] = [];
  let start = open + 1;
  let at = open;
  for (let depth = 1; depth > 0; ) {
    const character = word[++at];
    if (character === undefined) throw new Error(`unclosed brace in ${word}`);
    if (character === "{") depth++;
    if (character === "}") depth--;
    if (depth > (character === "," ? 1 : 0)) continue;
    choices.push(word.slice(start, at));
    start = at + 1;
  }
  return choices.flatMap((choice) => expandWord(word.slice(0, open) + choice + word.slice(at + 1)));
}

/** Names that differ in their prefix. `cudaPrefixes` is a list. */
export function prefixed(cudaPrefixes: string, hipPrefix: string, list: string): Twin[] {
  const members = renamed(list);
  return expand(cudaPrefixes).flatMap((prefix) => members.map(([from, to]): Twin => [prefix + from, hipPrefix + to]));
}

/** Whole names, each written `cudaName=hipName`. */
export function renamed(list: string): Twin[] {
  return expand(list).map((word) => {
    const [from, to = from] = word.split("=");
    return [from!, to!];
  });
}

/**
 * Constants that all three APIs have: with `stem` "EventFlag" and the member "BlockingSync", the runtime's
 * `cudaEventFlagBlockingSync`, HIP's `hipEventFlagBlockingSync` and `driverPrefix` followed by `BLOCKING_SYNC`.
 */
export function constants(stem: string, driverPrefix: string, list: string): Twin[] {
  return [...prefixed(`cuda${stem}`, `hip${stem}`, list), ...driverConstants(stem, driverPrefix, list)];
}

/** As `constants`, for those that the runtime API lacks or spells in its own way. */
export function driverConstants(stem: string, driverPrefix: string, list: string): Twin[] {
  return renamed(list).map(([from, to]) => [driverPrefix + upperSnakeCase(from), `hip${stem}${to}`]);
}

function upperSnakeCase(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])/g, "_").toUpperCase();
}

/** The same twins, under each of the CUDA suffixes in the list `suffixes`: HIP has no `_v2`, `_st` or `_enum`. */
export function suffixed(suffixes: string, twins: readonly Twin[]): Twin[] {
  const endings = ["", ...expand(suffixes)];
  return twins.flatMap(([cuda, hip]) => endings.map((ending): Twin => [cuda + ending, hip]));
}

/** Matches the words of a list, in which `*` stands for any letters, digits and underscores and `#` for a number. */
export function matcher(list: string): RegExp {
  const symbols: Record<string, string> = { "{": "(?:", "}": ")", ",": "|", "*": "\\w*", "#": "\\d+", ".": "\\." };
  const words = list.trim().split(/\s+/).join(",");
  return new RegExp(`^(?:${words.replace(/[{},*#.]/g, (symbol) => symbols[symbol]!)})$`);
}
