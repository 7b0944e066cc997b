// Writes the statements for which the vectoriser makes faster versions: loops that stride over an array, indices that are
// clamped, wrapped or divided, tiles, runs of fields, and many sums at once. Their limits fall inside warps and between.
import { diverged, Generator, inputLength } from "./random-statements.js";

export class IndexingGenerator extends Generator {
  #indices = [];

  /** A positive `int` that is the same in every thread. */
  size() {
    return this.pick("(int)small * 20", "(int)count", "(int)total - 3", "(int)(in[small] % 300 + 1)", "77", "128", "4");
  }

  /** An `int` that counts up with the thread, and may be negative or about to overflow. */
  position(depth = 2) {
    if (depth === 0)
      return this.pick(
        "(int)g",
        "(int)g",
        "(int)(blockIdx.x * blockDim.x + threadIdx.x)",
        ...this.#indices,
        ...this.#indices,
      );
    const [inner, size] = [this.position(this.below(depth)), this.size()];
    return this.pick(
      `(int)(${inner} + ${this.pick("1u", "-2u", "-70u", "small", "huge", "0x7fffffc0u")})`,
      `min(max(${inner}, 0), ${size} - 1)`,
      `(int)min((u32)${inner}, (u32)${size})`,
      `(${inner} == 0 ? ${size} : (int)(${inner} - 1u))`,
      `(${inner} < 0 ? ${inner} + ${size} : ${inner})`,
      `(${inner} ${this.pick("/", "%")} ${this.pick(size, size, `((int)small - ${this.pick(5, 105)} | 2)`, 8, 256)})`,
      `(int)((u32)${inner} ${this.pick("/", "%")} ${size})`,
    );
  }

  element(array, length) {
    const position = this.position();
    return `((u32)${position} < ${length} ? ${array(position)} : 7u)`;
  }

  load() {
    const side = this.pick(3, 10, 16);
    return this.pick(
      () => this.element((at) => `in[${at}]`, "count"),
      () => this.element((at) => `((const u32(*)[${side}])in)[${at} / ${side}][${at} % ${side}]`, "count"),
      () => this.element((at) => `folded(((const uint4*)in)[${at}])`, "count / 4"),
      () => `in[(u32)${this.position()} % ${inputLength}]`,
      () => `in[t * 9 + ${this.below(9)}]`,
      () => `folded(((const uint4*)in)[a % ${inputLength / 4}])`,
    );
  }

  statement(place) {
    const own = [
      () => `${this.variable()} = ${this.variable()} * 33 + ${this.load()};`,
      () => `${this.variable()} += ${this.load()} ^ ${this.load()};`,
      () => `((uint4*)(out + 8 * total))[g / threads * threads + (t + small) % threads] = {a, b, c, ${this.load()}};`,
      ...(place.depth > 0 ? [() => this.stridedLoop(place), () => this.stridedLoop(place), () => this.sums()] : []),
      ...(place.together ? [() => this.barrier()] : []),
      () => super.statement(place),
    ];
    return this.pick(...own);
  }

  store() {
    return `out[${this.below(2)} * total + g] += ${this.expression(1)};`;
  }

  assignment() {
    return `${this.variable()} += ${this.expression(1)};`;
  }

  stridedLoop(place) {
    const [name, type] = [this.newName("k"), this.pick("int", "int", "u32", "long")];
    const [start, step] = this.pick(
      ["t", "threads"],
      ["g", "total"],
      ["lane", "warpSize"],
      ["threadIdx.x", "blockDim.x"],
    );
    this.#indices.push(`(int)${name}`);
    const body = this.block({ ...diverged(place), depth: place.depth - 1, exits: [], mayLeave: false });
    this.#indices.pop();
    return `{ ${type} ${name} = ${start}; for (; ${name} < ${this.size()}; ${name} += ${step}) ${body} ${this.pick("", `c += ${name};`)} }`;
  }

  sums() {
    return `{ float sums[12] = {f};
      _Pragma("nounroll") for (u32 round = 0; round < small % 3; round++)
        _Pragma("unroll") for (int k = 0; k < 4; k++)
          _Pragma("unroll") for (int j = 0; j < 12; j++) sums[j] += (float)(in[g + k] % 64) * (float)(in[round + 12 * k + j] % 8 ${this.pick("", "+ (int)sums[(j + 1) % 12] % 2")});
      _Pragma("unroll") for (int j = 0; j < 12; j++) b = b * 3 + (u32)sums[j]; }`;
  }
}
