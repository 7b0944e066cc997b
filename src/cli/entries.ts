// What the bundle runs: a program's server, or else the `hipts` command.
import { keepCompiledCode } from "../compiler/cache/index.js";

process.on("exit", keepCompiledCode);
void (process.argv[2] === "--serve" ? import("../capi/server-main.js") : import("./main.js"));
