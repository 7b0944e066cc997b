// Writes C's declarations for described types, each after those that it needs.
import { cudaSpellings } from "../../names/index.js";
import type { AnyType, Fields, Shape } from "./c-types.js";

/** CUDA's driver API has its own spelling of device pointers, and so of every struct that holds one. */
export type Dialect = "runtime" | "driver";

function differsInDriver(shape: Shape): boolean {
  if (shape.kind === "name") return shape.driverName !== undefined;
  return "fields" in shape && Object.values(shape.fields).some((field) => differsInDriver(field.shape));
}

/** The name that a struct has to itself in the driver API, if it needs one. */
function driverTwin(shape: Shape): string | undefined {
  if (!("fields" in shape) || shape.name === undefined || !differsInDriver(shape)) return undefined;
  return cudaSpellings(shape.name).driver.find((name) => !/_(v\d|st)$/.test(name));
}

export class Declarations {
  readonly lines: string[] = [];
  /** Every type, enumerator, macro and function so far. */
  readonly names = new Set<string>();
  readonly #dialect: Dialect;
  readonly #included: ReadonlySet<string>;

  /** `included` are the names that an earlier header declares. */
  constructor(dialect: Dialect, included: ReadonlySet<string> = new Set()) {
    this.#dialect = dialect;
    this.#included = included;
  }

  has(name: string): boolean {
    return this.names.has(name) || this.#included.has(name);
  }

  /** Adds the lines that declare a name, unless it has been declared. */
  add(name: string, write: () => string): void {
    if (this.has(name)) return;
    const text = write();
    this.names.add(name);
    this.lines.push(text);
  }

  /** "int counts[3]". Whatever the type needs is declared first. */
  declarator({ shape }: AnyType, name: string, indent = ""): string {
    if (shape.kind === "array") return this.declarator(shape.of, `${name}[${shape.length}]`, indent);
    return `${this.spell(shape, indent)} ${name}`.trimEnd();
  }

  spell(shape: Shape, indent = ""): string {
    switch (shape.kind) {
      case "name":
        if (shape.definition !== undefined) this.add(shape.name, () => shape.definition!);
        for (const tag of shape.definition?.match(/(?<=struct )\w+/g) ?? []) this.names.add(tag);
        return (this.#dialect === "driver" && shape.driverName) || shape.name;
      case "pointer":
        return `${shape.isConst ? "const " : ""}${this.spell(shape.to.shape)}*`;
      case "array":
        throw new TypeError("An array is declared with a name");
      case "enum":
        this.add(shape.name, () => this.enumeration(shape.name, shape.members));
        return shape.name;
      default: {
        const name = (this.#dialect === "driver" && driverTwin(shape)) || shape.name;
        if (name === undefined) return `${shape.kind} ${this.#body(shape.fields, indent)}`;
        this.add(name, () => `typedef ${shape.kind} ${name} ${this.#body(shape.fields, "")} ${name};`);
        return name;
      }
    }
  }

  enumeration(name: string, members: Readonly<Record<string, number>>): string {
    for (const member of Object.keys(members)) this.names.add(member);
    const lines = Object.entries(members).map(([member, value]) => `  ${member} = ${value},\n`);
    return `typedef enum ${name} {\n${lines.join("")}} ${name};`;
  }

  /** With `hasDefaults`, C++ may leave out the parameters at the end that have them. */
  parameters(parameters: Fields, hasDefaults: boolean): string {
    const entries = Object.entries(parameters);
    const required = entries.findLastIndex(([, type]) => !hasDefaults || type.fallback === undefined);
    const declared = entries.map(
      ([name, type], index) =>
        this.declarator(type, `_${name}`) + (index > required ? ` __HIPTS_DEFAULT(${type.fallback})` : ""),
    );
    return declared.join(", ") || "void";
  }

  #body(fields: Fields, indent: string): string {
    const inner = `${indent}  `;
    const lines = Object.entries(fields).map(
      ([name, type]) => `${inner}${this.declarator(type, type.isAnonymous ? "" : name, inner)};\n`,
    );
    return `{\n${lines.join("")}${indent}}`;
  }
}
