// Parses the blocks and instructions of one function.
import type { Metadata } from "./metadata.js";
import {
  type Block,
  binaryOps,
  castOps,
  type Instruction,
  instruction,
  isOp,
  type Opcode,
  type Parameter,
  refusal,
  type Value,
} from "./model.js";
import { malformed, nameIn, type Scope, Tokens, unquote } from "./tokens.js";
import * as types from "./types.js";

const binary = new Set<string>(binaryOps);
const casts = new Set<string>(castOps);

/** Calls that only pass hints to the optimiser. */
const hintCall = /@llvm\.(dbg|lifetime|invariant|assume|experimental\.noalias|var\.annotation|fake\.use)/;

/** The words with which a value can begin. Any other before an argument is an attribute. */
const valueWords = new Set([
  ...["true", "false", "null", "undef", "poison", "zeroinitializer", "splat", "getelementptr", "addrspacecast"],
  ...binaryOps,
  ...castOps,
]);

export class BodyParser implements Scope {
  private readonly values = new Map<string, Value>();
  private readonly labels = new Map<string, Block>();
  private readonly blocks: Block[] = [];
  private readonly expressions: Instruction[] = [];

  constructor(
    readonly namedType: (name: string) => types.Type,
    private readonly metadata: Metadata,
    parameters: ReadonlyMap<string, Parameter>,
  ) {
    for (const [name, parameter] of parameters) this.values.set(name, parameter);
  }

  /** A use before the definition gets an empty instruction, which the definition fills in. */
  local(name: string, type: types.Type): Value {
    let value = this.values.get(name);
    if (!value) {
      value = instruction("unreachable", type, []);
      this.values.set(name, value);
    }
    return value;
  }

  compute(expression: Instruction): Value {
    this.expressions.push(expression);
    return expression;
  }

  parse(lines: readonly string[]): Block[] {
    for (let index = 0; index < lines.length; index++) {
      let line = lines[index]!;
      if (line === "" || line[0] === ";" || line.startsWith("    #dbg_") || hintCall.test(line)) continue;
      if (line[0] !== " ") {
        this.blocks.push(this.label(`%${/^("[^"]*"|[^:]*)/.exec(line)![0]}`));
        continue;
      }
      // An entry block with no label takes the first number that the parameters left.
      if (this.blocks.length === 0) {
        this.blocks.push(this.label(`%${[...this.values.keys()].filter((name) => /^%\d+$/.test(name)).length}`));
      }
      if (line.startsWith("  switch ")) {
        while (index + 1 < lines.length && !lines[index]!.startsWith("  ]")) line += lines[++index];
      }
      this.statement(new Tokens(line, this));
    }
    this.checkComplete();
    this.blocks[0]?.instructions.unshift(...this.expressions);
    return this.blocks;
  }

  private checkComplete(): void {
    for (const [name, value] of this.values)
      if (isOp(value, "unreachable")) throw malformed(`${name} is never defined`);
    for (const [name, { instructions }] of this.labels) {
      const last = instructions.at(-1);
      if (!last || !isOp(last, "br", "switch", "ret", "unreachable")) throw malformed(`the block ${name} has no end`);
    }
  }

  private label(name: string): Block {
    if (!this.labels.has(name)) this.labels.set(name, { instructions: [] });
    return this.labels.get(name)!;
  }

  private target(tokens: Tokens): Block {
    tokens.expect("label");
    return this.label(tokens.next());
  }

  private statement(tokens: Tokens): void {
    const name = tokens.peek(1) === "=" ? tokens.next() : undefined;
    tokens.accept("=");
    tokens.location = this.metadata.location(tokens.after("!dbg"));
    let parsed = this.instruction(tokens);
    const alignment = tokens.after("align");
    if (alignment) parsed.alignment = Number(alignment);
    if (name) {
      const usedEarlier = this.values.get(name);
      if (usedEarlier) parsed = Object.assign(usedEarlier, parsed);
      this.values.set(name, parsed);
    }
    this.append(parsed, tokens);
  }

  private append(parsed: Instruction, tokens: Tokens): Instruction {
    parsed.location = tokens.location;
    this.blocks.at(-1)!.instructions.push(parsed);
    return parsed;
  }

  private operands(tokens: Tokens, count: number): Value[] {
    const operands = [tokens.typedValue()];
    while (operands.length < count && tokens.accept(",")) operands.push(tokens.typedValue());
    return operands;
  }

  private pair(tokens: Tokens): [Value, Value] {
    const left = tokens.typedValue();
    tokens.expect(",");
    return [left, tokens.value(left.type)];
  }

  private ordering(tokens: Tokens): string | undefined {
    if (tokens.peek() === "syncscope") tokens.skipWord();
    return /^[a-z]/.test(tokens.peek()) ? tokens.next() : undefined;
  }

  private instruction(tokens: Tokens): Instruction {
    if (tokens.peek().endsWith("tail")) tokens.next();
    const word = tokens.next();
    const op = ({ addrspacecast: "bitcast", ptrtoaddr: "ptrtoint" }[word] ?? word) as Opcode;
    const flags = tokens.flags();
    const make = (type: types.Type, operands: Value[], rest?: Partial<Instruction>): Instruction =>
      instruction(op, type, operands, { flags, ...rest });

    if (binary.has(op)) {
      const operands = this.pair(tokens);
      return make(operands[0].type, operands);
    }
    if (casts.has(op)) {
      const operand = tokens.typedValue();
      tokens.expect("to");
      return make(tokens.type(), [operand]);
    }
    if (word === "getelementptr") return this.elementPointer(tokens, flags);
    switch (op) {
      case "fneg":
      case "freeze": {
        const operand = tokens.typedValue();
        return make(operand.type, [operand]);
      }
      case "icmp":
      case "fcmp": {
        const predicate = tokens.next();
        const operands = this.pair(tokens);
        return make(types.shapedLike(operands[0].type, types.i1), operands, { predicate });
      }
      case "select":
      case "insertelement": {
        const operands = this.operands(tokens, 3);
        return make(operands[op === "select" ? 1 : 0]!.type, operands);
      }
      case "extractelement": {
        const operands = this.operands(tokens, 2);
        return make(types.elementOf(operands[0]!.type), operands);
      }
      case "shufflevector": {
        const operands = this.operands(tokens, 3);
        return make(types.shapedLike(operands[2]!.type, types.elementOf(operands[0]!.type)), operands);
      }
      case "extractvalue":
      case "insertvalue": {
        const operands = this.operands(tokens, op === "insertvalue" ? 2 : 1);
        const indices: number[] = [];
        while (tokens.accept(",") && /^\d/.test(tokens.peek())) indices.push(Number(tokens.next()));
        const whole = operands[0]!.type;
        const member = indices.reduce((type, index) => types.memberOf(type, index).type, whole);
        return make(op === "insertvalue" ? whole : member, operands, { indices });
      }
      case "phi": {
        const phi = make(tokens.type(), []);
        do {
          tokens.expect("[");
          phi.operands.push(tokens.value(phi.type));
          tokens.expect(",");
          phi.blocks.push(this.label(tokens.next()));
          tokens.expect("]");
        } while (tokens.accept(",") && tokens.peek() === "[");
        return phi;
      }
      case "alloca": {
        const allocated = tokens.type();
        const count = tokens.accept(",") && tokens.atType() ? tokens.typedValue() : undefined;
        if (count?.kind !== "int") return make(types.pointer, count ? [count] : [], { allocated });
        return make(types.pointer, [], { allocated: types.arrayType(allocated, Number(count.value)) });
      }
      case "load": {
        const type = tokens.type();
        tokens.expect(",");
        return make(type, this.operands(tokens, 1), { ordering: this.ordering(tokens) });
      }
      case "store":
        return make(types.voidType, this.operands(tokens, 2), { ordering: this.ordering(tokens) });
      case "atomicrmw": {
        const predicate = tokens.next();
        const operands = this.operands(tokens, 2);
        return make(operands[1]!.type, operands, { predicate, ordering: this.ordering(tokens) });
      }
      case "cmpxchg": {
        const operands = this.operands(tokens, 3);
        return make(types.structType([operands[1]!.type, types.i1]), operands, { ordering: this.ordering(tokens) });
      }
      case "fence": {
        const isLocal = tokens.peek(2) === '"singlethread"';
        return make(types.voidType, [], { ordering: this.ordering(tokens), flags: isLocal ? ["singlethread"] : [] });
      }
      case "call":
        return this.call(tokens, flags);
      case "br": {
        const branch = make(types.voidType, tokens.peek() === "label" ? [] : [tokens.typedValue()]);
        if (branch.operands.length === 0) branch.blocks.push(this.target(tokens));
        else while (branch.blocks.length < 2 && tokens.accept(",")) branch.blocks.push(this.target(tokens));
        branch.unroll = this.metadata.unrollHint(tokens.after("!llvm.loop"));
        branch.likely = this.metadata.likelySuccessor(tokens.after("!prof"));
        return branch;
      }
      case "switch": {
        const choice = make(types.voidType, []);
        do {
          choice.operands.push(tokens.typedValue());
          tokens.expect(",");
          choice.blocks.push(this.target(tokens));
          tokens.accept("[");
        } while (!tokens.accept("]"));
        return choice;
      }
      case "ret":
        return make(types.voidType, tokens.accept("void") ? [] : [tokens.typedValue()]);
      case "unreachable":
        return make(types.voidType, []);
      default:
        throw refusal(`the LLVM instruction "${word}"`, tokens.location);
    }
  }

  private elementPointer(tokens: Tokens, flags: readonly string[]): Instruction {
    const steps: Instruction[] = [];
    const inbounds = flags.filter((flag) => flag === "inbounds");
    const address = tokens.elementPointer(inbounds, (step) => steps[steps.push(step) - 1]!);
    const last = steps.pop() ?? instruction("bitcast", types.pointer, [address]);
    for (const step of steps) this.append(step, tokens);
    return last;
  }

  private call(tokens: Tokens, flags: string[]): Instruction {
    while (!tokens.atType()) tokens.skipWord();
    const call = instruction("call", tokens.type(), [], { flags });
    const isVariadic = tokens.peek() === "(";
    if (isVariadic) while (tokens.next() !== ")" || !/^[%@]/.test(tokens.peek()) || tokens.peek(1) !== "(");
    if (tokens.accept("asm")) {
      call.op = "asm";
      call.flags = tokens.flags();
      const text = unquote(tokens.next());
      tokens.expect(",");
      call.assembly = { text, constraints: unquote(tokens.next()) };
    } else if (tokens.peek()[0] === "@") call.callee = nameIn(tokens.next());
    else call.operands.push(tokens.value(types.pointer));
    tokens.expect("(");
    tokens.list(")", () => {
      const type = tokens.type();
      while (/^[a-z"]/.test(tokens.peek()) && !valueWords.has(tokens.peek())) {
        if (tokens.accept("align")) call.alignment = Math.min(call.alignment ?? Infinity, Number(tokens.next()));
        else tokens.skipWord();
      }
      call.operands.push(tokens.value(type));
    });
    return call;
  }
}
