// Finds the identifiers and header names of C++ source, as the preprocessor sees them.

const splice = String.raw`\\(?:\r\n?|\n)`;
const letter = String.raw`[\w$\x80-\uffff]`;
const blockComment = String.raw`/\*[^]*?(?:\*/|$)`;
const gap = String.raw`(?:[ \t]|${splice}|/\*[^*]*\*/)*`;
const quoted = (quote: string): string =>
  String.raw`${quote}[^${quote}\\\r\n]*(?:\\(?:\r\n|[^])[^${quote}\\\r\n]*)*${quote}`;

const token = new RegExp(
  [
    String.raw`^(?:\ufeff|\xef\xbb\xbf)`,
    String.raw`//[^\\\r\n]*(?:(?:${splice}|\\)[^\\\r\n]*)*`,
    blockComment,
    String.raw`(?:#${gap}(?:include(?:_next)?|import)|__has_include${gap}\()${gap}[<"]([^>"\r\n]*)[>"]`,
    String.raw`(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?(?:\)\2"|$)`,
    `(?:u8|[uUL])?(?:${quoted('"')}|${quoted("'")})`,
    String.raw`\d(?:[eEpP][+-]|'?${letter}|\.)*`,
    `(${letter}+(?:${splice}${letter}+)*)`,
  ].join("|"),
  "g",
);

/** Calls `visit` for each identifier and included header, in order, but not for those in comments and literals. */
export function forEachName(text: string, visit: (name: string, start: number, isHeader: boolean) => void): void {
  for (const { 0: whole, 1: header, 3: identifier, index } of text.matchAll(token)) {
    if (identifier !== undefined) visit(identifier, index, false);
    else if (header?.endsWith(".h")) visit(header, index + whole.length - header.length - 1, true);
  }
}
