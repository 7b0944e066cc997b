// Runs every *.test.js under test/, or only those whose path contains one of the arguments.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { toolSettings } from "./local-tools.js";

// The command and the library run from bundles, which must have the latest of native/ and of what `tsc` wrote.
await import("./bundle.js");

const root = fileURLToPath(new URL("../test", import.meta.url));
const filters = process.argv.slice(2);
const files = readdirSync(root, { recursive: true })
  .filter((file) => file.endsWith(".test.js"))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .map((file) => join(root, file));
if (files.length === 0) throw new Error(`No test file matches ${filters.join(", ")}`);

// A test may reach the objects that "hipts" gives it through "#internal/", so both must be the same modules. The programs
// that tests start, such as the examples in the docs, get the bundle.
const flags = [
  "--conditions=hipts-unbundled",
  "--test",
  "--test-reporter=spec",
  `--test-concurrency=${Math.min(availableParallelism(), 8)}`,
];
const env = { HIPTS_VERIFY_IR: "1", ...process.env, ...toolSettings() };
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit", env }).status ?? 1;
