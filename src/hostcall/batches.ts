// Gathers the calls of one launch, and runs a user's `batch` handler on them as arrays.
import { arrayClasses, type ScalarName, scalarOfArray, type TypedArray } from "../base/elements.js";
import { describeValue } from "../base/errors.js";
import { copyWords } from "../base/memory.js";
import { BadValue, isList } from "../codeobject/values.js";
import type { Call, Service, Table } from "./call.js";
import { Callers } from "./callers.js";
import type { Carriage } from "./declarations.js";
import { failHandler, type HandlerFunction, isThenable, whenSettled } from "./handlers.js";
import type { CallingLaunch } from "./launch.js";
import type { Loan, Marshaller } from "./marshal.js";
import type { Gathering } from "./server.js";

/** A query is worth filling, so a handler that may be async is called once calls stop coming, or at the latest then. */
const quietMilliseconds = 0.1;
const longestGatherMilliseconds = 2;
/** A handler that is not async gains nothing from more, and these still fit in the cache. */
const syncBatchThreads = 16_384;
const noLoans: Loan[] = [];

export class BatchService implements Service {
  readonly name: string;
  readonly joinsWarps = true;
  readonly marshaller: Marshaller;
  readonly handler: HandlerFunction;
  /** What the handler did last time. */
  isAsync = true;
  readonly #open = new WeakMap<CallingLaunch, Batch>();

  constructor(marshaller: Marshaller, handler: HandlerFunction) {
    this.name = marshaller.declaration.name;
    this.marshaller = marshaller;
    this.handler = handler;
  }

  serve(call: Call): void {
    const { launch } = call;
    this.marshaller.check(call);
    let batch = this.#open.get(launch);
    if (batch === undefined || batch.isClosed) {
      batch = new Batch(this, launch);
      this.#open.set(launch, batch);
      launch.server.gather(batch, call);
    }
    if (batch.add(call) >= syncBatchThreads && !this.isAsync) batch.serveNow();
  }
}

class Batch implements Gathering {
  isClosed = false;
  isPending = true;
  readonly #service: BatchService;
  readonly #launch: CallingLaunch;
  readonly #calls: Call[] = [];
  /** By call, where there are mutable spans. */
  readonly #loans: Loan[][] = [];
  #length = 0;
  #lengthSeen = 0;
  #firstSeenAt = 0;
  #grewAt = 0;

  constructor(service: BatchService, launch: CallingLaunch) {
    this.#service = service;
    this.#launch = launch;
  }

  /** Returns how many threads there now are. */
  add(call: Call): number {
    this.#calls.push(call);
    this.#length += call.message.lanes;
    return this.#length;
  }

  serveIfRipe(now: number): void {
    if (this.#lengthSeen === 0) this.#firstSeenAt = now;
    if (this.#lengthSeen < this.#length) this.#grewAt = now;
    this.#lengthSeen = this.#length;
    const mayGrow = this.#length < this.#launch.owner.threads && now - this.#grewAt < quietMilliseconds;
    if (!this.#service.isAsync || !mayGrow || now - this.#firstSeenAt >= longestGatherMilliseconds) this.serveNow();
  }

  serveNow(): void {
    const launch = this.#launch;
    const service = this.#service;
    const { name } = service.marshaller.declaration;
    this.isClosed = true;
    launch.server.stopGathering(this);
    launch.server.flushOutputs();
    if (launch.isStopped) return;
    launch.owner.runHandler(this, () => {
      try {
        const results = service.handler(...this.#readColumns(), new Callers(this.#calls, this.#length));
        service.isAsync = isThenable(results);
        if (isThenable(results)) whenSettled(launch, name, results, (values) => this.#answer(values));
        else if (!launch.isStopped) this.#answer(results);
      } catch (thrown) {
        failHandler(launch, name, thrown);
      }
    });
  }

  #readColumns(): unknown[] {
    const { marshaller } = this.#service;
    const { parameters } = marshaller.declaration;
    const others: [index: number, values: unknown[]][] = [];
    const columns = parameters.map((parameter, index) => {
      const scalar = scalarOf(parameter);
      if (scalar !== undefined) return this.#readNumbers(scalar, marshaller.rows[index]!);
      others.push([index, []]);
      return others.at(-1)![1];
    });
    for (const { message } of others.length > 0 ? this.#calls : []) {
      const loans: Loan[] = [];
      this.#loans.push(loans);
      for (const [index, values] of others) values.push(...marshaller.readColumn(index, message, loans));
    }
    return columns;
  }

  /** A row of the payload is already a column of 32-bit numbers, and nearly one of any other size. */
  #readNumbers(scalar: ScalarName, row: number): TypedArray {
    const Typed = arrayClasses[scalar];
    const rows = Typed.BYTES_PER_ELEMENT === 8 ? 2 : 1;
    const words = new Int32Array(Buffer.allocUnsafeSlow(4 * this.#length * rows).buffer);
    let first = 0;
    for (const { message } of this.#calls) {
      const from = message.base + row * message.stride;
      if (rows === 1) copyWords(message.words, from, words, first, message.lanes);
      else joinRows(message, from, words, first);
      first += message.lanes * rows;
    }
    if (Typed.BYTES_PER_ELEMENT >= 4) return new Typed(words.buffer);
    const narrow = new Typed(this.#length) as Int16Array;
    narrow.set(words);
    return narrow;
  }

  #answer(results: unknown): void {
    const { marshaller } = this.#service;
    const { result } = marshaller.declaration;
    const values = result.form === "nothing" ? [] : this.#checked(results);
    const scalar = scalarOf(result);
    const isRaw = scalar !== undefined && scalarOfArray(values) === scalar;
    const words = isRaw ? wordsOf(values as TypedArray) : undefined;
    const rows = result.type.size === 8 ? 2 : 1;
    let first = 0;
    let index = 0;
    for (const call of this.#calls) {
      const loans = this.#loans.length > 0 ? this.#loans[index++]! : noLoans;
      if (words !== undefined && loans.length === 0) copyNumbers(call, words, first * rows, rows);
      else marshaller.reply(call, values, first, loans);
      first += call.payload.lanes;
      this.#launch.answer(call);
    }
    this.isPending = false;
  }

  #checked(results: unknown): ArrayLike<unknown> {
    if (isList(results) && results.length === this.#length) return results;
    const given = isList(results) ? `an array of ${results.length}` : describeValue(results);
    throw new BadValue(`an array of ${this.#length}, one for each thread`, given);
  }
}

/** Half-precision numbers have no typed array, and go by value in a plain one. */
function scalarOf({ form, type }: Carriage): ScalarName | undefined {
  return form === "value" && type.kind === "scalar" && !type.scalar.endsWith("f16") ? type.scalar : undefined;
}

/** One word for each number, or two. */
function wordsOf(values: TypedArray): Int32Array {
  if (values.BYTES_PER_ELEMENT < 4) return new Int32Array(values as Int16Array);
  return new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

function copyNumbers({ payload }: Call, values: Int32Array, first: number, rows: number): void {
  const { words, base, stride, lanes } = payload;
  if (rows === 1) copyWords(values, first, words, base, lanes);
  for (let lane = 0; rows === 2 && lane < lanes; lane++) {
    words[base + lane] = values[first + 2 * lane]!;
    words[base + stride + lane] = values[first + 2 * lane + 1]!;
  }
}

/** A table has the low words of 64-bit numbers in one row, and the high words in the next. */
function joinRows({ words, stride, lanes }: Table, from: number, pairs: Int32Array, first: number): void {
  for (let lane = 0; lane < lanes; lane++) {
    pairs[first + 2 * lane] = words[from + lane]!;
    pairs[first + 2 * lane + 1] = words[from + stride + lane]!;
  }
}
