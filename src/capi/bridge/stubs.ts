// Writes the C functions that a library exports for a table's handlers, and the script that exports them.
import type { Api, Prototype } from "../../names/abi/api.js";
import type { Declarations } from "./declarations.js";

/** A C library that stands in for a vendor's. */
export interface StandIn {
  readonly soname: string;
  /** One translation unit, for the include path of `include/` and `native/`. It calls only library/library.h. */
  source(): string;
  /** For the linker. It exports the vendor's symbols, with their versions, and hides the rest. */
  versionScript(): string;
}

export interface Stub {
  readonly symbol: string;
  readonly number: number;
  /** The function of native/library/library.h that carries the call. */
  readonly caller: string;
  /** A function through which the status passes, or "". */
  readonly filter: string;
  /** The size of the struct of arguments, as the handler will decode it. */
  readonly argumentBytes: number;
}

function argumentName(index: number): string {
  return `a${index}`;
}

export function stubDefinition(declarations: Declarations, prototype: Prototype, stub: Stub): string {
  const { symbol, number, caller, filter, argumentBytes } = stub;
  const members = prototype.parameters.map(({ type }, index) => declarations.declarator(type, argumentName(index)));
  const values = members.map((_, index) => argumentName(index));
  return [
    `${declarations.signature(prototype, symbol, (index) => [argumentName(index)])} {`,
    `  const struct { ${members.map((member) => `${member}; `).join("")}} arguments = {${values.join(", ")}};`,
    `  _Static_assert(sizeof arguments == ${argumentBytes}, "${symbol}");`,
    `  return ${filter}(${caller}(${number}, &arguments, sizeof arguments));`,
    "}",
  ].join("\n");
}

/** A function that looks at none of its arguments. With no prototype it is declared to take none. */
export function constantDefinition(
  declarations: Declarations,
  prototype: Prototype | undefined,
  symbol: string,
  result: string,
): string {
  const head = prototype && declarations.signature(prototype, symbol, (index) => [`UNUSED ${argumentName(index)}`]);
  return `${head ?? `int ${symbol}(void)`} { return ${result}; }`;
}

export function versionScript(api: Api, symbols: readonly string[]): string {
  const versions = api.symbolVersions();
  const listed = new Set(versions.flatMap((each) => each.symbols));
  const nodes = versions.length > 0 ? versions : [{ version: "", symbols: ["*"] }];
  const node = ({ version, symbols: own }: (typeof nodes)[number]): string => {
    const takesRest = own.includes("*");
    const names = symbols.filter((symbol) => own.includes(symbol) || (takesRest && !listed.has(symbol)));
    return `${version} {\n  global:\n${names.map((name) => `    ${name};\n`).join("")}${takesRest ? "  local: *;\n" : ""}};\n`;
  };
  return nodes.map(node).join("");
}
