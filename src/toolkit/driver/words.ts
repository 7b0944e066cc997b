// Splits the text of option files and of nvcc's lists into words, and quotes words for a shell.
import { readFileSync } from "node:fs";
import { badCommand, cannotRead } from "../../base/errors.js";

const mostNestedFiles = 32;

/** As a shell would split it: at white space outside quotes, with quotes and backslashes then removed. */
export function splitWords(text: string): string[] {
  const words = text.replaceAll(/\\\r?\n/g, "").match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/gs) ?? [];
  return words.map((word) =>
    word.replaceAll(
      /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/gs,
      (_, escaped?: string, doubled?: string, single?: string) =>
        escaped ?? single ?? doubled?.replaceAll(/\\(["\\$`])/g, "$1") ?? "",
    ),
  );
}

/** As nvcc splits a list: at commas outside double quotes. A backslash protects the next character, and quotes stay. */
export function splitList(text: string): string[] {
  const items = text.match(/(?:\\.|"(?:\\.|[^"\\])*"|[^,])+/gs) ?? [];
  return items.map((item) =>
    item.replaceAll(/"(?:\\.|[^"\\])*"|\\(.)/gs, (whole, escaped?: string) => escaped ?? whole),
  );
}

/** The words in a file of options. `depth` counts the files that led to it. */
export function wordsOfFile(path: string, depth: number): string[] {
  if (depth >= mostNestedFiles) throw badCommand(`The file of options ${path} includes itself`);
  return splitWords(new TextDecoder().decode(readInput(path)));
}

/** Puts the words of each `@FILE` in its place. */
export function withResponseFiles(words: readonly string[], depth = 0): string[] {
  return words.flatMap((word) =>
    word.startsWith("@") ? withResponseFiles(wordsOfFile(word.slice(1), depth), depth + 1) : word,
  );
}

export function readInput(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

/** A command as `-v` shows it. Paths are always in double quotes, as CMake expects from nvcc. */
export function showCommand(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w+=,.:-]+$/.test(word) ? word : `"${word.replaceAll(/["\\$`]/g, "\\$&")}"`))
    .join(" ");
}
