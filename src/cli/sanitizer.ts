// The toolkit's `compute-sanitizer`: runs a program under hipts's checker, for scripts that were written for NVIDIA's.
//
// Scripts read its summary line, and CTest counts the lines of its log, so both have the form that NVIDIA's tool gives.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cannotWrite, mismatch } from "../base/errors.js";
import { version } from "../base/package.js";
import { faultStatus } from "../checker/settings.js";
import { withScratchDirectory } from "../compiler/scratch.js";
import { runChild } from "./child.js";
import { readSanitizerLine } from "./sanitizer-options.js";

const help = `Usage: compute-sanitizer [options] PROGRAM [ARGUMENTS]
Runs a program under hipts's checker, which makes all of its checks whatever --tool says.

  --error-exitcode N    the status if a fault is found (default 66); 0 keeps the program's own
  --leak-check full     also report memory that is never freed
  --log-file FILE       write the reports and their summary there
  --prefix TEXT         what begins each of those lines
  --quiet               print no summary`;

export async function runSanitizer(words: readonly string[]): Promise<void> {
  const { command, values } = readSanitizerLine(words);
  if (values.has("help")) return console.log(help);
  if (values.has("version")) return console.log(`hipts ${version}, in the place of Compute Sanitizer`);
  if (command.length === 0) throw mismatch("The command line", "a program to run", "none");
  const status = Number(values.get("error-exitcode") ?? faultStatus()) & 255;

  await withScratchDirectory(async (folder) => {
    const log = join(folder, "reports");
    writeFileSync(log, "");
    const leaks = values.get("leak-check")?.toLowerCase() === "full";
    const ending = await runChild(command, {
      ...{ HIPTS_CHECK: "1", HIPTS_CHECK_STATUS: `${status}`, HIPTS_CHECK_LOG: log },
      ...(leaks && { HIPTS_CHECK_LEAKS: "1" }),
    });
    // Only the first line of a report is not indented.
    const reports = readFileSync(log, "utf8").match(/^\S.*(\n .*)*/gm) ?? [];
    // A fault counts even in a child process whose status the program ignores.
    process.exitCode = reports.length > 0 && status !== 0 ? status : ending.status;
    if (ending.id !== undefined) writeOutput(reports, values, ending.id);
  });
}

/** The program has printed the reports on standard error, so only a log file gets them again. */
function writeOutput(reports: readonly string[], values: ReadonlyMap<string, string>, processId: number): void {
  const logFile = values.get("log-file");
  const details = logFile === undefined ? [] : reports.flatMap((report) => `Fault: ${report}\n`.split("\n"));
  const summary = summaryOf(reports.length, values.get("tool"));
  const lines = values.has("quiet") ? details : ["COMPUTE-SANITIZER", ...details, summary];
  const text = lines.map((line) => `${values.get("prefix") ?? "========="} ${line}\n`).join("");
  if (logFile === undefined) process.stdout.write(text);
  else writeLog(expandName(logFile, processId), text);
}

function summaryOf(faults: number, tool: string | undefined): string {
  const ending = faults === 1 ? "" : "s";
  return tool?.toLowerCase() === "racecheck"
    ? `RACECHECK SUMMARY: ${faults} hazard${ending} displayed (${faults} error${ending}, 0 warnings)`
    : `ERROR SUMMARY: ${faults} error${ending}`;
}

function expandName(name: string, processId: number): string {
  return name.replaceAll(/%(?:[p%]|q\{([^}]*)\})/g, (sequence, variable?: string) => {
    if (variable !== undefined) return process.env[variable] ?? "";
    return sequence === "%p" ? `${processId}` : "%";
  });
}

function writeLog(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}
