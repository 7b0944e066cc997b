// Reads the declarations in PTX text: entry points, variables and debug sections.
import { roundUp } from "../base/numbers.js";
import { ByteReader } from "./bytes.js";
import {
  type BinaryKernel,
  type BinaryVariable,
  type CodeObject,
  type ParameterSlot,
  totalSize,
} from "./code-object.js";

const commentOrString = /"[^"\n]*"|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const entryPoint = /(\.extern\s+)?\.entry\s+([\w$]+)\s*(?:\(([^()]*)\))?([^{;]*)([{;]?)/g;
const moduleVariable = /(?:^|;)[ \t]*(?:\.(?:visible|weak|common)\s+)?\.(?:global|const)\s+([^=;]*)/gm;
const declarator = /([\w$]+)\s*((?:\[\s*\d*\s*\]\s*)*)$/;

export function isPtx(file: ByteReader): boolean {
  return /^\s*\.version\s+\d/.test(withoutComments(file.slice(0, Math.min(file.length, 65536))));
}

export function readPtx(file: ByteReader): CodeObject {
  const text = withoutComments(file);
  const architecture = /\.target\s+(\w+)/.exec(text)?.[1];
  if (architecture === undefined) throw file.fault("the PTX names no target");
  if (text.split("{").length !== text.split("}").length) throw file.fault("the PTX ends inside a block", file.length);
  const definitions = [...text.matchAll(entryPoint)].filter(([, external, , , , end]) => !external && end !== ";");
  const kernels = definitions.map((match) => {
    const [, , symbol, parameters = "", directives, end] = match;
    if (end === "") throw file.fault(`the PTX ends inside kernel ${symbol}`, file.length);
    return readKernel(symbol!, parameters, directives!, file.slice(match.index));
  });
  const variables = [...text.matchAll(moduleVariable)]
    .filter((match) => !/\.(tex|surf|sampler)ref/.test(match[1]!))
    .map((match) => readDeclaration(match[1]!, file.slice(match.index)));
  return {
    format: "ptx",
    architecture,
    bytes: file.bytes,
    kernels,
    variables,
    variableBytes: totalSize(variables),
    debugSections: (name) => assembleSection(text, name),
  };
}

/** A character for each byte, so that an index in the text is an offset in the file. */
function withoutComments({ bytes }: ByteReader): string {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  return text.replaceAll(commentOrString, (comment) => " ".repeat(comment.length));
}

function readKernel(symbol: string, parameters: string, directives: string, place: ByteReader): BinaryKernel {
  const slots: ParameterSlot[] = [];
  let end = 0;
  for (const parameter of parameters.split(",").filter((text) => text.trim() !== "")) {
    const { size, alignment } = readDeclaration(parameter, place);
    const offset = roundUp(end, alignment);
    slots.push({ offset, size, alignment });
    end = offset + size;
  }
  const bounds = /\.(?:maxntid|reqntid)\s+([\d\s,]+)/.exec(directives)?.[1];
  const maxThreadsPerBlock = bounds?.split(",").reduce((product, extent) => product * Number(extent), 1);
  return { symbol, slots, hiddenArguments: [], resources: { maxThreadsPerBlock, warpSize: 32 } };
}

function readDeclaration(text: string, place: ByteReader): BinaryVariable & { readonly alignment: number } {
  const [, symbol, dimensions] = declarator.exec(text.trim().slice(-4096)) ?? [];
  const [, bits, packing = 1] = /\.(?:bf|[busf])([1-9]\d*)(?:x(2))?\b/.exec(text) ?? [];
  if (symbol === undefined || bits === undefined) throw place.fault("a declaration has no type or name");
  const lanes = Number(/\.v([248])\b/.exec(text)?.[1] ?? 1);
  const elementBytes = Math.ceil(Number(bits) / 8) * Number(packing) * lanes;
  const count = (dimensions!.match(/\d+/g) ?? []).reduce((product, extent) => product * Number(extent), 1);
  // After `.ptr`, an alignment is that of the memory pointed to.
  const declared = /\.align\s+([1-9]\d*)/.exec(text.split(".ptr")[0]!)?.[1];
  return { symbol, size: elementBytes * count, alignment: Number(declared ?? elementBytes) };
}

/** Turns a section's data directives into bytes. Addresses, which only the assembler knows, become zero. */
function assembleSection(text: string, name: string): ByteReader | undefined {
  const body = new RegExp(`\\.section\\s+\\${name}\\s*\\{([^}]*)`).exec(text)?.[1];
  if (body === undefined) return undefined;
  const bytes: number[] = [];
  for (const [, bits, operands] of body.matchAll(/\.b(8|16|32|64)[ \t]+([^\n]*)/g)) {
    for (const operand of operands!.split(",")) {
      const value = Number(operand) || 0;
      for (let shift = 0; shift < Number(bits); shift += 8) bytes.push(Math.floor(value / 2 ** shift) & 0xff);
    }
  }
  return new ByteReader(Uint8Array.from(bytes), `section ${name}`);
}
