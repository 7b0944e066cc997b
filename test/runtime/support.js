// What the runtime's tests share.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HipError } from "hipts";

export const kernelsFile = new URL("kernels.hip", import.meta.url);
export const oneThread = { grid: 1, block: 1 };

const modules = new WeakMap();

/** The shared kernels by name, and their `module`, compiled once for each device. */
export async function kernelsOn(device) {
  if (!modules.has(device)) modules.set(device, device.compileFile(kernelsFile));
  const module = await modules.get(device);
  return { module, ...Object.fromEntries(module.kernelNames.map((name) => [name, module.kernel(name)])) };
}

/** A matcher for `assert.throws` and `assert.rejects`. */
export function hipError(kind, pattern, code) {
  return (error) => {
    assert.ok(error instanceof HipError, `not a HipError: ${error?.stack}`);
    assert.match(error.message, pattern);
    assert.equal(error.kind, kind);
    if (code) assert.equal(error.code, code);
    return true;
  };
}

/** Holds a stream until the returned function is called. */
export function hold(stream, accesses) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  stream.launchHostFunction(() => released, accesses);
  return release;
}

export async function isPending(promise) {
  const late = new Promise((resolve) => setTimeout(resolve, 30, true));
  return Promise.race([promise.then(() => false), late]);
}

export async function values(buffer, options) {
  return [...(await buffer.read(options))];
}

/** What `step` and `mix` compute. */
export function stepped(start, ...salts) {
  return salts.reduce((value, salt) => (Math.imul(value, 31) + salt) >>> 0, start);
}

export function scratchDirectory(t) {
  const directory = mkdtempSync(join(tmpdir(), "hipts-test-"));
  t.after(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** Runs a module in a process of its own, with `openDevice`, `kernelsOn` and `id` in scope. */
export function runScript(id, body, { env, flags = [] } = {}) {
  const source = `import { openDevice } from "hipts";
    import { kernelsOn, oneThread } from ${JSON.stringify(import.meta.url)};
    const id = ${JSON.stringify(id)};
    ${body}`;
  const options = { env: { ...process.env, ...env }, cwd: new URL(".", import.meta.url), timeout: 100_000 };
  return new Promise((resolve) => {
    execFile(process.execPath, [...flags, "--input-type=module", "-e", source], options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** As `runScript`, and gives the standard output of a run that must succeed. */
export async function outputOf(id, body, options) {
  const { status, stdout, stderr } = await runScript(id, body, options);
  assert.equal(status, 0, stderr);
  return stdout.trim();
}
