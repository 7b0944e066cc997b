// Recovers a function's or variable's qualified name from its Itanium ABI symbol. Parameters are not needed, nor read.
import { arrayName, canonicalName } from "./debug/names.js";

const builtinTypes: Readonly<Record<string, string>> = {
  v: "void",
  w: "wchar_t",
  b: "bool",
  c: "char",
  a: "signed char",
  h: "unsigned char",
  s: "short",
  t: "unsigned short",
  i: "int",
  j: "unsigned int",
  l: "long",
  m: "unsigned long",
  x: "long long",
  y: "unsigned long long",
  n: "__int128",
  o: "unsigned __int128",
  f: "float",
  d: "double",
  e: "long double",
  Dh: "half",
  Di: "char32_t",
  Ds: "char16_t",
  Du: "char8_t",
  Dn: "decltype(nullptr)",
  DF16_: "_Float16",
  DF16b: "__bf16",
};
/** Bounds both the depth of recursion and what substitutions can multiply. */
const longestName = 4096;

class NotUnderstood extends Error {}

/**
 * "_ZN6linalg4axpyIfEEvT_" gives "linalg::axpy<float>". Anonymous namespaces are left out. Undefined for a symbol
 * that C++ cannot name from outside, such as one that involves a lambda or a local class.
 */
export function demangledName(symbol: string): string | undefined {
  if (!symbol.startsWith("_Z")) return symbol;
  try {
    return canonicalName(new Demangler(Buffer.from(symbol).toString("latin1", 2, longestName)).entityName());
  } catch (error) {
    if (error instanceof NotUnderstood) return undefined;
    throw error;
  }
}

class Demangler {
  private readonly substitutions: string[] = [];

  /** `rest` holds a character for each byte, since lengths count bytes. */
  constructor(private rest: string) {}

  entityName(): string {
    return Buffer.from(this.name(), "latin1").toString();
  }

  /** Every prefix of the name becomes a substitution. The whole does only if it is a type, which the caller knows. */
  private name(): string {
    const isNested = this.accept(/^N[rVK]*/) !== undefined;
    let name = "";
    let isNew = false;
    const extend = (longer: () => string): void => {
      if (isNew) this.remember(name);
      name = longer();
      isNew = true;
    };
    if (this.accept(/^St/)) name = "std";
    else if (this.rest.startsWith("S")) name = this.substitution();
    if (!isNested) {
      if (name === "" || name === "std") extend(() => this.member(name));
      if (this.accept(/^I/)) extend(() => `${name}<${this.templateArguments()}>`);
      return name;
    }
    while (!this.accept(/^E/)) {
      extend(() => (this.accept(/^I/) ? `${name}<${this.templateArguments()}>` : this.member(name)));
    }
    return name;
  }

  private member(scope: string): string {
    this.accept(/^L/);
    const identifier = this.identifier();
    while (this.accept(/^B/)) this.identifier();
    if (/^(_GLOBAL__N|_INTERNAL_)/.test(identifier)) return scope;
    return scope === "" ? identifier : `${scope}::${identifier}`;
  }

  private identifier(): string {
    const length = Number(this.expect(/^\d+/));
    if (length > this.rest.length) throw new NotUnderstood();
    const identifier = this.rest.slice(0, length);
    this.rest = this.rest.slice(length);
    return identifier;
  }

  private templateArguments(): string {
    const parts: string[] = [];
    while (!this.accept(/^E/)) {
      if (this.accept(/^J/)) parts.push(this.templateArguments());
      else parts.push(this.accept(/^L/) ? this.literal() : this.type());
    }
    return parts.filter((part) => part !== "").join(", ");
  }

  private literal(): string {
    const type = this.type();
    const value = this.expect(/^n?\d+E/)
      .slice(0, -1)
      .replace("n", "-");
    if (type === "bool") return value === "0" ? "false" : "true";
    if (type === "float" || type === "double") throw new NotUnderstood();
    return Object.values(builtinTypes).includes(type) ? value : `(${type})${value}`;
  }

  private type(): string {
    const builtin = builtinTypes[this.accept(/^(DF16[_b]|D[hisun]|[a-qs-z])/) ?? ""];
    if (builtin !== undefined) return builtin;
    const qualifiers = this.accept(/^(r?V?K|r?V|r)/);
    if (qualifiers) return this.remember(qualify(this.type(), qualifiers));
    if (this.accept(/^P/)) return this.remember(`${this.type()}*`);
    if (this.accept(/^R/)) return this.remember(`${this.type()}&`);
    const extent = this.accept(/^A\d+_/)?.slice(1, -1);
    if (extent) return this.remember(arrayName(this.type(), Number(extent)));
    if (/^S[\dA-Z]*_(?!I)/.test(this.rest)) return this.substitution();
    return this.remember(this.name());
  }

  private substitution(): string {
    const digits = this.expect(/^S[\dA-Z]*_/).slice(1, -1);
    const text = this.substitutions[digits === "" ? 0 : Number.parseInt(digits, 36) + 1];
    if (text === undefined) throw new NotUnderstood();
    return text;
  }

  private remember(text: string): string {
    if (text.length > longestName) throw new NotUnderstood();
    this.substitutions.push(text);
    return text;
  }

  private accept(pattern: RegExp): string | undefined {
    const text = pattern.exec(this.rest)?.[0];
    if (text !== undefined) this.rest = this.rest.slice(text.length);
    return text;
  }

  private expect(pattern: RegExp): string {
    const text = this.accept(pattern);
    if (text === undefined) throw new NotUnderstood();
    return text;
  }
}

function qualify(type: string, qualifiers: string): string {
  const words = [qualifiers.includes("K") && "const", qualifiers.includes("V") && "volatile"].filter(Boolean);
  return (type.endsWith("*") ? [type, ...words] : [...words, type]).join(" ");
}
