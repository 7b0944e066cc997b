// Rewrites the spellings that nvcc reads and clang cannot parse. None of them means anything else in C++, so they are
// found from the tokens alone.
import { attributesAt } from "./declarations.js";
import type { SourceText } from "./text.js";

const unrollPragma = /^#\s*pragma\s+(no)?unroll\b/;

export function respell(text: SourceText): void {
  text.tokens.forEach((token, index) => {
    if (token === "<") respellLaunch(text, index);
    else if (token === "__attribute__") moveStandardAttributes(text, index);
    else if (/^(asm|__asm|__asm__)$/.test(token)) separateOperands(text, index);
    else if (token[0] === "#" && unrollPragma.test(token)) dropIdleUnroll(text, index);
  });
}

/** `kernel << <{2, 2}, 32 >> > ()` becomes `kernel <<<dim3{2, 2}, 32 >>> ()`. */
function respellLaunch(text: SourceText, open: number): void {
  if (!text.reads(open, "<", "<", "<") || !text.touchesNext(open) || text.at(open - 1) === "operator") return;
  let close = open + 3;
  for (; !text.reads(close, ">", ">", ">", "("); close = text.after(close)) {
    if (/^[;)\]}]?$/.test(text.at(close))) return;
  }
  if (!text.touchesNext(open + 1)) text.replace(open, open + 2, "<<<");
  if (text.touchesNext(close) && !text.touchesNext(close + 1)) text.replace(close, close + 2, ">>>");
  const starts = text.outerTokens(open + 3, close).filter((index) => index === open + 3 || text.at(index - 1) === ",");
  for (const [position, start] of starts.entries()) {
    // After the grid and the block come the bytes of shared memory and the stream.
    if (position < 2 && text.at(start) === "{") text.insertBefore(start, "::dim3");
    else if (text.reads(start, "{", "}")) text.replace(start, start + 1, "0");
  }
}

/** In `__shared__ alignas(16) float tile[4]` or `__device__ [[nodiscard]] int f()`, clang needs the other order. */
function moveStandardAttributes(text: SourceText, first: number): void {
  const beginsDeclaration = /^([;{}>:]?|#.*)$/.test(text.at(first - 1));
  if (
    !beginsDeclaration ||
    !attributesAt(text, first).some(([name]) => /^(host|device|global|shared|constant|managed)$/.test(name))
  )
    return;
  let next = first;
  while (text.at(next) === "__attribute__") next = text.after(next + 1);
  let end = next;
  while (text.at(end) === "alignas" || text.reads(end, "[", "["))
    end = text.after(text.at(end) === "[" ? end : end + 1);
  if (end === next) return;
  text.insertAfter(end - 1, text.spelling(first, next - 1));
  text.replace(first, next - 1, "");
}

/** nvcc needs no comma between the operands of an `asm` statement, as in `"r"(value) "l"(address)`. */
function separateOperands(text: SourceText, keyword: number): void {
  const open = text.at(keyword + 1) === "(" ? keyword + 1 : keyword + 2;
  if (text.at(open) !== "(") return;
  for (const index of text.outerTokens(open + 1, text.partnerOf(open))) {
    if (text.at(index) === "(" && text.at(text.after(index)).startsWith('"'))
      text.insertAfter(text.partnerOf(index), ",");
  }
}

/** nvcc ignores a `#pragma unroll` that no loop follows directly. */
function dropIdleUnroll(text: SourceText, pragma: number): void {
  if (!/^(for|while|do)$/.test(text.at(pragma + 1))) text.replace(pragma, pragma, "");
}
