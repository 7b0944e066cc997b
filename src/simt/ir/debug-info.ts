// Reads a module's description from the debug metadata in the text of clang's IR.
import type { Dim3 } from "../../base/numbers.js";
import type { DebugEntry, DebugFunction, DebugInfo, DebugTag, Encoding } from "../../codeobject/debug/entry.js";
import { describeModule } from "../../codeobject/describe.js";
import { withUsers } from "../../codeobject/reach.js";
import type { ModuleDescription, Signature } from "../../codeobject/signature.js";
import { nameIn, unquote } from "./tokens.js";

const metadataLine = /^!(\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$/gm;
const metadataField = /(\w+): ("[^"]*"|!\w+\([^)]*\)|[^,]*)/g;
const definitionLine = /^define ([^@\n]*)(@"[^"]*"|@[\w.$-]+)\((.*) !dbg (!\d+)(.*)\{$/gm;
const variableLine = /^(@"[^"]*"|@[\w.$-]+) = .*?addrspace\([124]\) .*, !dbg (!\d+)/gm;
const kernelAnnotation = /^!\d+ = !\{ptr (@"[^"]*"|@[\w.$-]+), !"kernel", i32 1/gm;

const OpenClSpace = { constant: 2, local: 3 } as const;

const tags: Readonly<Record<string, DebugTag>> = {
  DIBasicType: "base",
  DIEnumerator: "enumerator",
  DINamespace: "namespace",
  DISubrange: "subrange",
  DISubroutineType: "function",
  DW_TAG_array_type: "array",
  DW_TAG_atomic_type: "qualifier",
  DW_TAG_class_type: "struct",
  DW_TAG_const_type: "const",
  DW_TAG_enumeration_type: "enumeration",
  DW_TAG_inheritance: "inheritance",
  DW_TAG_member: "member",
  DW_TAG_pointer_type: "pointer",
  DW_TAG_reference_type: "pointer",
  DW_TAG_restrict_type: "qualifier",
  DW_TAG_rvalue_reference_type: "pointer",
  DW_TAG_structure_type: "struct",
  DW_TAG_typedef: "typedef",
  DW_TAG_union_type: "union",
  DW_TAG_volatile_type: "qualifier",
};
const encodings: Readonly<Record<string, Encoding>> = {
  DW_ATE_boolean: "boolean",
  DW_ATE_float: "float",
  DW_ATE_signed: "signed",
  DW_ATE_signed_char: "signed",
  DW_ATE_unsigned: "unsigned",
  DW_ATE_unsigned_char: "unsigned",
  DW_ATE_UTF: "unsigned",
};

/**
 * Describes the kernels and globals in IR that clang's front end made with `-debug-info-kind=standalone`, before any
 * optimisation. Arguments are laid out as the members of a struct are.
 */
export function describeIr(ir: string, instances?: ReadonlyMap<string, string>): ModuleDescription {
  const metadata = new Metadata(ir);
  const annotated = new Set([...ir.matchAll(kernelAnnotation)].map((match) => match[1]));
  const kernels = new Map<string, DebugFunction>();
  const attachments = new Map<string, string>();
  for (const [, prefix, name, parameters, subprogram, rest] of ir.matchAll(definitionLine)) {
    if (!annotated.has(name) && !/\b(ptx|spir|amdgpu)_kernel\b/.test(prefix!)) continue;
    kernels.set(nameIn(name!), metadata.function(subprogram!, alignmentsByValue(parameters!)));
    attachments.set(nameIn(name!), rest!);
  }
  const variables = new Map<string, DebugEntry | undefined>();
  for (const [, name, expression] of ir.matchAll(variableLine)) {
    const variable = metadata.node(expression)?.link("var");
    // A string literal has no name, and a managed variable's storage takes a suffix.
    if (variable?.name !== undefined) variables.set(nameIn(name!).replace(/\.managed$/, ""), variable.type);
  }
  const debug: DebugInfo = {
    function: (symbol) => kernels.get(symbol),
    variableType: (symbol) => variables.get(symbol),
  };
  const symbolsOf = (table: ReadonlyMap<string, unknown>): { symbol: string }[] =>
    [...table.keys()].map((symbol) => ({ symbol }));
  const symbols = { kernels: symbolsOf(kernels), variables: symbolsOf(variables) };
  const description = describeModule(symbols, debug, { instances });
  const signatures = description.kernels.map((each) => withOpenClFacts(each, attachments.get(each.symbol)!, metadata));
  // OpenCL's own variables are all constants that are folded into the code, so the host can do nothing with them.
  const isOpenCl = signatures.some((signature) => signature.openCl);
  const globals = description.globals.filter(({ name }) => !isOpenCl || name.startsWith("__hipts_"));
  return withUsers({ ...description, kernels: signatures, globals }, ir, "ir");
}

/** An OpenCL kernel has metadata of its own, with its parameters' address spaces and any required group size. */
function withOpenClFacts(kernel: Signature, attachments: string, metadata: Metadata): Signature {
  const numbersOf = (key: string): number[] | undefined =>
    metadata.node(new RegExp(`!${key} (!\\d+)`).exec(attachments)?.[1])?.integers();
  const spaces = numbersOf("kernel_arg_addr_space");
  if (spaces === undefined) return kernel;
  const parameters = kernel.parameters.map((parameter, index) => {
    const { type } = parameter;
    if (type.kind !== "pointer") return parameter;
    const pointsToConst = type.pointsToConst || spaces[index] === OpenClSpace.constant;
    return { ...parameter, type: { ...type, pointsToConst, isLocal: spaces[index] === OpenClSpace.local } };
  });
  return {
    ...kernel,
    parameters,
    openCl: { requiredGroupSize: numbersOf("reqd_work_group_size") as Dim3 | undefined },
  };
}

/** For each parameter of a definition, its alignment if it is a struct passed by value. */
function alignmentsByValue(parameters: string): (number | undefined)[] {
  const withoutCommas = parameters.replaceAll(/"[^"]*"/g, "").replaceAll(/\([^()]*\)/g, "");
  return withoutCommas.split(",").map((text) => Number(/\bby(?:val|ref)\b.* align (\d+)/.exec(text)?.[1]) || undefined);
}

/** The module's numbered metadata. A node's fields are parsed when first asked for. */
class Metadata {
  private readonly nodes = new Map<string, MetadataNode>();
  /** By subprogram and position. */
  private readonly parameterNames = new Map<string, string | undefined>();

  constructor(ir: string) {
    for (const [, id, kind, body] of ir.matchAll(metadataLine)) {
      if (kind === "DILocation") continue;
      const node = new MetadataNode(kind!, body!, this);
      this.nodes.set(`!${id}`, node);
      if (kind === "DILocalVariable" && body!.includes("arg: ")) {
        this.parameterNames.set(`${node.field("scope")} ${node.field("arg")}`, node.name);
      }
    }
  }

  node(reference: string | undefined): MetadataNode | undefined {
    return this.nodes.get(reference ?? "");
  }

  function(reference: string, alignments: readonly (number | undefined)[]): DebugFunction {
    const entry = this.node(reference)!;
    const [, ...types] = entry.link("type")?.link("types")?.items() ?? [];
    const parameters = types.map((type, index) => {
      const name = this.parameterNames.get(`${reference} ${index + 1}`) ?? "";
      return { name, type, alignment: alignments[index] };
    });
    return { entry, parameters };
  }
}

class MetadataNode implements DebugEntry {
  private fields: ReadonlyMap<string, string> | undefined;

  constructor(
    private readonly kind: string,
    private readonly body: string,
    private readonly metadata: Metadata,
  ) {}

  get tag(): DebugTag {
    return tags[this.field("tag") ?? this.kind] ?? "other";
  }

  get place(): string {
    return `in !${this.kind}(${this.body})`;
  }

  get name(): string | undefined {
    return unquote(this.field("name") ?? '""') || undefined;
  }

  get scope(): DebugEntry | undefined {
    return this.link("scope");
  }

  get type(): DebugEntry | undefined {
    return this.link("baseType") ?? this.link("type");
  }

  get children(): DebugEntry[] {
    return (this.link("elements")?.items() ?? []).filter((item) => item !== undefined);
  }

  get size(): number | undefined {
    return this.hasFlag("FwdDecl") ? undefined : (this.number("size") ?? 0) / 8;
  }

  get alignment(): number | undefined {
    return (this.number("align") ?? 0) / 8 || undefined;
  }

  get encoding(): Encoding | undefined {
    return encodings[this.field("encoding") ?? ""];
  }

  get isVector(): boolean {
    return this.hasFlag("Vector");
  }

  get bitOffset(): number | undefined {
    return this.hasFlag("StaticMember") || this.hasFlag("Virtual") ? undefined : (this.number("offset") ?? 0);
  }

  get bitWidth(): number | undefined {
    return this.hasFlag("BitField") ? this.number("size") : undefined;
  }

  get value(): number | undefined {
    return this.number("count") ?? this.number("value");
  }

  field(name: string): string | undefined {
    this.fields ??= new Map([...this.body.matchAll(metadataField)].map(([, key, value]) => [key!, value!]));
    return this.fields.get(name);
  }

  link(name: string): MetadataNode | undefined {
    return this.metadata.node(this.field(name));
  }

  /** The members of a tuple. */
  items(): (MetadataNode | undefined)[] {
    return this.body.split(", ").map((reference) => this.metadata.node(reference));
  }

  /** The values in a tuple of integers. */
  integers(): number[] {
    return [...this.body.matchAll(/i32 (\d+)/g)].map((match) => Number(match[1]));
  }

  private number(name: string): number | undefined {
    const value = Number(this.field(name));
    return Number.isNaN(value) ? undefined : value;
  }

  private hasFlag(flag: string): boolean {
    return this.field("flags")?.split(" | ").includes(`DIFlag${flag}`) ?? false;
  }
}
