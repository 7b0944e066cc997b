// Headers written for AMD's GPUs hold `asm` statements whose operands are in its registers. The CPU device has no such
// registers, so clang rejects the header, even if no kernel comes to those statements.

export const constraintComplaint = /invalid (in|out)put constraint '[=+&]*[vsa]' in asm/;

const statementStart = /\b(?:asm|__asm|__asm__)(?:\s+(?:volatile|__volatile|__volatile__))?\s*\(/g;
const amdConstraint = /"([=+&]*)[vsa]"(?=\s*\()/g;

/**
 * Mends such statements, and leaves each line where it was. One with no instruction only hides values from the
 * optimiser, which any register can do. The others lose their operands, and a kernel that comes to one is refused
 * by the name of its instruction.
 */
export function withoutAmdOperands(source: string): string {
  let [mended, done] = ["", 0];
  for (const { index, 0: opening } of source.matchAll(statementStart)) {
    const start = index + opening.length;
    const operands = start < done ? undefined : operandsAfter(source, start);
    if (!operands) continue;
    const text = source.slice(operands.start, operands.end);
    const inAnyRegister = text.replaceAll(amdConstraint, '"$1r"');
    if (inAnyRegister === text) continue;
    const isEmpty = /^["\s\\]*$/.test(source.slice(start, operands.start));
    mended += source.slice(done, operands.start) + (isEmpty ? inAnyRegister : text.replaceAll(/[^\\\s]/g, " "));
    done = operands.end;
  }
  return mended + source.slice(done);
}

/** From the first colon to the closing parenthesis of the statement whose instructions begin at `offset`. */
function operandsAfter(source: string, offset: number): { start: number; end: number } | undefined {
  const token = /"(?:[^"\\]|\\.)*"|\/\/.*?\n|\/\*.*?\*\/|[():]/gs;
  token.lastIndex = offset;
  let [depth, start]: [number, number | undefined] = [0, undefined];
  for (const { index, 0: text } of source.matchAll(token)) {
    if (text === ":" && depth === 0) start ??= index;
    else if (text === "(") depth++;
    else if (text === ")" && depth-- === 0) return start === undefined ? undefined : { start, end: index };
  }
  return undefined;
}
