// Runs the `hipts` command as a user would.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../compiler/support.js";

/** Resolves with `{ status, stdout, stderr }`, whatever the status. */
export function execute(program, args, { env, ...options } = {}) {
  return new Promise((resolve) => {
    const settings = { timeout: 240_000, ...options, env: { ...process.env, ...env } };
    execFile(program, args, settings, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

export function hipts(args, options) {
  return execute(process.execPath, [join(packageRoot, "dist/hipts.cjs"), ...args], options);
}
