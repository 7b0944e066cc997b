// Runs commands with the toolkit in their environment.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { execute, hipts } from "../cli/support.js";

export const projects = fileURLToPath(new URL("projects", import.meta.url));

/** The variables that `hipts exec` sets. Tests pass them on themselves, which saves starting Node for each command. */
export async function toolkitVariables(env = {}) {
  const { status, stdout, stderr } = await hipts(["env", "--format", "github"], { env });
  assert.equal(status, 0, stderr);
  const lines = stdout.trimEnd().split("\n");
  return { ...env, ...Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2))) };
}

let usual;

/**
 * Each function takes a command's words, as an array or as one text that is split at spaces. `tryIn` resolves with
 * `{ status, stdout, stderr }`. `inside` and `outside` resolve with the output of a command that must succeed, with the
 * toolkit's variables and without them.
 */
export async function commandsIn(cwd, extra = {}) {
  usual ??= toolkitVariables();
  const env = { ...(await usual), ...extra };
  const run = (words, variables) => {
    const [program, ...args] = typeof words === "string" ? words.split(" ") : words;
    return execute(program, args, { cwd, env: variables, maxBuffer: 2 ** 28 });
  };
  const succeeded = ({ status, stdout, stderr }) => {
    assert.equal(status, 0, `${stdout}\n${stderr}`);
    return stdout;
  };
  return {
    env,
    tryIn: (words, more) => run(words, { ...env, ...more }),
    inside: async (words, more) => succeeded(await run(words, { ...env, ...more })),
    outside: async (words, more) => succeeded(await run(words, more)),
  };
}
