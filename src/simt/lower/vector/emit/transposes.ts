// Moves elements between several vectors and several others, as between a warp's windows and its fields.
//
// Notation. A source is an element of one of the inputs, and an output is a list of sources.
//
// The direct way builds each output from each input that it draws on, which for n inputs and n outputs takes n * n
// shuffles. A network takes n * log(n), as a matrix is transposed by halves. Each of its nodes is one register, made by
// one shuffle of two others, and holds what a run of the inputs gives to a run of the outputs. Towards the outputs the
// runs of inputs double in length, and the runs of outputs are halved as far as a register's size demands.
import { present } from "../../../ir/invariant.js";
import type { Value } from "../../../ir/model.js";
import { transposeTiles } from "./tiles.js";
import { lengthOf, range, type Warp } from "./warp.js";

export interface Source {
  readonly vector: Value;
  readonly index: number;
}

/** Its element may have any value where it has no source. */
export type Output = readonly (Source | undefined)[];

/** A shuffle of two registers can cost this many of one, so the network must save at least that factor. */
const networkPenalty = 1.5;

/** One vector for each output. */
export function rearrange(warp: Warp, outputs: readonly Output[]): Value[] {
  // Only AVX-512 has one instruction for any shuffle of two registers.
  const tiled = warp.variant.processor.family !== "avx512" && transposeTiles(warp, outputs);
  if (tiled) return tiled;
  const inputs = inputsOf(outputs.flat());
  const direct = outputs.reduce((sum, output) => sum + inputsOf(output).length, 0);
  const network = Math.max(inputs.length, outputs.length) * Math.log2(Math.min(inputs.length, outputs.length));
  if (network === 0 || direct < networkPenalty * (network + outputs.length))
    return outputs.map((output) => collect(warp, output));
  return new Network(warp, inputs, outputs).emit();
}

function inputsOf(output: Output): Value[] {
  return [...new Set(output.flatMap((source) => source?.vector ?? []))];
}

function collect(warp: Warp, sources: Output): Value {
  let result: Value | undefined;
  for (const vector of inputsOf(sources)) {
    const indices = sources.map((source) => (source?.vector === vector ? source.index : undefined));
    const placed = warp.shuffle(vector, indices);
    const blend = indices.map((index, at) => (index === undefined ? at : sources.length + at));
    result = result ? warp.shuffle(result, blend, placed) : placed;
  }
  return present(result, "an output has a source");
}

/** From `start` up to, but not including, `end`. */
type Run = readonly [start: number, end: number];

function halves([start, end]: Run): [Run, Run] {
  const middle = Math.ceil((start + end) / 2);
  return [
    [start, middle],
    [middle, end],
  ];
}

interface Node {
  readonly vector: Value;
  /** Each element's number, which is its input's position times the width, plus its index there. */
  readonly elements: readonly number[];
}

class Network {
  private readonly width: number;
  private readonly wanted: readonly (readonly (number | undefined)[])[];
  private readonly nodes = new Map<string, Node>();

  constructor(
    private readonly warp: Warp,
    private readonly inputs: readonly Value[],
    outputs: readonly Output[],
  ) {
    this.width = Math.max(...inputs.map(lengthOf), ...outputs.map(({ length }) => length));
    const numberOf = ({ vector, index }: Source): number => inputs.indexOf(vector) * this.width + index;
    this.wanted = outputs.map((output) => output.map((source) => source && numberOf(source)));
  }

  emit(): Value[] {
    return this.wanted.map((elements, output) => this.merge([0, this.inputs.length], output, elements));
  }

  /** A vector of `elements`, which all come from the run of inputs, and travel with those of `output`. */
  private merge(inputs: Run, output: number, elements: readonly (number | undefined)[]): Value {
    const used = halves(inputs).filter((half) => elements.some((element) => this.comesFrom(element, half)));
    const [first, second] = used.map((half) => this.nodeFor(half, output));
    const held = [...present(first, "a node has an element").elements];
    if (second) held.push(...Array(this.width - held.length), ...second.elements);
    const indices = elements.map((element) => (element === undefined ? undefined : held.indexOf(element)));
    return this.warp.shuffle(first!.vector, indices, second?.vector);
  }

  private comesFrom(element: number | undefined, [start, end]: Run): element is number {
    return element !== undefined && element >= start * this.width && element < end * this.width;
  }

  /** The node for the longest run of outputs around `output` whose elements from `inputs` fit one register. */
  private nodeFor(inputs: Run, output: number): Node {
    const elementsFor = (outputs: Run): number[] => [
      ...new Set(this.wanted.slice(...outputs).flatMap((all) => all.filter((each) => this.comesFrom(each, inputs)))),
    ];
    let outputs: Run = [0, this.wanted.length];
    while (elementsFor(outputs).length > this.width) {
      const [low, high] = halves(outputs);
      outputs = output < low[1] ? low : high;
    }
    const key = `${inputs} ${outputs}`;
    const node = this.nodes.get(key) ?? this.makeNode(inputs, output, elementsFor(outputs));
    this.nodes.set(key, node);
    return node;
  }

  private makeNode(inputs: Run, output: number, elements: readonly number[]): Node {
    const { width } = this;
    const [start, end] = inputs;
    if (end - start > 1) {
      const padded = range(width).map((at) => elements[at]);
      return { vector: this.merge(inputs, output, padded), elements };
    }
    const input = present(this.inputs[start], "a run of inputs is not empty");
    const widened = range(width).map((at) => (at < lengthOf(input) ? at : undefined));
    return { vector: this.warp.shuffle(input, widened), elements: range(width, start * width) };
  }
}
