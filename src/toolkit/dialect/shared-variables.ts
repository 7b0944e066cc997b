// The rules for `__shared__` variables.
import { declarationOf, functionAround, startOfStatement, topTokens } from "./declarations.js";
import type { Round, Rule, Verdict } from "./rule.js";
import type { SourceText } from "./text.js";

export const sharedVariableRules: readonly Rule[] = [
  { pattern: /^__shared__ variable '.*' cannot be 'extern'/, apply: defineExternal },
  {
    pattern: /^(initialization is not supported for __shared__|no matching constructor for init)/,
    apply: leaveUnconstructed,
  },
];

/** Only an array of unknown size names dynamic shared memory. nvcc takes any other `extern` one for a definition. */
function defineExternal({ text }: Round, token: number): Verdict {
  // clang points at the attribute, which lies within two pairs of parentheses.
  const start = startOfStatement(text, text.bracketsAround(token).at(-2) ?? token);
  const keyword = specifierOf(text, start, "extern");
  if (keyword === undefined) return undefined;
  text.replace(keyword, keyword, "static");
  return "repaired";
}

/**
 * nvcc runs no constructor for a shared variable. So `__shared__ Range a[4], b;` becomes the members of a struct that
 * is never constructed, and `a` and `b` become references to those.
 */
function leaveUnconstructed({ text }: Round, token: number): Verdict {
  const declaration = declarationOf(text, token);
  const { start, end, attributes } = declaration;
  const shared = attributes.get("shared");
  const names = declaratorNames(text, start);
  if (shared === undefined || text.at(end) !== ";" || !names.includes(token) || declaration.words.has("extern"))
    return undefined;
  const [storage, type] = ["storage", "members"].map((kind) => `__hipts_${kind}_of_${text.at(names[0] ?? token)}`);
  for (const dropped of [shared, attributes.get("device"), specifierOf(text, start, "static")]) {
    if (dropped !== undefined) text.replace(dropped, dropped, "");
  }
  const linkage = functionAround(text, token) ? "" : "static ";
  const references = names.map(
    (name) => `${linkage}constexpr auto& ${text.at(name)} = ${storage}.value.${text.at(name)};`,
  );
  text.insertBefore(start, `struct ${type} {`);
  text.insertAfter(
    end,
    `}; static __attribute__((shared)) ::__hipts::Unconstructed<${type}> ${storage}; ${references.join(" ")}`,
  );
  return "repaired";
}

function specifierOf(text: SourceText, start: number, keyword: string): number | undefined {
  return [...topTokens(text, start)].find((index) => text.at(index) === keyword);
}

/** The names that a declaration of variables declares, if none has an initialiser. */
function declaratorNames(text: SourceText, start: number): number[] {
  const names: number[] = [];
  let last: number | undefined;
  for (const index of topTokens(text, start)) {
    const isOfAttribute = /^(__attribute__|alignas|decltype)$/.test(
      text.at(text.at(index) === "(" ? index - 1 : index),
    );
    if (isOfAttribute) continue;
    if (/^[({=]$/.test(text.at(index))) return [];
    if (text.isIdentifier(index)) last = index;
    else if (text.at(index) === "," && last !== undefined) names.push(last);
  }
  return last === undefined ? names : [...names, last];
}
