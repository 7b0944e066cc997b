// Debug information in one form, whether it came from DWARF or from LLVM's metadata.

/** DWARF's tags without their prefix. Classes count as structs, references as pointers. */
export type DebugTag =
  | "base"
  | "enumeration"
  | "enumerator"
  | "pointer"
  | "const"
  | "qualifier" // volatile, restrict or atomic
  | "typedef"
  | "array"
  | "subrange"
  | "struct"
  | "union"
  | "member"
  | "inheritance"
  | "namespace"
  | "function"
  | "void"
  | "other";

export type Encoding = "boolean" | "signed" | "unsigned" | "float";

export interface DebugEntry {
  readonly tag: DebugTag;
  /** Where it is written, for a message. */
  readonly place: string;
  readonly name: string | undefined;
  /** The namespace or class that holds it. */
  readonly scope: DebugEntry | undefined;
  /** What it refers to: a pointee, an element, a member's type. Undefined for void. */
  readonly type: DebugEntry | undefined;
  /** A struct's members and bases, an array's subranges, or an enumeration's enumerators. */
  readonly children: readonly DebugEntry[];
  /** In bytes. Undefined for an incomplete type. */
  readonly size: number | undefined;
  /** In bytes, where the source or the compiler states it. */
  readonly alignment: number | undefined;
  readonly encoding: Encoding | undefined;
  readonly isVector: boolean;
  /** Where a member or base lies. Undefined for a static member or a virtual base. */
  readonly bitOffset: number | undefined;
  /** The width of a bit field. */
  readonly bitWidth: number | undefined;
  /** A subrange's length or an enumerator's value. */
  readonly value: number | undefined;
}

export interface DebugParameter {
  readonly name: string;
  readonly type: DebugEntry | undefined;
  /** How the argument is aligned, where that is known better than from its type. */
  readonly alignment?: number;
}

export interface DebugFunction {
  readonly entry: DebugEntry;
  readonly parameters: readonly DebugParameter[];
}

/** Both look up by symbol. */
export interface DebugInfo {
  function(symbol: string): DebugFunction | undefined;
  variableType(symbol: string): DebugEntry | undefined;
}

/** What is known of a struct or enumeration beyond its entry. */
export interface TypeFacts {
  readonly name?: string;
  readonly alignment?: number;
  readonly isSigned?: boolean;
}
