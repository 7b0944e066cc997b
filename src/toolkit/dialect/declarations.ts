// Finds the parts of a declaration among tokens. This is no parser: clang has already said where to look, and where the
// tokens are too tangled to follow, nothing is found and clang's error stands.
import type { SourceText } from "./text.js";

export interface Declaration {
  readonly start: number;
  /** The declared name, or the `operator` or `~` that begins it. */
  readonly name: number;
  /** The `{` of a function's body, or the `;`, `=` or `:` that ends its heading. */
  readonly end: number;
  /** A specifier such as `inline`, or an attribute, can be inserted before this token. */
  readonly slot: number;
  /** The names in its GNU attributes, such as `device`, each with its token. */
  readonly attributes: ReadonlyMap<string, number>;
  /** The tokens before its name that are in no brackets, among which are `static` and `inline`. */
  readonly words: ReadonlySet<string>;
  readonly isDefinition: boolean;
  readonly isInClass: boolean;
  /** Whether it is a template, or lies within one. An explicit specialisation is not. */
  readonly isTemplated: boolean;
}

/** The parentheses after these hold no function's parameters. */
const operatorWords = /^(__attribute__|__declspec|alignas|decltype|__typeof__|typeof|noexcept|requires|explicit)$/;
const pointerWords = /^([*&]|const|volatile|__restrict(__)?)$/;

export function declarationOf(text: SourceText, name: number): Declaration {
  const start = startOfStatement(text, name);
  let end = text.at(name) === "operator" ? text.tokens.indexOf("(", name + 1) : name;
  while (!/^[{;=:]?$/.test(text.at(end))) end = text.after(end);
  const scopes = text.bracketsAround(name).filter((bracket) => isClass(text, bracket));
  const starts = [start, ...scopes.map((brace) => startOfStatement(text, brace))];
  return {
    start,
    name,
    end,
    slot: slotBefore(text, name, start),
    attributes: new Map(text.outerTokens(start, end).flatMap((index) => attributesAt(text, index))),
    words: new Set(text.outerTokens(start, name).map((index) => text.at(index))),
    isDefinition: text.at(end) !== ";",
    isInClass: scopes.length > 0,
    isTemplated: starts.some((first) => text.reads(first, "template", "<") && text.at(first + 2) !== ">"),
  };
}

/** The outermost function whose heading or body holds a token. */
export function functionAround(text: SourceText, token: number): Declaration | undefined {
  const inner = text.bracketsAround(token).find((bracket) => !isNamespace(text, bracket) && !isClass(text, bracket));
  const name = functionNameFrom(text, startOfStatement(text, inner ?? Math.min(token, text.partnerOf(token))));
  return name === undefined ? undefined : declarationOf(text, name);
}

/** Whether the function is compiled only where something uses it. */
export function isCompiledOnDemand({ words, isInClass, isTemplated }: Declaration): boolean {
  return (
    isInClass ||
    isTemplated ||
    ["inline", "__inline__", "__inline", "constexpr", "static"].some((word) => words.has(word))
  );
}

/** The first token of the statement or declaration that holds `token`, within the same brackets. */
export function startOfStatement(text: SourceText, token: number): number {
  for (let start = token; ; start = text.partnerOf(start - 1)) {
    const before = text.at(start - 1);
    if (/^([;{([]?|#.*)$/.test(before)) return start;
    if (before === ":" && /^(public|protected|private)$/.test(text.at(start - 2))) return start;
    // Braces go on within a declaration only as an initialiser, as in `Point() : x{0}, y{0} {`.
    if (before === "}" && !/^[,{>]$/.test(text.at(start))) return start;
  }
}

/** The first token of a name such as `outer::Box<T>::get`, given its last part. */
export function startOfQualifiedName(text: SourceText, name: number): number {
  if (text.at(name - 1) !== "::") return name;
  const scope = startOfTemplateId(text, name - 2);
  return text.isIdentifier(scope) ? startOfQualifiedName(text, scope) : name - 1;
}

/** The name before the template arguments that end at `last`. Any other token is returned as it is. */
export function startOfTemplateId(text: SourceText, last: number): number {
  let token = last;
  for (let depth = 0; token > 0 && (depth > 0 || text.at(token) === ">"); token = text.partnerOf(token) - 1) {
    depth -= angleChange(text.at(token));
  }
  return token;
}

/** The tokens of the statement at `start` that are neither in brackets nor among template arguments. */
export function* topTokens(text: SourceText, start: number): Generator<number> {
  for (let [index, depth] = [start, 0]; !/^[;)\]}]?$/.test(text.at(index)); index = text.after(index)) {
    const change = angleChange(text.at(index));
    if (depth === 0 && change === 0) yield index;
    depth = Math.max(0, depth + change);
  }
}

/** If the token is `__attribute__`, the names that it lists. */
export function attributesAt(text: SourceText, index: number): [string, number][] {
  if (!text.reads(index, "__attribute__", "(", "(")) return [];
  const inside = text.outerTokens(index + 3, text.partnerOf(index + 2));
  return inside.filter((each) => text.isIdentifier(each)).map((each) => [text.at(each), each]);
}

/** The name that the declaration at `start` declares, if that is a function's. */
export function functionNameFrom(text: SourceText, start: number): number | undefined {
  let previous: number | undefined;
  for (const index of topTokens(text, start)) {
    const token = text.at(index);
    if (token === "operator") return index;
    if (/^[{=:]$/.test(token)) return undefined;
    if (
      token === "(" &&
      previous !== undefined &&
      text.isIdentifier(previous) &&
      !operatorWords.test(text.at(previous))
    ) {
      return text.at(previous - 1) === "~" ? previous - 1 : previous;
    }
    previous = index;
  }
  return undefined;
}

function angleChange(token: string): number {
  return Number(token === "<") - Number(token === ">");
}

/** After the return type's own specifiers, and before any `*` or `&`. */
function slotBefore(text: SourceText, name: number, start: number): number {
  let slot = startOfQualifiedName(text, name);
  while (slot > start) {
    const attribute = text.partnerOf(slot - 1) - 1;
    if (pointerWords.test(text.at(slot - 1))) slot--;
    else if (text.at(attribute) === "__attribute__") slot = attribute;
    else break;
  }
  return slot;
}

function isNamespace(text: SourceText, bracket: number): boolean {
  if (text.at(bracket) !== "{") return false;
  const heading = text.outerTokens(startOfStatement(text, bracket), bracket);
  return text.at(bracket - 2) === "extern" || heading.some((index) => text.at(index) === "namespace");
}

function isClass(text: SourceText, bracket: number): boolean {
  if (text.at(bracket) !== "{") return false;
  const start = startOfStatement(text, bracket);
  if (functionNameFrom(text, start) !== undefined) return false;
  for (const index of topTokens(text, start)) {
    if (index >= bracket) break;
    if (/^(struct|class|union)$/.test(text.at(index))) return true;
  }
  return false;
}
