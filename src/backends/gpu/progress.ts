// How far a stream has got, and how much the driver still holds for it.
//
// The end of the stream can be asked about for nothing. An event is recorded only where an earlier point has to be
// known too, and only once more work is about to follow it.
import type { Context } from "./context.js";

// The driver blocks the caller once 1,021 commands are queued, and any streams of a context may share that room.
// So that stalled streams cannot stop the others, each may always have a few commands queued.
export const maxLoad = 384;
const maxContextLoad = 640;
const assuredLoad = 4;
/** Room comes back in steps of this. */
const loadBetweenCheckpoints = 128;

interface Checkpoint {
  readonly ticket: number;
  readonly load: number;
  readonly event: number;
}

export class Progress {
  /** The last ticket given to the driver. */
  sent = 0;
  /** The last ticket seen to be complete. */
  completed = 0;
  /** The driver's stream that the next command goes to. */
  stream: number;
  readonly #context: Context;
  readonly #notReady: number;
  readonly #checkpoints: Checkpoint[] = [];
  readonly #spareEvents: number[] = [];
  /** Loads are running totals of the room that commands take in the driver's queue. */
  #sentLoad = 0;
  #completedLoad = 0;
  #checkpointLoad = 0;
  #endIsMarked = false;

  constructor(context: Context, stream: number) {
    this.#context = context;
    this.stream = stream;
    this.#notReady = context.constant("status.notReady");
  }

  /** Whether the driver's queue was too full for more, when last polled. */
  get isFull(): boolean {
    const load = this.#sentLoad - this.#completedLoad;
    return load >= maxLoad || (load >= assuredLoad && this.#context.threads.load >= maxContextLoad);
  }

  /** How many of `wanted` commands may be gathered to be sent together, by a stream that is not full. */
  roomFor(wanted: number): number {
    return this.#context.threads.load >= maxContextLoad ? assuredLoad : wanted;
  }

  /** The next ticket whose completion can be seen. */
  get nextVisible(): number {
    return this.#checkpoints[0]?.ticket ?? this.sent;
  }

  /** Keeps what has been sent apart from what follows, unless a checkpoint already covers `ticket`. */
  mark(ticket: number): void {
    if (ticket > (this.#checkpoints.at(-1)?.ticket ?? this.completed)) this.#endIsMarked = true;
  }

  /** Comes before every call that adds to the stream. */
  willSend(): void {
    if (this.#endIsMarked || this.#sentLoad - this.#checkpointLoad >= loadBetweenCheckpoints) this.#record();
  }

  didSend(tickets: number, load: number): void {
    this.sent += tickets;
    this.#sentLoad += load;
    this.#context.threads.addLoad(load);
  }

  /** An event that follows a ticket that has been sent; undefined when the ticket is complete. */
  eventAfter(ticket: number): number | undefined {
    if (ticket <= this.completed) return undefined;
    let index = this.#checkpoints.length;
    while (index > 0 && this.#checkpoints[index - 1]!.ticket >= ticket) index--;
    return (this.#checkpoints[index] ?? this.#record()).event;
  }

  /** Has further commands go to another stream, after those sent so far. */
  continueOn(stream: number): void {
    const context = this.#context;
    context.enter();
    const event = context.lost ? undefined : this.eventAfter(this.sent);
    if (event !== undefined) context.call("waitForEvent", stream, event, 0);
    this.stream = stream;
  }

  /** Asks the driver, and returns `completed`. On a lost context everything is. */
  poll(): number {
    if (this.completed === this.sent || this.#context.blockedBy) return this.completed;
    const context = this.#context;
    context.enter();
    while (this.#checkpoints.length > 0) {
      const { ticket, load, event } = this.#checkpoints[0]!;
      if (!context.lost && !this.#isDone(context.calls.queryEvent(event))) return this.completed;
      this.#checkpoints.shift();
      this.#spareEvents.push(event);
      this.#reach(ticket, load);
    }
    if (this.completed === this.sent || context.lost || this.#isDone(context.calls.queryStream(this.stream))) {
      this.#reach(this.sent, this.#sentLoad);
      this.#checkpointLoad = this.#sentLoad;
      this.#endIsMarked = false;
    }
    return this.completed;
  }

  dispose(): void {
    this.#reach(this.sent, this.#sentLoad);
    const events = [...this.#spareEvents, ...this.#checkpoints.map((checkpoint) => checkpoint.event)];
    for (const event of events) this.#context.release("destroyEvent", event);
  }

  #reach(ticket: number, load: number): void {
    this.#context.threads.addLoad(this.#completedLoad - load);
    this.#completedLoad = load;
    this.completed = ticket;
  }

  #isDone(status: number): boolean {
    if (status === this.#notReady) return false;
    if (status !== 0) this.#context.lose(status);
    return true;
  }

  #record(): Checkpoint {
    const context = this.#context;
    const event = this.#spareEvents.pop() ?? context.get("createEvent", context.constant("event.untimed"));
    context.check("recordEvent", context.calls.recordEvent(event, this.stream));
    this.didSend(0, 1);
    this.#checkpointLoad = this.#sentLoad;
    this.#endIsMarked = false;
    const checkpoint = { ticket: this.sent, load: this.#sentLoad, event };
    this.#checkpoints.push(checkpoint);
    return checkpoint;
  }
}
