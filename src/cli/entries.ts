// What the bundle runs: a program's server, one of the toolkit's programs, or else the `hipts` command.
import { keepCompiledCode } from "../compiler/cache/index.js";

process.on("exit", keepCompiledCode);
if (process.argv[2] === "--serve") void import("../capi/server-main.js");
else if (process.argv[2] === "--tool") void import("./tool.js");
else void import("./main.js");
