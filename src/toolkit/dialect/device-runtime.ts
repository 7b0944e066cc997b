// The rules for launches and calls of the runtime in device code, which nvcc takes in relocatable device code.
// include/hipts/cpu/device_runtime.h has the templates that they write.
import { type Complaint, noteOf } from "./complaints.js";
import { startOfQualifiedName, startOfTemplateId } from "./declarations.js";
import { startOfPostfix } from "./expressions.js";
import type { Round, Rule, Verdict } from "./rule.js";
import type { SourceText } from "./text.js";

const scope = "::__hipts::deviceRuntime";
const functions = [
  "(Get|PeekAt)LastError|GetError(Name|String)|GetDevice(Count)?|DeviceGet(Limit|Attribute)|RuntimeGetVersion",
  "Stream(CreateWithFlags|Destroy|WaitEvent)|Event(CreateWithFlags|Record(WithFlags)?|Destroy)",
  "Malloc|Free|Mem(cpy|set)(2D)?Async",
].join("|");

/** The two clangs complain of different parts of a launch, and in different words. */
export const deviceRuntimeRules: readonly Rule[] = [
  {
    pattern: /^(device-side kernel call|reference to __host__ function '__hipPushCallConfiguration')/,
    apply: (round, token) => wrapLaunch(round, token),
  },
  { pattern: /^reference to __global__ function /, apply: hideKernel },
  {
    pattern: new RegExp(`^(no matching function for call to|reference to __host__ function) 'cuda(${functions})[<'_]`),
    apply: redirectCall,
  },
  {
    pattern: /^no matching function for call to /,
    apply: (round, token, complaint) =>
      noteOf(complaint, /not viable: call to __global__ function from/) && hideKernel(round, token),
  },
];

/** `kernel<<<grid, block>>>(arguments)` goes into a lambda. `open` is the first of its chevrons. */
function wrapLaunch({ text, isRelocatable }: Round, open: number): Verdict {
  if (!isRelocatable || !text.reads(open, "<", "<", "<")) return undefined;
  let close = open + 3;
  while (close < text.tokens.length && !text.reads(close, ">", ">", ">", "(")) close = text.after(close);
  const first = startOfPostfix(text, startOfTemplateId(text, open - 1));
  // What is wrong with a launch that has been wrapped is the program's own mistake.
  if (text.reads(first - 3, "InLaunch", ")", "{")) return undefined;
  text.insertBefore(first, `${scope}::launchFromDevice([&](${scope}::InLaunch) {`);
  text.insertAfter(text.partnerOf(close + 3), "; })");
  return "repaired";
}

/** A kernel's name either begins a launch, or gives its address. */
function hideKernel(round: Round, token: number): Verdict {
  const { text } = round;
  const name = endOfQualifiedName(text, token);
  const last = endOfTemplateId(text, name);
  if (text.reads(last + 1, "<", "<", "<")) return wrapLaunch(round, last + 1);
  if (!round.isRelocatable || text.at(last + 1) === "(") return undefined;
  const first = startOfQualifiedName(text, name);
  const start = text.at(first - 1) === "&" ? first - 1 : first;
  text.insertBefore(start, `${scope}::kernelAddress<`);
  text.insertAfter(last, ">");
  return "repaired";
}

function endOfQualifiedName(text: SourceText, token: number): number {
  if (text.at(token) === "::" || text.at(token) === "&") return endOfQualifiedName(text, token + 1);
  return text.at(token + 1) === "::" ? endOfQualifiedName(text, token + 2) : token;
}

function endOfTemplateId(text: SourceText, name: number): number {
  if (text.at(name + 1) !== "<" || text.reads(name + 1, "<", "<", "<")) return name;
  let last = name + 1;
  for (let depth = 1; depth > 0 && last < text.tokens.length; ) {
    last = text.after(last);
    depth += Number(text.at(last) === "<") - Number(text.at(last) === ">");
  }
  return last;
}

function redirectCall({ text, isRelocatable }: Round, token: number, complaint: Complaint): Verdict {
  const isFromDevice = complaint.message.startsWith("reference") || noteOf(complaint, /call to __host__ function from/);
  if (!isRelocatable || !isFromDevice) return undefined;
  const name = endOfQualifiedName(text, token);
  // With a default stream for each thread, a macro has given the name a suffix. In parentheses, it is not looked up by
  // its arguments, which would find the host's function again.
  text.replace(startOfQualifiedName(text, name), name, `(${scope}::${text.at(name).replace(/_pt\w*$/, "")})`);
  return "repaired";
}
