// The options of `hipts run`. They are read here, since loading the library that reads the other commands' options
// would be a good part of a cached program's time.
import { invalidValue } from "../base/errors.js";

export const runOptions = {
  "--device <id>": "cpu, gpu, nvidia:1 and so on (default: HIPTS_DEVICE, else the first GPU, else the CPU)",
  "--warp-size <lanes>": "32 or 64, on the CPU device",
  "--check": "look for memory errors and races, on the CPU device; the status is 66 if there are any",
  "--seed <number>": "check, with blocks and warps in an order that this number decides",
  "--leaks": "check, and report memory that is never freed too",
} as const;

export interface RunLine {
  /** The files and the compiler's flags. */
  readonly buildWords: string[];
  /** What follows `--`, which is the program's, even `--help`. */
  readonly args: string[];
  device?: string;
  warpSize?: 32 | 64;
  check?: true;
  seed?: number;
  leaks?: true;
}

export function readRunLine(words: readonly string[]): RunLine {
  const rest = [...words];
  const line: RunLine = { buildWords: [], args: rest };
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const [name = "", joined] = word.split(/=(.*)/s);
    const value = (pattern: RegExp, expected: string): string => {
      const text = joined ?? rest.shift() ?? "";
      if (!pattern.test(text)) throw invalidValue(name, expected, text);
      return text;
    };
    if (name === "--device") line.device = value(/./, "a device, such as cpu");
    else if (name === "--warp-size") line.warpSize = Number(value(/^(32|64)$/, "32 or 64")) as 32 | 64;
    else if (name === "--seed") line.seed = Number(value(/^\d+$/, "a whole number"));
    else if (word === "--check") line.check = true;
    else if (word === "--leaks") line.leaks = true;
    else line.buildWords.push(word);
  }
  return line;
}

export function asksForHelp(words: readonly string[]): boolean {
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  return own.length === 0 || own.includes("--help") || own.includes("-h");
}
