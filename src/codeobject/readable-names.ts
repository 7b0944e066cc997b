// Names for messages. A name from a library of templates runs to thousands of characters, and one that involves a lambda
// has no spelling in C++ at all. These are for people to read, and nothing can be looked up by them.
import { demangledName } from "./demangle.js";

const longestName = 100;
/** The inline namespaces in which CCCL and the C++ library keep their versions apart. */
const versionNamespace = /\b((THRUST|CUB)_\d\w*|_V_\d\w*|__\d+|__cxx11)::/g;
const lambda = /\((?:lambda|unnamed \w+) at (?:[^()]*\/)?([^/()]+:\d+):\d+\)/g;

/**
 * A long name loses its innermost template arguments until it is short. Its lambdas are kept to the
 * last, since a lambda's place tells which call of an algorithm is meant.
 */
export function briefName(name: string): string {
  const whole = name.replaceAll(versionNamespace, "").replaceAll(lambda, "lambda at $1");
  for (let depth = 8; depth > 0; depth--) {
    const brief = withArgumentsTo(depth, whole);
    if (brief.length <= longestName) return brief;
  }
  const lambdas = [...new Set(whole.match(/lambda at [^/()<>]+?:\d+/g))].slice(0, 2);
  return withArgumentsTo(0, whole).replace(/<\.{3}>$/, () => `<${["...", ...lambdas].join(", ")}>`);
}

/** The name with "..." for every list of template arguments that lies deeper than `most`. It is left whole if that would hide a lambda and show other arguments. */
function withArgumentsTo(most: number, name: string): string {
  let [depth, kept] = [0, ""];
  for (const [part] of name.matchAll(/operator(<<|>>|->|<=>|[<>])=?|lambda at |[^<>]|[<>]/g)) {
    if (part === ">") depth--;
    if (part === "lambda at " && depth > most && most > 0) return name;
    if (depth <= most) kept += part === "<" && depth === most ? "<..." : part;
    if (part === "<") depth++;
  }
  return kept;
}

/** What a message calls the function or variable that has this symbol. It is never a mangled name. */
export function readableName(symbol: string): string {
  return briefName(demangledName(symbol) ?? outlineOf(symbol));
}

class NotUnderstood extends Error {}

/** The scopes and the name of a symbol, with no template arguments, as far as they can be read. */
function outlineOf(symbol: string): string {
  const parts: string[] = [];
  try {
    new OutlineReader(Buffer.from(symbol).toString("latin1", 2)).name(parts);
  } catch (error) {
    // Nesting too deep for the stack is one more way of not being understood.
    if (!(error instanceof NotUnderstood || error instanceof RangeError)) throw error;
  }
  return Buffer.from(parts.join("::"), "latin1").toString() || "an unnamed function or variable";
}

const operators: Readonly<Record<string, string>> = {
  ...{ cl: "()", ix: "[]", aS: "=", de: "*", pt: "->", pp: "++", mm: "--", nw: " new", dl: " delete" },
  ...{ pl: "+", mi: "-", ml: "*", dv: "/", rm: "%", ng: "-", nt: "!", an: "&", or: "|", eo: "^", ls: "<<", rs: ">>" },
  ...{ pL: "+=", mI: "-=", mL: "*=", dV: "/=", eq: "==", ne: "!=", lt: "<", gt: ">", le: "<=", ge: ">=" },
};

/** Reads the names in an Itanium ABI symbol, and skips its types. So it needs no table of substitutions. */
class OutlineReader {
  constructor(private rest: string) {}

  /** Adds to `parts` as it goes, so that they hold what was read before any failure. */
  name(parts: string[]): void {
    if (this.accept(/^Z/)) {
      this.name(parts);
      this.skipTypes();
      this.name(parts);
      this.accept(/^(_\d|__\d+_)/);
    } else if (this.accept(/^N[rVK]*[RO]?/)) {
      while (!this.accept(/^E/)) this.component(parts);
    } else {
      if (this.accept(/^St/)) parts.push("std");
      this.component(parts);
      if (this.rest.startsWith("I")) this.component(parts);
    }
  }

  private component(parts: string[]): void {
    const last = parts.at(-1) ?? "";
    if (this.accept(/^I/)) {
      parts.splice(-1, 1, `${last}<...>`);
      this.skipTypes();
    } else if (this.accept(/^Ul/)) {
      parts.push("lambda");
      this.skipTypes();
      this.accept(/^\d*_/);
    } else if (/^L?\d/.test(this.rest)) {
      const identifier = this.identifier();
      if (!/^(_GLOBAL__N|_INTERNAL_)/.test(identifier)) parts.push(identifier.replace(/^\$_\d+$/, "lambda"));
    } else if (this.accept(/^B/)) this.identifier();
    else if (this.accept(/^C[1-3]/)) parts.push(last.replace("<...>", ""));
    else if (this.accept(/^D[0-2]/)) parts.push(`~${last.replace("<...>", "")}`);
    else if (this.accept(/^S[a-z]/)) parts.push("std");
    else if (!this.accept(/^([ST][\dA-Z]*_|Ut\d*_|M)/)) parts.push(`operator${this.operator()}`);
  }

  private operator(): string {
    const code = this.accept(/^[a-z][a-zA-Z]/);
    if (code === undefined) throw new NotUnderstood();
    if (code === "cv") this.skipType();
    return operators[code] ?? "";
  }

  private identifier(): string {
    const length = Number(this.accept(/^L?\d+/)?.replace("L", ""));
    if (!(length <= this.rest.length)) throw new NotUnderstood();
    const identifier = this.rest.slice(0, length);
    this.rest = this.rest.slice(length);
    return identifier;
  }

  /** Up to the end of a list, and past it. */
  private skipTypes(): void {
    while (!this.accept(/^E/)) this.skipType();
  }

  private skipType(): void {
    this.accept(/^([PROKVr]|Dp|A\d*_|Dv\d+_)+/);
    if (this.accept(/^[JF]/)) this.skipTypes();
    else if (this.accept(/^L_Z/)) {
      this.name([]);
      this.skipTypes();
    } else if (this.accept(/^L/)) {
      this.skipType();
      if (!this.accept(/^n?[\da-f]*E/)) throw new NotUnderstood();
    } else if (!this.accept(/^(DF\d+[_b]|D[achisun]|[a-z])/)) this.name([]);
  }

  private accept(pattern: RegExp): string | undefined {
    const text = pattern.exec(this.rest)?.[0];
    if (text !== undefined) this.rest = this.rest.slice(text.length);
    return text;
  }
}
