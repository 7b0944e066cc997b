// `hipts exec` and `hipts env`: put the toolkit in a command's environment, or in the user's own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync, statSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { invalidValue, messageOf } from "../base/errors.js";
import { quoteForShell, toolkitVariables } from "../toolkit/folder/environment.js";
import { prepareToolkit } from "../toolkit/folder/index.js";

/** A terminal sends these to the command as well, so they are only passed on when there is none. */
const terminalSignals: readonly NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const forwardedSignals: readonly NodeJS.Signals[] = [...terminalSignals, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
/** As a shell has them. */
const Status = { cannotRun: 126, notFound: 127, firstSignal: 128 } as const;

export async function execCommand([command = "", ...args]: readonly string[], flags: { check?: true }): Promise<void> {
  const env = { ...process.env, ...toolkitVariables(await prepareToolkit()), ...(flags.check && { HIPTS_CHECK: "1" }) };
  const child = spawn(command, args, { stdio: "inherit", env });
  for (const signal of forwardedSignals) {
    process.on(signal, () => (terminalSignals.includes(signal) && isatty(0) ? undefined : child.kill(signal)));
  }
  try {
    const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    process.exitCode = status ?? Status.firstSignal + constants.signals[signal];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    console.error(`hipts: Cannot run ${command}: ${isMissing ? "there is no such command" : messageOf(error)}`);
    process.exitCode = isMissing ? Status.notFound : Status.cannotRun;
  }
}

export async function envCommand({ format }: { format?: "sh" | "github" }): Promise<void> {
  const line = (format ?? (writesToGitHub() ? "github" : "sh")) === "sh" ? shellLine : gitHubLine;
  const variables = Object.entries(toolkitVariables(await prepareToolkit()));
  console.log(variables.map(([name, value]) => line(name, value)).join("\n"));
}

function shellLine(name: string, value: string): string {
  return `export ${name}=${quoteForShell(value)}`;
}

/** GitHub Actions takes the rest of a line as it stands, with any quotes. */
function gitHubLine(name: string, value: string): string {
  if (/[\r\n]/.test(value)) throw invalidValue(name, "one line", value);
  return `${name}=${value}`;
}

function writesToGitHub(): boolean {
  const file = process.env.GITHUB_ENV && statSync(process.env.GITHUB_ENV, { throwIfNoEntry: false });
  const output = fstatSync(process.stdout.fd);
  return Boolean(file && file.dev === output.dev && file.ino === output.ino);
}
