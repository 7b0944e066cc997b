// Temporary folders, settings and child processes for the compiler's tests.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

/** A folder, with a space and an accent in its name, that lasts as long as the test. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hipts tést "));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents, { mode: 0o755 });
  }
}

/** Sets variables for the rest of the test. An empty one counts as unset. */
export function setEnvironment(t, variables) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  t.after(() => {
    for (const name of Object.keys(variables)) {
      if (name in before) process.env[name] = before[name];
      else delete process.env[name];
    }
  });
}

/** Runs a module's text in a new Node process, which can import "#internal/...". Resolves with what it prints. */
export async function runScript(text, variables = {}) {
  const options = { cwd: packageRoot, env: { ...process.env, ...variables }, timeout: 60_000 };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", text], options);
  return stdout.trim();
}
