// Writes the expressions and statements of random kernels. Their results do not depend on the order in which threads
// run. The names that they use are declared in random-kernel.js.
//
// A statement is written for a *place*, which says what is safe there:
// - `together`: every thread of the block that has not returned comes here, so a barrier is allowed.
// - `mask`: an expression for some lanes of the warp. All of those that have not returned come here equally often, so
//   a warp operation with that mask is allowed. It is undefined where nothing is known.
// - `exits`: the jumps that are allowed. One that is marked `together` must be taken by all threads or by none.
// - `mayLeave`: whether a thread may return here.
// - `depth`: how many more levels statements may nest.

export const inputLength = 4096;

/** The place behind a branch that threads may take differently. */
export function diverged(place) {
  return { ...place, together: false, mask: undefined };
}

export class Generator {
  #state;
  #names = 0;
  /** The loop counters and other constants that are in scope. */
  #counters = [];

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b9);
    // What a kernel uses decides the width of its vectors, and whether it gets a copy for whole warps.
    this.style = this.pick("warps", "warps", "barriers", "alone");
    /** Whether some threads return early. */
    this.hasExits = this.below(3) > 0;
  }

  newName(prefix) {
    return `${prefix}${this.#names++}`;
  }

  /** Writes code in which expressions may read the given `{ name, isUniform }`. */
  inScopeOf(values, write) {
    this.#counters.push(...values);
    const code = write();
    this.#counters.length -= values.length;
    return code;
  }

  below(limit) {
    this.#state = (Math.imul(this.#state, 747796405) + 2891336453) | 0;
    const word = Math.imul((this.#state >>> ((this.#state >>> 28) + 4)) ^ this.#state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) % limit;
  }

  pick(...choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === "function" ? choice() : choice;
  }

  constant() {
    return `${this.pick(0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 32, 33, 64, 255, 0x7ffffff0, 0xfffffff0, 0xffffffe0, 0xffffffff)}u`;
  }

  /** The same in every thread of a block. */
  uniform() {
    const counters = this.#counters.filter(({ isUniform }) => isUniform).map(({ name }) => name);
    return this.pick(
      "u",
      "small",
      "huge",
      "blockIdx.x",
      "blockDim.x",
      () => this.constant(),
      () => `in[u % 64]`,
      ...counters,
    );
  }

  /** Mostly a regular function of the thread's index. */
  index(depth = 2) {
    if (depth === 0)
      return this.pick("threadIdx.x", "threadIdx.x", "threadIdx.y", "threadIdx.z", "t", "g", "lane", "p", () =>
        this.uniform(),
      );
    const inner = () => this.index(this.below(depth));
    return this.pick(
      () => `(${inner()} ${this.pick("+", "+", "-", "*", "|", "^", "&")} ${this.pick(inner, () => this.uniform())})`,
      () => `(${inner()} ${this.pick("+", "-", "*", "&", "|", "^")} ${this.constant()})`,
      () => `(${inner()} ${this.pick("/", "%")} ${this.pick(2, 3, 4, 8, 16, 32, 64)}u)`,
      () => `(u32)((int)${inner()} ${this.pick("/ 32", "% 32", "/ 8", ">> 2", ">> 4", ">> 5")})`,
      () => `(${inner()} ${this.pick("<<", ">>")} ${this.below(7)})`,
      () => `(${inner()} * small + ${inner()})`,
      () => `(u32)(${this.pick("unsigned char", "short")})${inner()}`,
      () => `min(${inner()}, ${this.uniform()})`,
    );
  }

  load() {
    const index = this.index();
    const bounded = (array, limit) => `(${index} < ${limit} ? ${array} : 7u)`;
    return this.pick(
      () => bounded(`in[${index}]`, "count"),
      () => bounded(`in[(int)${index}]`, "count"),
      () => bounded(`((const unsigned char*)in)[${index}]`, "count"),
      () => bounded(`(u32)(((const u64*)in)[${index}] >> 20)`, "count / 2"),
      () => bounded(`((const Triple*)in)[${index}].x - ((const Triple*)in)[${index}].z`, "count / 3"),
      () => `in[(int)(${index} % 1024) ${this.pick("* 2", "* 3", "+ 1", "+ (int)small")} + ${this.below(3)}]`,
      () => `in[${this.expression(1)} % ${inputLength}]`,
      () =>
        `local[${this.pick(
          () => this.expression(1),
          () => this.uniform(),
        )} % 6]`,
      () => `bytes[${this.expression(0)} % 5]`,
      () => `table[${this.expression(0)} % 8]`,
      () => `s[${this.pick(index, () => this.expression(1))} % threads]`,
      () => bounded(`s[${index}]`, "threads"),
    );
  }

  variable() {
    return this.pick("a", "b", "c");
  }

  expression(depth = 2) {
    if (depth === 0)
      return this.pick(
        () => this.variable(),
        () => this.index(1),
        ...this.#counters.map(({ name }) => name),
      );
    const inner = () => this.expression(this.below(depth));
    return this.pick(
      () => `(${inner()} ${this.pick("+", "-", "*", "^", "&", "|")} ${inner()})`,
      () => `${this.pick("quotient", "modulus")}<u32>(${inner()}, ${inner()})`,
      () => `${this.pick("shiftLeft", "shiftRight")}(${inner()}, ${inner()} % 40)`,
      () => `(u32)${this.pick("quotient", "modulus")}((int)(${inner()} | 1), (int)(${inner()} % 9 - 4))`,
      () => `(u32)(((u64)${this.pick("", "(int)")}${this.index()} * 3 + w) >> ${this.pick(0, 31, 33)})`,
      () => `(${this.condition(depth - 1)} ? ${inner()} : ${inner()})`,
      () => `(u32)(int)((float)(int)${inner()} * 0.37f + f)`,
      () => `functions[${inner()} % 2](${inner()})`,
      () => `(u32)${this.pick("__popc", "__clz", "__brev")}(${inner()})`,
      () => this.index(3),
      () => this.load(),
      () => this.load(),
    );
  }

  condition(depth = 1) {
    const relation = this.pick("<", "<", ">=", ">", "<=", "==", "!=");
    return this.pick(
      () => `(${this.expression(depth)} % ${this.pick(2, 3, 5, 41)} == 1)`,
      () =>
        `(${this.index(1)} ${relation} ${this.pick(
          () => this.uniform(),
          () => this.constant(),
        )})`,
      () => `((int)${this.index(1)} ${relation} (int)${this.constant()})`,
      () => `(${this.uniform()} % 2 == 0)`,
      // One lane at a time, which the vectoriser treats as a scalar.
      () =>
        `(${this.pick("t", "threadIdx.x")} == ${this.pick("0u", "small", ...this.#counters.map(({ name }) => name))})`,
      () => `(${this.expression(depth)} ${relation} ${this.expression(0)})`,
    );
  }

  block(place, count = 1 + this.below(3)) {
    return `{\n${Array.from({ length: count }, () => this.statement(place)).join("\n")}\n}`;
  }

  statement(place) {
    const simple = [() => this.assignment(), () => this.assignment(), () => this.store(), () => this.jump(place)];
    const isCollective = this.style === "warps" ? place.mask : this.style === "barriers" && place.together;
    const collective = isCollective ? Array(2).fill(() => this.collective(place)) : [];
    const nested = place.depth > 0 ? Array(4).fill(() => this.compound({ ...place, depth: place.depth - 1 })) : [];
    return this.pick(...simple, ...collective, ...nested);
  }

  assignment() {
    return this.pick(
      () => `${this.variable()} ${this.pick("=", "+=", "^=")} ${this.expression()};`,
      () => `${this.variable()} = ${this.variable()} * 33 + ${this.expression()};`,
      () =>
        `p ${this.pick("+=", "=")} ${this.pick(
          () => this.uniform(),
          () => this.index(1),
        )};`,
      () => `for (int j = ${this.expression(1)} % 4000, stop = j + a % 5; j < stop; j++)
        ${this.pick(`${this.variable()} += in[j] * table[in[j] % 8];`, "out[8 * total + g * 4 + j % 4] += in[j];")}`,
      () => `w = w * 5 + ${this.expression()};`,
      () => `f = f * 0.5f + (float)(${this.expression(1)} % 100);`,
      () =>
        `{ Mixed m[2] = {{f, 1, {2}, 3}, {}}; m[${this.expression(0)} % 2].c[a % 3] = b; c += m[0].c[1] + (u32)m[b % 2].d; }`,
    );
  }

  store() {
    const value = this.expression(1);
    return this.pick(
      () => `out[${this.below(2)} * total + g] += ${value};`,
      () => `out[2 * total + (total - 1 - g)] ^= ${value};`,
      () => `((Triple*)(out + 4 * total))[g] = {${value}, a, b};`,
      () => `((unsigned short*)(out + 7 * total))[g] = ${value};`,
      () => `out[8 * total + g * 4 + ${this.expression(0)} % 4] = ${value};`,
      () =>
        `atomicAdd(&out[12 * total + ${this.pick(
          () => this.uniform(),
          () => this.expression(1),
        )} % total], ${value});`,
      () => `atomicMax(&out[13 * total + ${this.uniform()} % total], ${value});`,
      () => `atomicAdd(&sums[${this.pick("0", () => this.expression(0))} % 4], ${value});`,
      () =>
        `local[${this.pick(
          () => this.expression(0),
          () => this.uniform(),
        )} % 6] = ${value};`,
      () => `bytes[${this.expression(0)} % 5] = ${value};`,
    );
  }

  jump({ together, exits, mayLeave }) {
    const safe = exits.filter((exit) => !exit.together || together);
    const leaving = mayLeave ? [{ text: this.pick("return;", "goto done;") }] : [];
    if (safe.length + leaving.length === 0) return this.assignment();
    const exit = this.pick(...safe, ...safe, ...leaving);
    const isRare = exit.text === "return;" || exit.text === "goto done;";
    const condition = exit.together
      ? `${this.uniform()} % 3 == 0`
      : isRare
        ? `${this.expression(1)} % 11 == 3`
        : this.condition();
    return `if (${condition}) { ${this.pick("", () => this.assignment())} ${exit.text} }`;
  }

  collective({ together, mask }) {
    const choices = together ? [() => this.barrier()] : [];
    if (this.style === "warps")
      choices.push(() =>
        this.pick(
          () => this.warpOperation(mask)(),
          () => this.partialOperation(mask),
        ),
      );
    return this.pick(...choices);
  }

  partialOperation(mask) {
    const some = this.newName("some");
    return `{ bool is = ${this.condition()}; Mask ${some} = __ballot_sync(${mask}, is); if (is) ${this.warpOperation(some)()} }`;
  }

  barrier() {
    return this.pick(
      () => `{ u32 v = ${this.expression(1)}; __syncthreads(); s[t] = v; __syncthreads(); }`,
      () => `${this.variable()} += __syncthreads_count(${this.condition()});`,
      () => `u = u * 3 + __syncthreads_or(${this.condition()});`,
    );
  }

  /** Whether the lane `from` takes part in an operation with this mask. Every lane of the mask must evaluate it. */
  takesPart(mask, from) {
    return `(${this.hasExits ? `__ballot_sync(${mask}, 1)` : `(${mask} & lanes)`} >> ${from} & 1)`;
  }

  /** Chooses a warp operation. The function returned writes it, with other operands at each call. */
  warpOperation(mask) {
    const value = () => this.expression(1);
    const lane = () => `${this.pick(() => this.uniform(), value)} % warpSize`;
    // A value from a lane that takes no part is undefined, so it is not used.
    const receive = (from, received) =>
      `{ u32 from = ${from}, v = ${received}; if ${this.takesPart(mask, "from")} ${this.variable()} += v; }`;
    const [direction, vote] = [this.pick("xor", "up", "down"), this.pick("any", "all")];
    const step = `${this.pick(1, 5, 16, "small")}, ${this.pick(8, 32, "warpSize")}`;
    const reduction = this.pick("add", "max", "xor");
    const writers = [
      () => `${this.variable()} ^= (u32)(__ballot_sync(${mask}, ${this.condition()}) % 1000003);`,
      () => `${this.variable()} += __${vote}_sync(${mask}, ${this.condition()});`,
      () => receive(`${direction}Source(${step})`, `__shfl_${direction}_sync(${mask}, ${value()}, ${step})`),
      () => receive(lane(), `__shfl_sync(${mask}, ${value()}, from)`),
      () => `${this.variable()} += __reduce_${reduction}_sync(${mask}, ${value()});`,
      () => `${this.variable()} += (u32)(__match_any_sync(${mask}, ${value()} % 3) % 1000003);`,
      () => `{ box[t] = ${value()}; __syncwarp(${mask}); u32 from = ${lane()};
        if ${this.takesPart(mask, "from")} ${this.variable()} += box[t - lane + from]; __syncwarp(${mask}); }`,
    ];
    return writers[this.below(writers.length)];
  }

  compound(place) {
    const apart = diverged(place);
    const label = this.newName("l");
    return this.pick(
      () => `if (${this.condition()}) ${this.block(apart)}`,
      () => `if (${this.condition()}) ${this.block(apart)} else ${this.block(apart)}`,
      () => `if (${this.uniform()} % 2) ${this.block(place)} else ${this.block(place)}`,
      () => this.loop(place.together ? place : apart, place.together),
      () => this.loop(apart, false),
      () => {
        const inside = {
          ...apart,
          exits: [...place.exits.filter(({ text }) => text !== "break;"), { text: "break;" }],
        };
        const cases = [0, 1, 3].map((key) => `case ${key}: ${this.block(inside, 1)} ${this.pick("break;", "")}`);
        return `switch (${this.pick(
          () => this.expression(1),
          () => this.uniform(),
        )} % 5) { ${cases.join("\n")} default: a++; }`;
      },
      () => `{ ${this.block({ ...apart, exits: [...place.exits, { text: `goto ${label};` }] })} ${label}:; }`,
      // A loop with two entries.
      () => `{ u32 n${label} = ${this.expression(0)} % 3; if (${this.condition()}) goto ${label};
        do { ${this.block({ ...apart, exits: [] }, 1)} ${label}: ${this.block({ ...apart, exits: [] }, 1)} } while (n${label}--); }`,
    );
  }

  loop(place, together) {
    const name = this.newName("i");
    const isUniform = together || this.below(2) === 0;
    const limit = `${isUniform ? this.uniform() : this.expression(1)} % 4`;
    const exits = [
      ...place.exits.filter(({ text }) => text.startsWith("goto")),
      { text: "break;", together },
      { text: "continue;", together },
    ];
    const body = this.inScopeOf([{ name, isUniform: together }], () => this.block({ ...place, exits }));
    return `for (u32 ${name} = 0, end = ${limit} + ${this.below(2)}; ${name} < end; ${name}++) ${body}`;
  }
}
