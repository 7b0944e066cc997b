// Writes C's declarations for a library's types and functions, each after the types that it needs.
import type { Prototype, TypeScope } from "../../names/abi/api.js";
import { anonymousName, hasTag, isRecord, type RecordSyntax, type TypeSyntax } from "../../names/abi/type-notation.js";
import { builtInTypes, isBit } from "./declared-types.js";

export interface DeclarationOptions {
  /** The names that another header declares. */
  readonly included?: Iterable<string>;
  /** The tag under which a struct, union or enum is defined, if several are one. */
  readonly tagOf?: (tag: string) => string;
  /** Makes each tag a typedef too. */
  readonly namesEveryTag?: boolean;
  readonly memberName?: (name: string) => string;
  /** Tags that another library's header also defines, so that whichever comes first does. */
  readonly sharedTags?: readonly string[];
}

export class Declarations {
  readonly lines: string[] = [];
  /** Every tag and typedef so far. */
  readonly names: Set<string>;
  readonly #scope: TypeScope;
  readonly #options: DeclarationOptions;

  constructor(scope: TypeScope, options: DeclarationOptions = {}) {
    this.#scope = scope;
    this.#options = options;
    this.names = new Set(options.included);
  }

  /** Declares a tag or a typedef unless that has been done, and returns how C refers to it. */
  declare(name: string): string {
    const builtIn = builtInTypes.get(name);
    if (builtIn !== undefined) return builtIn[0];
    const { names, type } = this.#scope.definition(name) ?? { names: [name], type: { kind: "opaque" } as const };
    if (!hasTag(type)) {
      this.#add(name, () => `typedef ${this.declarator(type, name)};`);
      return name;
    }
    const [ownTag = name, ...typedefs] = names;
    const tag = this.#options.tagOf?.(ownTag) ?? ownTag;
    const tagged = `${type.kind === "opaque" ? "struct" : type.kind} ${tag}`;
    const isIncluded = this.names.has(name);
    if (!isIncluded) this.#add(tagged, () => this.#definition(tagged, tag, type));
    for (const each of isIncluded ? [] : [...typedefs, ...(this.#options.namesEveryTag ? [tag] : [])]) {
      // A tag that stands for another is a macro for it, and so is a typedef of the same name.
      const typedef = each === ownTag ? tag : each;
      this.#add(typedef, () => `typedef ${tagged} ${typedef};`);
    }
    return typedefs.includes(name) ? name : tagged;
  }

  /** "int counts[3]", or with no name the type alone. */
  declarator(type: TypeSyntax, name = "", indent = ""): string {
    if (type.kind === "array") return this.declarator(type.of, `${name}[${type.length}]`, indent);
    if (type.kind === "callback") {
      const parameters = type.parameters.map((each) => this.declarator(each)).join(", ");
      return `${this.declarator(type.result)} (*${name})(${parameters || "void"})`;
    }
    if (isBit(type)) return `unsigned ${name} : 1`;
    return `${this.#spell(type, indent)} ${name}`.trimEnd();
  }

  /** The head of a function's declaration or definition. `describe` gives what follows a parameter's type. */
  signature(
    { result, parameters }: Prototype,
    name: string,
    describe: (index: number) => readonly [name: string, suffix?: string] = () => [""],
  ): string {
    const list = parameters.map(({ type }, index) => {
      const [parameterName, suffix = ""] = describe(index);
      return this.declarator(type, parameterName) + suffix;
    });
    return `${this.declarator(result)} ${name}(${list.join(", ") || "void"})`;
  }

  #add(name: string, write: () => string): void {
    if (this.names.has(name)) return;
    this.names.add(name);
    const text = write();
    this.lines.push(text);
  }

  #spell(type: TypeSyntax, indent: string): string {
    if (type.kind === "name") return (type.isConst ? "const " : "") + this.declare(type.name);
    if (type.kind === "pointer") return `${this.declarator(type.to)}*${type.isConst ? " const" : ""}`;
    if (isRecord(type)) return `${type.kind} ${this.#body(type, indent)}`;
    throw new TypeError(`A type of the kind ${type.kind} needs a name`);
  }

  #definition(tagged: string, tag: string, type: TypeSyntax): string {
    const { memberName = String, sharedTags } = this.#options;
    let text = `${tagged};`;
    if (type.kind === "enum") {
      text = `${tagged} {\n${type.members.map(([name, value]) => `  ${memberName(name)} = ${value}`).join(",\n")}\n};`;
    } else if (isRecord(type)) {
      const alignment = type.alignment === undefined ? "" : ` __attribute__((aligned(${type.alignment})))`;
      text = `${tagged} ${this.#body(type, "")}${alignment};`;
    }
    const guard = `__HIPTS_DEFINES_${tag}`;
    return sharedTags?.includes(tag) ? `#ifndef ${guard}\n#define ${guard}\n${text}\n#endif` : text;
  }

  #body({ fields }: RecordSyntax, indent: string): string {
    const inner = `${indent}  `;
    const lines = fields.map(({ name, type }) =>
      name === anonymousName ? `__extension__ ${this.declarator(type, "", inner)}` : this.declarator(type, name, inner),
    );
    return `{\n${lines.map((line) => `${inner}${line};\n`).join("")}${indent}}`;
  }
}
