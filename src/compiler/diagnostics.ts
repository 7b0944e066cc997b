// Turns a compiler's log into diagnostics, and a failed compile into an error.
import { type Diagnostic, HipError } from "../base/errors.js";
import { isLibraryHeader } from "../base/headers.js";
import { includeDirectory } from "../base/package.js";
import { toolFailure } from "./run-tool.js";
import { searchCccl } from "./toolchains/cccl.js";

const clangMessage = /^(.+?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)$/;
const nvrtcMessage = /^(.+?)\((\d+)\): (?:catastrophic )?(error|warning|note)(?: #[\w-]+)?: (.*)$/;
const nvrtcInstantiation = /^\s+(?:detected during )?(instantiation of .*) at line (\d+)(?: of (.+?))?\s*$/;
const builtInHeader = /hiprtc_runtime\.h$|__nv_nvrtc_builtin_header\.h$/;
const crashReport = /^PLEASE submit a bug report|error: .* failed due to signal/m;
/** Only a whole program has the runtime's functions declared. */
const hostCodeError =
  /^(?=.*\bunde(clared|fined)\b).*\b(cuda|hip)(Malloc|Memcpy|Free|DeviceSynchronize|ConfigureCall)|__hipPushCall/;
const missingCcclHeader =
  /^(?:'|(?:cannot|could not) open source file ")(thrust|cub|cuda|nv)\/[^'"]+(' file not found|")/;
/** NVRTC indents the source line that it quotes. */
const nvrtcQuoteIndent = 2;
const longestLog = 8000;

/** Reads the messages of clang, hiprtc or NVRTC that have a place in the source. */
export function parseDiagnostics(log: string): Diagnostic[] {
  const lines = log.split(/\r?\n/);
  const diagnostics: Diagnostic[] = [];
  lines.forEach((text, index) => {
    const diagnostic = fromClang(text) ?? fromNvrtc(lines, index) ?? fromInstantiation(text, diagnostics);
    if (diagnostic) diagnostics.push(diagnostic);
  });
  return diagnostics;
}

/** The warnings of a compile that succeeded, less any about the headers of hipts or of a library. */
export function parseWarnings(log: string): Diagnostic[] {
  return parseDiagnostics(log).filter((diagnostic) => diagnostic.severity === "warning" && !isInLibrary(diagnostic));
}

/**
 * clang's log, less each warning with the lines that lead to it, quote its source and add notes. With `isHidden`, only
 * some are left out.
 */
export function withoutWarnings(log: string, isHidden = (_file: string, _heading: string): boolean => true): string {
  const kept: string[] = [];
  let includedFrom: string[] = [];
  let isInWarning = false;
  for (const line of log.split("\n")) {
    if (line.startsWith("In file included from ")) {
      includedFrom.push(line);
      continue;
    }
    if (/^\S/.test(line) && !line.includes("note: ")) {
      const warning = /^(?:(.+?):\d+:\d+: )?warning: /.exec(line);
      isInWarning = warning !== null && isHidden(warning[1] ?? "", line);
    }
    if (!isInWarning) kept.push(...includedFrom, line.replace(/^\d+ warnings? and /, ""));
    includedFrom = [];
  }
  return kept.join("\n");
}

/** The error for a failed compile of the source called `name`. It opens with the first error's place. */
export function compileError(name: string, log: string): HipError {
  if (crashReport.test(log)) return toolFailure(`The compiler crashed on ${name}`, log);
  const diagnostics = parseDiagnostics(log);
  const first = diagnostics.findIndex((diagnostic) => diagnostic.severity === "error");
  let summary = `Cannot compile ${name}`;
  if (first >= 0) {
    const error = diagnostics[first]!;
    // An error inside a library's template is reported where the user's code asked for it.
    const notes = notesOf(diagnostics, first);
    const isForeign = (place: Diagnostic): boolean =>
      place.file !== name && (isLibraryHeader(place.file, [includeDirectory]) || builtInHeader.test(place.file));
    const { file, line, column } = [error, ...notes].find((place) => !isForeign(place)) ?? error;
    summary = `${file}:${line}:${column}: ${error.message}`;
    if (hostCodeError.test(error.message)) summary += ". This is host code: `hipts run` builds whole programs";
    if (missingCcclHeader.test(error.message)) summary += adviceOnCccl();
  }
  const excerpt = log.length > longestLog ? `${log.slice(0, longestLog)}\n…` : log;
  return new HipError("hipErrorInvalidSource", "compile", `${summary}\n\n${excerpt.trim()}`, { diagnostics });
}

function adviceOnCccl(): string {
  const { name, found, install, rejected } = searchCccl();
  if (found) return `. ${name} is version ${found.version} here, and HIPTS_CCCL can name another`;
  return ["", `${name} was not found`, ...rejected, `To install it: ${install}`].join(". ");
}

function notesOf(diagnostics: readonly Diagnostic[], index: number): Diagnostic[] {
  const rest = diagnostics.slice(index + 1);
  const end = rest.findIndex((diagnostic) => diagnostic.severity !== "note");
  return end < 0 ? rest : rest.slice(0, end);
}

function isInLibrary({ file }: Diagnostic): boolean {
  return isLibraryHeader(file, [includeDirectory]);
}

function fromClang(text: string): Diagnostic | undefined {
  const [, file, line, column, severity, message] = clangMessage.exec(text) ?? [];
  if (file === undefined || /^\s+\d* \| /.test(file)) return undefined;
  return diagnosticOf(severity!, message!, file, line!, Number(column));
}

function fromNvrtc(lines: readonly string[], index: number): Diagnostic | undefined {
  const [, file, line, severity, message] = nvrtcMessage.exec(lines[index]!) ?? [];
  if (file === undefined) return undefined;
  let column = 1;
  for (let next = index + 1; /^\s/.test(lines[next] ?? ""); next++) {
    if (lines[next]!.trim() !== "^") continue;
    column = lines[next]!.indexOf("^") - nvrtcQuoteIndent + 1;
    break;
  }
  return diagnosticOf(severity!, message!, file, line!, column);
}

/** NVRTC leaves out the file when it is that of the message being explained. */
function fromInstantiation(text: string, earlier: readonly Diagnostic[]): Diagnostic | undefined {
  const [, message, line, file] = nvrtcInstantiation.exec(text) ?? [];
  const explained = message && earlier.findLast((diagnostic) => diagnostic.severity !== "note");
  return explained ? diagnosticOf("note", `in ${message}`, file ?? explained.file, line!, 1) : undefined;
}

function diagnosticOf(severity: string, message: string, file: string, line: string, column: number): Diagnostic {
  return { severity: severity as Diagnostic["severity"], message, file, line: Number(line), column };
}
