// Adds to random kernels the statements for which a warp cannot simply run in lock step: warp operations that lanes
// reach at different times, locks, and flags that pass a value from thread to thread. All of them end on a GPU with
// independent thread scheduling, and no result depends on who comes first.
import { diverged, Generator } from "./random-statements.js";

/** How to take and to release the lock `l`. Each kind has locks of its own, as their words mean different things. */
const lockKinds = [
  { take: "while (atomicCAS(l->words, 0, 1) != 0) {}", release: "atomicExch(l->words, 0);" },
  { take: "while (atomicExch(l->words, 1)) __nanosleep(20);", release: "*(volatile u32*)l->words = 0;" },
  { take: "while (atomicAdd(l->words, 1) != 0) {}", release: "atomicExch(l->words, 0);" },
  { take: "do { while (peek(l->words)) {} } while (atomicOr(l->words, 4) & 4);", release: "atomicAnd(l->words, ~4u);" },
  {
    take: `u32 old = 0, seen;
      do { seen = old; old = atomicCAS(l->words, seen, seen | 1); } while (old != seen || (old & 1));`,
    release: "atomicXor(l->words, 1);",
  },
  {
    take: "u32 ticket = atomicAdd(l->words, 1); while (peek(l->words + 1) != ticket) {}",
    release: "atomicAdd(l->words + 1, 1);",
  },
  // The holder works inside the loop, as code for GPUs before sm_70 had to.
  {
    take: "for (bool isDone = false; !isDone;) if (atomicCAS(l->words, 0, g + 1) == 0) { isDone = true;",
    release: "atomicSub(l->words, g + 1); }",
  },
  // Any free slot of four, so that several threads hold it at once.
  {
    take: "u32 slot = t % 4; while (atomicCAS(l->words + slot, 0, g + 1) != 0) slot = (slot + 1) % 4;",
    release: "atomicSub(l->words + slot, g + 1);",
    isShared: true,
  },
];
const locksOfEachKind = 2;
const lockCount = lockKinds.length * locksOfEachKind;

export const waitingPrelude = `
#include <cooperative_groups.h>
struct Lock { u32 words[4], guarded; };
__device__ u32 peek(const u32* word) { return *(const volatile u32*)word; }
__device__ u32 lowestLane(Mask mask) { return __ffsll((long long)mask) - 1; }
// The mask's next lane after this one, in a ring.
__device__ u32 nextLane(Mask mask) { Mask later = mask & ~firstLanes(__lane_id() + 1); return lowestLane(later ? later : mask); }
`;

/** A thread's mailbox holds 0 only while others must wait for it, so nobody waits for a thread that has returned. */
export const waitingLocals = `
  __shared__ Lock blockLocks[${lockCount}];
  __shared__ u32 sharedMail[256], relayed;
  u32* const globalMail = out + 23 * total + blockIdx.x * threads;
  Lock* const gridLocks = (Lock*)(out + 24 * total);
  u32* const gridWords = (u32*)(gridLocks + ${lockCount});
  sharedMail[t] = globalMail[t] = 1;
  for (u32 i = t; i < ${lockCount}; i += threads) blockLocks[i] = Lock{};`;

export const waitingResults = `
  for (u32 i = 0; i < ${lockCount}; i++) out[22 * total + g] = out[22 * total + g] * 31 + blockLocks[i].guarded;`;

export class WaitingGenerator extends Generator {
  /** Whether the kernel needs a cooperative launch. */
  waitsForLaterBlocks = false;
  /** A few kinds for each kernel, or the most common kind would always be the one that first parts a warp. */
  #kinds;
  /** How many more waiting statements may be added to those that `body` asks for. */
  #budget = 3;
  #gridWords = 0;

  constructor(seed) {
    super(seed);
    const withMasks = ["lateOperation", "lateOperation", "lateBlock", "partition", "activeMask", "warpRelay"];
    const withoutMasks = ["lock", "lock", "blockRelay", "gridRelay"];
    this.style = this.pick("warps", "warps", "warps", "barriers");
    const kinds = this.style === "warps" ? [...withMasks, ...withMasks, ...withoutMasks] : withoutMasks;
    this.#kinds = Array.from({ length: 1 + this.below(3) }, () => this.pick(...kinds));
    if (this.#kinds.includes("gridRelay")) this.hasExits = false;
  }

  /** One or two waiting statements, among ordinary ones. */
  body(top) {
    const place = { ...top, depth: 2 };
    const ordinary = () => this.block(place, 1 + this.below(2));
    const waiting = () => {
      const kind = this.pick(...this.#kinds);
      return this.carrying(() => (kind === "gridRelay" ? this.gridRelay() : this.nested(kind, place, this.below(3))));
    };
    return [ordinary(), waiting(), ordinary(), this.pick("", waiting)].join("\n");
  }

  statement(place) {
    const kinds = this.#kinds.filter((kind) => this.#isAllowed(kind, place));
    if (this.#budget === 0 || kinds.length === 0 || this.below(8) > 0) return super.statement(place);
    this.#budget--;
    return this[this.pick(...kinds)]({ ...place, depth: Math.min(place.depth, 1) });
  }

  #isAllowed(kind, { together, mask, isHolding }) {
    if (isHolding || kind === "gridRelay") return false;
    if (kind === "blockRelay") return together;
    return kind === "lock" || kind === "activeMask" || mask !== undefined;
  }

  /** A statement of the given kind inside `levels` loops and branches, as divergent as the kind allows. */
  nested(kind, place, levels) {
    if (levels === 0) return this[kind](place);
    const inner = (inside) =>
      `{ ${this.aside(inside)} ${this.nested(kind, inside, levels - 1)} ${this.aside(inside)} }`;
    const loop = (inside, limit, isUniform) => {
      const name = this.newName("i");
      const body = this.inScopeOf([{ name, isUniform }], () => inner(inside));
      return `for (u32 ${name} = 0, end = ${limit} % 3 + 1; ${name} < end; ${name}++) ${body}`;
    };
    const apart = diverged(place);
    const inWarps = { ...place, together: false };
    const choices = [
      [place, () => loop(place, this.uniform(), true)],
      [place, () => `if (${this.uniform()} % 4 != 1) ${inner(place)}`],
      [inWarps, () => loop(inWarps, "(t / warpSize + u)", false)],
      [inWarps, () => `if ((t / warpSize + u) % 3 != 1) ${inner(inWarps)}`],
      [apart, () => loop(apart, this.expression(1), false)],
      [apart, () => `if (${this.split()}) ${inner(apart)} else ${this.block({ ...apart, depth: 0 }, 1)}`],
    ];
    const allowed = choices.filter(([inside]) => this.#isAllowed(kind, inside)).map(([, write]) => write);
    if (this.style === "warps" && place.mask && this.#isAllowed(kind, inWarps))
      allowed.push(() => this.partition(place, inner));
    return this.pick(...allowed);
  }

  /** Values of every sort, which are computed before the code that `write` gives and used after it. */
  carrying(write) {
    const values = Array.from({ length: 1 + this.below(5) }, () => this.#carriedValue(this.newName("k")));
    const readable = values.filter(({ isUniform }) => isUniform !== undefined);
    const uses = values.map(({ use }) => `${this.variable()} ${this.pick("+=", "^=")} ${use};`);
    return `{ ${values.map(({ declaration }) => declaration).join("\n")}\n${this.inScopeOf(readable, write)}\n${uses.join(" ")} }`;
  }

  #carriedValue(name) {
    const value = this.expression(1);
    const integer = (initial, isUniform) => ({
      name,
      isUniform,
      declaration: `const u32 ${name} = ${initial};`,
      use: name,
    });
    const other = (declaration, use) => ({ declaration: `${declaration};`, use });
    return this.pick(
      () => integer(`${this.uniform()} * 3 + in[u % 64]`, true),
      () => integer(this.index(), false),
      () => integer(value, false),
      () => other(`const bool ${name} = ${this.condition()}`, `(${name} ? a : 9)`),
      () => other(`const short ${name} = ${value}`, name),
      () => other(`const u64 ${name} = w * ${value} + g`, `(u32)(${name} >> 29)`),
      () => other(`const double ${name} = ${value} * 0.25`, `(u32)${name}`),
      () => other(`const uint4 ${name} = ((const uint4*)in)[${this.index(1)} % 1024]`, `${name}.x - ${name}.w`),
      () => other(`u32 ${name}[3] = {a, ${value}, t}; ${name}[b % 3] += c`, `${name}[${this.expression(0)} % 3]`),
      () => other(`const u32* ${name} = in + ${this.pick("t", "g", "u % 64", `${value} % 999`)}`, `${name}[a % 4]`),
      () => other(`u32* ${name} = local + ${this.pick("small", `${value} % 6`)}`, `++*${name}`),
      // A pointer whose address space differs from lane to lane.
      () => other(`const u32* ${name} = ${this.split()} ? local + 2 : ${this.pick("s + t", "out + g")}`, `*${name}`),
    );
  }

  /** A condition that is likely to part some warps, and often not all of them. */
  split() {
    return this.pick(
      () => `(${this.expression(1)} + t) % ${this.pick(2, 3)} == 0`,
      () => `t % ${this.pick(2, 3, 40)} == 1`,
      () => `lane < ${this.pick(1, 5, 16, "small")}`,
      () => `g > ${this.pick(20, 40, "u * 9")}`,
      () => this.condition(),
    );
  }

  /** Perhaps a statement, which jumps nowhere but to the kernel's end. */
  aside(place) {
    const depth = Math.min(place.depth, this.pick(0, 0, 1));
    return this.below(2) === 0 ? "" : this.statement({ ...place, depth, exits: [] });
  }

  // ---- Warp operations that lanes reach at different times ----

  /**
   * Control flow in which each lane runs the code from `write` equally often, but in different rounds of a loop or,
   * if `mayCopy`, in different copies of it. Unless `mayRepeat`, each lane runs it exactly once.
   */
  staggered(place, write, { mayCopy, mayRepeat = true, levels = 1 + this.below(2) }) {
    if (levels === 0) return `{ ${write()} }`;
    const inner = () => this.staggered(place, write, { mayCopy, mayRepeat, levels: this.below(levels) });
    const copy = () => this.staggered(place, write, { mayCopy, mayRepeat: false, levels: this.below(levels) });
    const aside = () => this.aside(diverged(place));
    const side = () => `{ ${aside()} ${copy()} ${aside()} }`;
    const [round, turn, met] = [this.newName("round"), this.newName("turn"), this.newName("met")];
    const ownTurn = `${turn} = ${this.pick("t", `(${this.split()})`, this.expression(1))} % 3`;
    const counted = (body) => this.inScopeOf([{ name: round, isUniform: false }], body);
    const loop = (limit, body) => `for (u32 ${round} = 0, ${ownTurn}; ${limit}; ${round}++) { ${counted(body)} }`;
    const rounds = `${round} < ${this.pick("3", "small - 2", `${turn} + 1`)}`;
    const times = mayRepeat ? this.pick("2", "small - 2") : "1";
    const inRounds = [
      () => loop(rounds, () => `${aside()} if (${round} == ${turn}) ${inner()} ${aside()}`),
      () => loop(rounds, () => `${aside()} if (${round} != ${turn}) continue; ${inner()} ${aside()}`),
      () => loop("", () => `${aside()} if (${round} >= ${turn}) { ${inner()} break; } ${aside()}`),
      () => loop("", () => `if (${round} > ${turn}) break; ${aside()} if (${round} == ${turn}) ${inner()}`),
      () => `for (u32 ${met} = 0, ${turn} = ${this.expression(0)}; ${met} < ${times};) {
        ${turn} = ${turn} * 1664525u + 1013904223u; ${aside()}
        if ((${turn} >> 16) % 3 == 0) continue;
        ${met}++; ${inner()} }`,
      // Two loops, which lanes divide the same number of rounds between in different ways.
      () => `for (u32 ${met} = 0, ${ownTurn}; ${met} < ${times};) { ${aside()}
        for (u32 ${round} = 0; ${round} <= ${turn}; ${round}++) { ${inner()} if (++${met} == ${times}) break; } }`,
    ];
    const inBranches = [
      () => `if (${this.split()}) ${side()} else ${side()}`,
      () => `if (${this.split()}) ${side()} else ${side()}`,
      () => `switch (${this.expression(1)} % 3) { case 0: ${side()} break; case 1: ${aside()} default: ${side()} }`,
      () => `{ const bool ${turn} = ${this.split()}; if (${turn}) ${copy()} ${aside()} if (!${turn}) ${copy()} }`,
    ];
    return `{ ${this.pick(...inRounds, ...(mayCopy ? inBranches : []))} }`;
  }

  lateOperation(place) {
    return this.staggered(place, this.warpOperation(place.mask), { mayCopy: true });
  }

  /** Any statements for the lanes of the mask, which they reach in different rounds. */
  lateBlock(place) {
    const inside = { ...place, together: false, exits: [], depth: Math.min(place.depth, 1) };
    const write = () => `${this.aside(inside)} ${this.warpOperation(place.mask)()} ${this.aside(inside)}`;
    return this.staggered(place, write, { mayCopy: false });
  }

  /** Divides the lanes of the place's mask into groups, each of which goes on with a mask of its own. */
  partition(place, write = (inside) => this.#groupWork(inside)) {
    const [mask, key] = [this.newName("mask"), this.newName("key")];
    const group = () => write({ ...place, together: false, exits: [], mask });
    const work = this.pick(
      group,
      () => `if (${key} % 2) ${group()}`,
      () => `if (${key} % 2) ${group()} else { ${this.warpOperation(mask)()} }`,
      () => `for (u32 n${key} = 0; n${key} <= ${key} % 3; n${key}++) ${group()}`,
    );
    const width = this.pick(2, 8, 16);
    const [keyValue, members] = this.pick(
      () => [
        this.split(),
        `__ballot_sync(${place.mask}, ${key}); if (!${key}) ${mask} = ${place.mask} & lanes & ~${mask}`,
      ],
      () => [`${this.expression(1)} % 3`, `__match_any_sync(${place.mask}, ${key})`],
      () => [`lane / ${width}`, `${place.mask} & firstLanes(${width}) << ${key} * ${width}`],
      () => [`lane % 2`, `${place.mask} & (Mask)0x5555555555555555 << ${key}`],
    );
    return `{ const u32 ${key} = ${keyValue}; Mask ${mask} = ${members};\n${work} }`;
  }

  #groupWork(place) {
    const operation = () => this.warpOperation(place.mask)();
    return `{ ${this.pick(operation, () => this.lateOperation(place))} ${this.aside(place)} }`;
  }

  /**
   * Saves the mask of the lanes that happen to be active, and uses it after they have parted. Nobody can say which
   * lanes those are, so the results are only added up, in ways that give the same sum for any groups.
   */
  activeMask(place) {
    const name = this.newName("active");
    const value = () => this.expression(1);
    const add = (amount) => `atomicAdd(&out[12 * total + blockIdx.x], ${amount});`;
    const addOnce = (amount, isFirst) => `{ u32 v = ${amount}; if (${isFirst}) ${add("v")} }`;
    const [isLowest, nextRank] = [`lane == lowestLane(${name})`, `(${name}.thread_rank() + 1) % ${name}.size()`];
    const withMask = [
      () => add(`__shfl_sync(${name}, ${value()}, nextLane(${name}))`),
      () => addOnce(`__reduce_add_sync(${name}, ${value()})`, isLowest),
      () => addOnce(`__popcll(__ballot_sync(${name}, ${this.condition()}))`, isLowest),
      () => `${this.variable()} += __ballot_sync(${name}, 1) == ${name};`,
      () =>
        `box[t] = ${value()}; __syncwarp(${name}); ${add(`box[t - lane + nextLane(${name})]`)} __syncwarp(${name});`,
    ];
    const withGroup = [
      () => add(`${name}.shfl(${value()}, ${nextRank})`),
      () => addOnce(`__popcll(${name}.ballot(${this.condition()}))`, `${name}.thread_rank() == 0`),
    ];
    const [saved, writers] = this.pick(
      ["__activemask()", withMask],
      ["__activemask()", withMask],
      ["cooperative_groups::coalesced_threads()", withGroup],
    );
    const staying = { ...place, mayLeave: false };
    return `{ const auto ${name} = ${saved}; ${this.staggered(staying, writers[this.below(writers.length)], { mayCopy: true })} }`;
  }

  // ---- Locks ----

  lock(place) {
    const kind = this.below(lockKinds.length);
    const { take, release, isShared } = lockKinds[kind];
    const which = this.pick("0", "t", "t / warpSize", () => this.expression(1));
    const holding = { ...diverged(place), mayLeave: false, isHolding: true };
    const amount = this.expression(1);
    const update = isShared
      ? `atomicAdd(&l->guarded, ${amount});`
      : `*(volatile u32*)&l->guarded = peek(&l->guarded) + ${amount};`;
    const contenders = this.pick("true", "lane == 0", "t % 8 == 3", () => this.split());
    return `if (${contenders}) {
      Lock* l = ${this.pick("blockLocks", "gridLocks")} + ${kind * locksOfEachKind} + (${which}) % ${locksOfEachKind};
      ${take} __threadfence(); ${this.aside(holding)} ${update} __threadfence(); ${release} }`;
  }

  // ---- Flags and relays ----

  /** Waits until the word at `address` is not 0, and leaves it in `got`. */
  awaitWord(address) {
    const read = this.pick(
      `peek(${address})`,
      `peek(${address})`,
      `atomicAdd(${address}, 0)`,
      `atomicCAS(${address}, 0, 0)`,
    );
    return this.pick(
      `while ((got = ${read}) == 0) {}`,
      `do { got = ${read}; ${this.pick("__threadfence();", "__nanosleep(20);")} } while (got == 0);`,
      `while (${read} == 0) {} got = peek(${address});`,
      `for (u32 tries = 1; (got = ${read}) == 0; tries++) if (tries % 4 == 0) __nanosleep(tries % 64);`,
    );
  }

  /** Stores a value that depends on `got`, and is not 0. */
  postWord(address) {
    const value = `(got * 6 + ${this.expression(1)}) | 1`;
    return this.pick(`*(volatile u32*)(${address}) = ${value};`, `atomicExch(${address}, ${value});`);
  }

  /** Each thread for which `hasSource` holds waits for the thread `source`. `meet` is a barrier for all of them. */
  #relay(place, meet, source, hasSource) {
    const mail = this.pick("sharedMail", "globalMail");
    const [wait, post] = [this.awaitWord(`${mail} + source`), this.postWord(`${mail} + t`)];
    // A thread that returned now would never post.
    const aside = () => this.aside({ ...diverged(place), mayLeave: false });
    const exchange = this.pick(
      () => `${aside()} if (waits) { ${wait} } ${aside()} ${post}`,
      () => `if (waits) { ${wait} ${post} } else { ${aside()} ${post} }`,
      () => `if (!waits) { ${post} } else { ${aside()} ${wait} ${post} }`,
      () =>
        `for (bool isDone = false; !isDone;) { if (waits) got = peek(${mail} + source); if (got) { ${post} isDone = true; } }`,
    );
    return `{ ${mail}[t] = 0; ${meet}
      const u32 source = ${source}; const bool waits = ${hasSource} && ${this.pick("true", () => `(${this.split()})`)};
      u32 got = 1;
      ${exchange}
      ${this.variable()} += got; ${meet} }`;
  }

  warpRelay(place) {
    const source = this.pick("t - 1", "t + 1", "t + small", "t - 8", "t | 1", "t | (warpSize - 1)", "t - lane");
    const from = "(source - (t - lane))";
    const isInGroup = `source != t && ${from} < warpSize && ((${place.mask} & lanes) >> ${from} & 1)`;
    return this.#relay(place, `__syncwarp(${place.mask});`, source, isInGroup);
  }

  blockRelay(place) {
    const source = this.pick("t - 1", "t + 1", "t + 31", "t + warpSize", "t - 33", "t / 2", "2 * t + 1", "threads - 1");
    return this.#relay(place, "__syncthreads();", source, "source != t && source < threads");
  }

  /** Passes a value from block to block. Every thread of the grid must come here, exactly once. */
  gridRelay() {
    const words = `gridWords + ${8 * this.#gridWords++}`;
    const isSpeaker = `t == ${this.pick("0", "threads - 1", "small % threads")}`;
    const chain = (step) => {
      this.waitsForLaterBlocks ||= step > 0;
      const listens = this.pick(isSpeaker, "true", `(${isSpeaker} || t % 3 == 0)`);
      return `if (${listens} && blockIdx.x + ${step} < gridDim.x) { ${this.awaitWord(`${words} + blockIdx.x + ${step}`)} }
        if (${isSpeaker}) ${this.postWord(`${words} + blockIdx.x`)}`;
    };
    // A barrier for the grid, at which one thread polls and tells its block.
    const barrier = () => {
      this.waitsForLaterBlocks = true;
      const note = this.pick("relayed", `(${words})[1 + blockIdx.x]`);
      const poll = this.pick(`peek(${words})`, `atomicAdd(${words}, 0)`);
      const tell = this.pick(`${note} = ${poll};`, `atomicMax(&${note}, ${poll});`);
      return `__syncthreads(); if (${isSpeaker}) { ${note} = 0; atomicAdd(${words}, 1); }
        do { __syncthreads(); if (${isSpeaker}) ${tell} __syncthreads(); } while (${note} < gridDim.x);
        got = ${note};`;
    };
    return `{ u32 got = 1; ${this.pick(
      () => chain(-1),
      () => chain(-1),
      () => chain(1),
      barrier,
    )} ${this.variable()} += got; }`;
  }
}
