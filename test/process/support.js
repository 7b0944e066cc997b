// Builds the programs in programs/ with hipts's nvcc, and watches their processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { folderWith } from "../compiler/support.js";
import { commandsIn } from "../toolkit/support.js";

export const source = (name) => fileURLToPath(new URL(`programs/${name}`, import.meta.url));

/** A folder to build in, which lasts as long as the suite, and the commands of `commandsIn` for it. */
export function workshop() {
  const folder = mkdtempSync(join(tmpdir(), "hipts library "));
  after(() => rmSync(folder, { recursive: true }));
  return { folder, commands: () => commandsIn(folder) };
}

export async function until(condition) {
  while (!condition()) await setTimeout(5);
}

function readOrNothing(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Starts a program with a temporary folder of its own, by which all processes that come from it can be told. */
export function watch(t, [program, ...args], env = {}) {
  const temporary = folderWith(t);
  const child = spawn(program, args, { env: { ...process.env, ...env, TMPDIR: temporary }, detached: true });
  t.after(() => child.kill("SIGKILL"));
  const others = () =>
    readdirSync("/proc").filter(
      (id) => Number(id) !== child.pid && readOrNothing(`/proc/${id}/environ`).includes(`TMPDIR=${temporary}\0`),
    );
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  const [stderr, closed] = [text(child.stderr), once(child, "close")];
  return {
    child,
    others,
    server: () => Number(others().find((id) => readOrNothing(`/proc/${id}/cmdline`).includes("--serve"))),
    ready: () => until(() => stdout.includes("ready\n")),
    ended: async () => {
      const [status, signal] = await closed;
      return { status: status ?? signal, stdout, stderr: await stderr };
    },
    hasTemporaryFiles: () => readdirSync(temporary).length > 0,
    nothingIsLeft: () => until(() => others().length === 0 && readdirSync(temporary).length === 0),
  };
}
