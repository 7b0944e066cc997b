// Asks clang's driver how it would call its compiler proper, so that the call can be changed.
import { existsSync } from "node:fs";
import { cachedValue } from "../cache/index.js";
import { runTool, toolFailure } from "../run-tool.js";
import type { Clang } from "../toolchains/clang.js";

/** The arguments of `clang -cc1` for these of the driver, less the output, the language and the input. */
export function cc1Command(clang: Clang, driverArguments: readonly string[]): Promise<string[]> {
  return cachedValue(["cc1 command", clang.identity, driverArguments], async () => {
    const { stderr } = await runTool(clang.path, [...driverArguments, "-###", "-"]);
    const words = /^.* "-cc1" .*$/m.exec(stderr)?.[0].match(/"(\\.|[^"\\])*"/g);
    const errors = stderr.match(/^\S+ error: .*$/gm)?.join("\n");
    if (!words || errors) throw toolFailure(`${clang.path} cannot compile with these flags`, errors ?? stderr);
    const command = words.map((word) => word.slice(1, -1).replace(/\\(.)/g, "$1"));
    const value = command.slice(1, command.lastIndexOf("-o")).filter((word) => !/-compilation-dir=/.test(word));
    // The command names the folders of the C++ library, which change when one is installed or removed.
    const folders = systemDirectories(value).flatMap((folder) => [folder, `${folder}/c++`]);
    return { value, dependencies: { files: folders.filter(existsSync), searchPath: [] } };
  });
}

function systemDirectories(command: readonly string[]): string[] {
  return command.filter((_, index) => command[index - 1]?.endsWith("-isystem"));
}

/** Removes some flags, each with as many words after it as `counts` says. */
export function withoutFlags(args: readonly string[], counts: Readonly<Record<string, number>>): string[] {
  const kept: string[] = [];
  let skipped = 0;
  for (const word of args) {
    if (skipped > 0) skipped--;
    else if (Object.hasOwn(counts, word)) skipped = counts[word] ?? 0;
    else kept.push(word);
  }
  return kept;
}

/** Less the flag that says what to generate. */
export function withoutAction(args: readonly string[]): string[] {
  return withoutFlags(args, { "-emit-obj": 0, "-emit-llvm": 0 });
}
