// Asks clang's driver how it would call its compiler proper, so that the call can be changed.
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
    // A newer C++ library has other folders.
    return { value, dependencies: { files: [], searchPath: systemDirectories(value) } };
  });
}

function systemDirectories(command: readonly string[]): string[] {
  return command.filter((_, index) => command[index - 1]?.endsWith("-isystem"));
}
