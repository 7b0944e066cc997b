// The rules for expressions and statements that nvcc, and for host code g++, take with at most a warning.
// include/hipts/cpu/repairs.h has the templates that they write.
import { escapeComplaint } from "../../compiler/clang/escapes.js";
import { wideShiftComplaint } from "../../compiler/clang/wide-shifts.js";
import { type Complaint, noteOf } from "./complaints.js";
import { declarationOf, functionAround, startOfQualifiedName } from "./declarations.js";
import type { Round, Rule, Verdict } from "./rule.js";
import type { SourceText } from "./text.js";

export const expressionRules: readonly Rule[] = [
  {
    pattern: /^(member access into|arithmetic on a pointer to an|subscript of pointer to) incomplete type/,
    apply: checkOperandLate,
  },
  { pattern: /^explicit qualification required to use member/, apply: addThis },
  { pattern: /^cast from pointer to smaller type/, apply: narrowAddress },
  { pattern: /^arithmetic on (a pointer|pointers) to void/, apply: countBytes },
  { pattern: /^variable-sized object may not be initialized/, apply: zeroArray },
  { pattern: /^invalid value '.*'; must be positive/, apply: dropPragma },
  { pattern: new RegExp(`^${escapeComplaint}`), apply: escapeRegisterNames },
  { pattern: wideShiftComplaint, apply: widenShift },
];

/** Whether clang has found the error in the body of a template, before any use. nvcc would wait for one. */
export function isCheckedEarly(text: SourceText, token: number, complaint: Complaint): boolean {
  const around = functionAround(text, token);
  return around?.isTemplated === true && token > around.end && !noteOf(complaint, /^in instantiation of/);
}

function checkOperandLate({ text }: Round, token: number, complaint: Complaint): Verdict {
  if (!isCheckedEarly(text, token, complaint)) return undefined;
  const isMemberAccess = text.at(token) === "." || text.at(token) === "->";
  const [first, last] = isMemberAccess ? [startOfPostfix(text, token - 1), token - 1] : (complaint.ranges[0] ?? []);
  if (first === undefined || last === undefined) return undefined;
  // `__func__` has a dependent type within any template, whatever its parameters are called.
  text.insertBefore(first, "(::__hipts::DependentVoid<decltype(__func__)>(),");
  text.insertAfter(last, ")");
  return "guessed";
}

/** The first token of an expression such as `all[i].next()`, given its last. */
export function startOfPostfix(text: SourceText, last: number): number {
  const open = text.partnerOf(last);
  if (open < last) {
    const isApplied =
      /^[)\]]$/.test(text.at(open - 1)) ||
      (text.isIdentifier(open - 1) && !/^(return|else|do)$/.test(text.at(open - 1)));
    return isApplied ? startOfPostfix(text, open - 1) : open;
  }
  const first = startOfQualifiedName(text, last);
  return text.at(first - 1) === "." || text.at(first - 1) === "->" ? startOfPostfix(text, first - 2) : first;
}

/** g++ refuses these, so they pass only in code that it never sees. */
function isInDeviceCode(text: SourceText, token: number): boolean {
  const attributes = functionAround(text, token)?.attributes;
  return attributes !== undefined && (attributes.has("device") || attributes.has("global"));
}

function addThis({ text }: Round, token: number): Verdict {
  if (!isInDeviceCode(text, token)) return undefined;
  text.insertBefore(token, "this->");
  return "guessed";
}

function narrowAddress({ text }: Round, token: number, { ranges }: Complaint): Verdict {
  const last = ranges[0]?.[1];
  if (last === undefined || !isInDeviceCode(text, token)) return undefined;
  const hasCStyle = text.at(token) === "(";
  text.insertAfter(hasCStyle ? text.partnerOf(token) : text.partnerOf(last), "::__hipts::addressAsInteger(");
  text.insertAfter(last, ")");
  if (text.at(token) === "reinterpret_cast") text.replace(token, token, "static_cast");
  return "repaired";
}

function countBytes({ text }: Round, _token: number, { ranges }: Complaint): Verdict {
  for (const [first, last] of ranges) {
    text.insertBefore(first, "::__hipts::countingBytes(");
    text.insertAfter(last, ")");
  }
  return ranges.length > 0 ? "repaired" : undefined;
}

/** `int counts[n] = {0};` becomes the declaration alone, and a call that clears the array. */
function zeroArray({ text }: Round, token: number): Verdict {
  const { start, end } = declarationOf(text, text.bracketsAround(token).at(-1) ?? token);
  const statement = text.spelling(start, text.after(end + 1));
  const name =
    /^(?:(?:bool|char|short|int|long|unsigned|float|double|\w+_t)[ *]+)+(\w+) ?\[[^=,]*= ?\{ ?(0|0\.0*f?|false)? ?\} ?; ?$/.exec(
      statement,
    )?.[1];
  if (name === undefined) return undefined;
  text.replace(end, text.partnerOf(end + 1), `; __builtin_memset(${name}, 0, sizeof ${name})`);
  return "repaired";
}

function dropPragma({ text }: Round, token: number): Verdict {
  if (!text.at(token).startsWith("#")) return undefined;
  text.replace(token, token, "");
  return "repaired";
}

/** nvcc takes `%name` in an `asm` statement for a register, where clang needs `%%name`. */
function escapeRegisterNames({ text }: Round, token: number): Verdict {
  const open = text.bracketsAround(token).at(-1) ?? token;
  for (let index = open + 1; text.at(index).endsWith('"'); index++) {
    const escaped = text.at(index).replace(/%%|%(?=[A-Za-z_$])/g, "%%");
    if (escaped !== text.at(index)) text.replace(index, index, escaped);
  }
  return "guessed";
}

/** See wide-shifts.ts, which does the same for a file that needs no other repair. */
function widenShift({ text }: Round, token: number): Verdict {
  if (text.at(token + 2) === "=") return undefined;
  text.insertAfter(token + 1, `::__hipts::WideShift() ${text.at(token).repeat(2)}`);
  return "repaired";
}
