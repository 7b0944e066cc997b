// Preprocessed C++ as a list of tokens, with its brackets matched, and the edits that are to be made in it.
//
// The text is held as Latin-1, so that an offset counts bytes, as clang's columns do. No edit adds or removes a line,
// so the line markers stay true, and messages and debug information keep the user's files and lines.

/** Where the user's own source has a line. */
export interface Origin {
  readonly file: string;
  readonly line: number;
  readonly isSystemHeader: boolean;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A directive is one token. So are `::` and `->`, but any other operator is a token for each of its characters. */
const tokenPattern = new RegExp(
  [
    /(?<=^[ \t]*)#.*/,
    /(?:u8|[uUL])?R"([^(\s]*)\([\s\S]*?\)\1"/,
    /"(?:\\.|[^"\\\n])*"/,
    /'(?:\\.|[^'\\\n])*'/,
    /\d(?:'?[\w.])*/,
    /[\w$\x80-\xff]+/,
    /::|->|\S/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);
const lineMarker = /^# (\d+) "(.*)"([ \d]*)$/;

export class SourceText {
  readonly tokens: string[] = [];
  readonly #starts: number[] = [];
  readonly #partners: number[] = [];
  readonly #parents: number[] = [];
  readonly #markers: { readonly start: number; readonly text: string }[] = [];
  readonly #lineStarts = [0];
  readonly #edits = new Map<string, Edit>();

  constructor(readonly text: string) {
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.#lineStarts.push(end + 1);
    const open: number[] = [];
    for (const { 0: token, index: start } of text.matchAll(tokenPattern)) {
      if (token[0] === "#" && lineMarker.test(token)) {
        this.#markers.push({ start, text: token });
        continue;
      }
      const index = this.tokens.push(token) - 1;
      const opening = token === ")" || token === "]" || token === "}" ? open.pop() : undefined;
      this.#starts.push(start);
      this.#parents.push(open.at(-1) ?? -1);
      this.#partners.push(opening ?? index);
      if (opening !== undefined) this.#partners[opening] = index;
      if (token === "(" || token === "[" || token === "{") open.push(index);
    }
  }

  /** Past either end there is the empty string. */
  at(index: number): string {
    return this.tokens[index] ?? "";
  }

  /** Whether these tokens follow one another from `index` on. */
  reads(index: number, ...tokens: readonly string[]): boolean {
    return tokens.every((token, offset) => this.tokens[index + offset] === token);
  }

  isIdentifier(index: number): boolean {
    return /^[A-Za-z_$\x80-\xff][^"]*$/.test(this.at(index));
  }

  /** The other bracket of a pair. Any other token is its own partner. */
  partnerOf(index: number): number {
    return this.#partners[index] ?? index;
  }

  /** The token after this one, or after its partner if it opens a bracket. */
  after(index: number): number {
    return Math.max(index, this.partnerOf(index)) + 1;
  }

  /** The opening brackets that enclose a token, from the outermost in. */
  bracketsAround(index: number): number[] {
    const parent = this.#parents[index] ?? -1;
    return parent < 0 ? [] : [...this.bracketsAround(parent), parent];
  }

  /** The tokens from `start` up to `end`, less those inside brackets and the closing brackets. */
  outerTokens(start: number, end: number): number[] {
    const indices: number[] = [];
    for (let index = start; index < end; index = this.after(index)) indices.push(index);
    return indices;
  }

  /** The token that holds a character, or the last one before it. Lines and columns count from 1. */
  tokenAt(line: number, column: number): number {
    const offset = (this.#lineStarts[line - 1] ?? this.text.length) + column - 1;
    return lastAtMost(this.#starts.length, (index) => this.#startOf(index), offset);
  }

  originOf(index: number): Origin {
    return this.originOfLine(this.#lineOf(this.#startOf(index)));
  }

  originOfLine(line: number): Origin {
    const offset = this.#lineStarts[line - 1] ?? this.text.length;
    const marker = this.#markers[lastAtMost(this.#markers.length, (at) => this.#markers[at]?.start ?? 0, offset)];
    const [, first = "1", name = "", flags = ""] = lineMarker.exec(marker?.text ?? "") ?? [];
    const bytes = name.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
    );
    return {
      file: Buffer.from(bytes, "latin1").toString(),
      line: Number(first) + line - this.#lineOf(marker?.start ?? 0) - 1,
      isSystemHeader: flags.includes("3"),
    };
  }

  /** The tokens from `first` up to and including `last`, on one line. */
  spelling(first: number, last: number): string {
    const spaced = (token: string, offset: number): string => token + (this.touchesNext(first + offset) ? "" : " ");
    return this.tokens
      .slice(first, last + 1)
      .map(spaced)
      .join("");
  }

  insertBefore(index: number, text: string): void {
    this.#edit(this.#startOf(index), this.#startOf(index), ` ${text} `);
  }

  insertAfter(index: number, text: string): void {
    this.#edit(this.#endOf(index), this.#endOf(index), ` ${text} `);
  }

  /** `text` takes the place of the first token, and the others up to and including `last` are removed. */
  replace(first: number, last: number, text: string): void {
    for (let index = first; index <= last; index++) {
      this.#edit(this.#startOf(index), this.#endOf(index), index === first ? text : "");
    }
  }

  /** Whether the next token follows with no white space between them. */
  touchesNext(index: number): boolean {
    return this.#endOf(index) === this.#startOf(index + 1);
  }

  get isEdited(): boolean {
    return this.#edits.size > 0;
  }

  /** Of edits that overlap, only the first is made. The other's cause is then met again, if it remains. */
  edited(): SourceText {
    const pieces: string[] = [];
    let done = 0;
    for (const { start, end, text } of [...this.#edits.values()].sort((a, b) => a.start - b.start || a.end - b.end)) {
      if (start < done) continue;
      pieces.push(this.text.slice(done, start), text);
      done = end;
    }
    return this.isEdited ? new SourceText(pieces.join("") + this.text.slice(done)) : this;
  }

  /** clang complains once for each instance of a template, so the same edit may be asked for many times. */
  #edit(start: number, end: number, text: string): void {
    this.#edits.set(`${start} ${end} ${text}`, { start, end, text });
  }

  #startOf(index: number): number {
    return this.#starts[index] ?? this.text.length;
  }

  #endOf(index: number): number {
    return this.#startOf(index) + this.at(index).length;
  }

  #lineOf(offset: number): number {
    return lastAtMost(this.#lineStarts.length, (index) => this.#lineStarts[index] ?? 0, offset) + 1;
  }
}

/** The last index whose value is at most `limit`, among values that rise. It is -1 if there is none. */
function lastAtMost(count: number, valueAt: (index: number) => number, limit: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
