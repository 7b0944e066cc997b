// Parses the LLVM IR that clang 19 to 22 print. Attributes and metadata that the compiler has no use for are dropped.
import { Metadata } from "./metadata.js";
import {
  type Constant,
  type IrFunction,
  type IrModule,
  type Parameter,
  refusal,
  type Space,
  type Variable,
} from "./model.js";
import { BodyParser } from "./parse-body.js";
import { malformed, nameIn, type Scope, Tokens } from "./tokens.js";
import type { Type } from "./types.js";

const keptAttribute = /\b(cold|noinline)\b|"nvvm\.maxntid"="[^"]*"/g;

export function parseModule(text: string): IrModule {
  return new ModuleParser().parse(text.split(/\r?\n/));
}

function bodyAfter(lines: readonly string[], header: number): string[] {
  const end = lines.indexOf("}", header);
  if (end < 0) throw malformed(`the function on line ${header + 1} has no end`);
  return lines.slice(header + 1, end);
}

class ModuleParser implements Scope {
  private readonly module: IrModule = { variables: new Map(), functions: new Map() };
  private readonly metadata = new Metadata();
  private readonly namedTypes = new Map<string, string | Type>();
  private readonly attributeGroups = new Map<string, string[]>();

  readonly namedType = (name: string): Type => {
    const entry = this.namedTypes.get(name) ?? "opaque";
    const type = typeof entry === "string" ? new Tokens(entry, this).type() : entry;
    this.namedTypes.set(name, type);
    return type;
  };

  local(name: string): never {
    throw refusal(`an initialiser that uses ${name}`);
  }

  compute(): never {
    throw refusal("an initialiser that does arithmetic on addresses");
  }

  parse(lines: readonly string[]): IrModule {
    for (const line of lines) {
      if (line[0] === "!") this.metadata.add(line);
      else if (line[0] === "%") this.namedTypes.set(...(line.split(" = type ") as [string, string]));
      else if (line.startsWith("attributes ")) {
        this.attributeGroups.set(line.split(" ")[1]!, line.match(keptAttribute) ?? []);
      }
    }
    for (const [index, line] of lines.entries()) {
      if (line[0] === "@" && !line.startsWith("@llvm.")) this.variable(new Tokens(line, this));
      else if (line.startsWith("define ")) this.function(line, bodyAfter(lines, index));
      else if (line.startsWith("declare ") && !line.includes("@llvm.")) this.function(line, []);
    }
    for (const { symbol, key, value } of this.metadata.annotations()) {
      const fn = this.module.functions.get(symbol);
      if (fn && key === "kernel") fn.isKernel = true;
      if (fn && key === "maxntidx") fn.attributes.push(`"nvvm.maxntid"="${value}"`);
    }
    return this.module;
  }

  private variable(tokens: Tokens): void {
    const name = nameIn(tokens.next());
    const words = new Set<string>();
    let space: Space = "global";
    while (!words.has("global") && !words.has("constant")) {
      if (tokens.peek() === "alias") throw refusal(`the alias ${name}`);
      if (tokens.peek() === "addrspace" && tokens.peek(2) !== "1")
        space = tokens.peek(2) === "3" ? "shared" : "constant";
      words.add(tokens.peek());
      tokens.skipWord();
    }
    const type = tokens.type();
    const isDeclared = words.has("external") || words.has("extern_weak");
    const initializer = isDeclared ? undefined : (tokens.value(type) as Constant);
    // `printModule` writes the space as a section.
    const section = /^"hipts\.(\w+)"$/.exec(tokens.after("section") ?? "");
    // clang 22 takes a static `__constant__` for a true constant unless it sees host code that names it.
    const isWrittenByHost =
      words.has("externally_initialized") || (words.has("internal") && this.metadata.lacksConst(tokens.after("!dbg")));
    const variable: Variable = {
      name,
      type,
      alignment: Number(tokens.after("align") ?? type.alignment),
      space: section ? (section[1] as Space) : space,
      initializer,
      isImmutable: words.has("constant") && !isWrittenByHost,
      isPrivate: words.has("private"),
    };
    this.module.variables.set(name, variable);
  }

  private function(header: string, body: readonly string[]): void {
    const tokens = new Tokens(header, this);
    tokens.location = this.metadata.location(tokens.after("!dbg"));
    let isKernel = false;
    while (!tokens.atType()) {
      isKernel ||= tokens.peek().endsWith("_kernel");
      tokens.skipWord();
    }
    const returnType = tokens.type();
    const name = nameIn(tokens.next());
    const parameters = new Map<string, Parameter>();
    tokens.expect("(");
    tokens.list(")", () => tokens.accept("...") || this.parameter(tokens, parameters));
    const fn: IrFunction = {
      name,
      returnType,
      parameters: [...parameters.values()],
      blocks: new BodyParser(this.namedType, this.metadata, parameters).parse(body),
      isKernel,
      attributes: tokens.rest().flatMap((token) => this.attributeGroups.get(token) ?? []),
      location: tokens.location,
    };
    this.module.functions.set(name, fn);
  }

  private parameter(tokens: Tokens, parameters: Map<string, Parameter>): void {
    const parameter: Parameter = { kind: "parameter", type: tokens.type(), addressSpace: tokens.addressSpace };
    let name = `${parameters.size}`;
    let copied: Type | undefined;
    let alignment: number | undefined;
    while (tokens.peek() !== "," && tokens.peek() !== ")") {
      if (tokens.peek()[0] === "%") name = tokens.next();
      else if (tokens.accept("align")) alignment = Number(tokens.next());
      else if (tokens.accept("noalias")) parameter.noAlias = true;
      else if (tokens.accept("byval")) {
        tokens.expect("(");
        [copied] = tokens.list(")", () => tokens.type());
      } else tokens.skipWord();
    }
    if (copied) parameter.byValue = { type: copied, alignment: alignment ?? copied.alignment };
    parameters.set(name, parameter);
  }
}
