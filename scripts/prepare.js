// Builds a clone. A fresh one has no compiler yet, and `npm pack` would not install it.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

// `npm ci` runs this script again once the modules are there. Standard output is left to `npm pack`.
const words = existsSync("node_modules/typescript") ? ["run", "--silent", "build"] : ["ci", "--include=dev"];
const { status } = spawnSync("npm", words, { stdio: ["ignore", process.stderr, process.stderr] });
process.exitCode = status ?? 1;
