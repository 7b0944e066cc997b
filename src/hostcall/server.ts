// Serves a channel from the event loop, in bounded slices, while any launch that can call the host is in flight.

import { performance } from "node:perf_hooks";
import { asHipError } from "../base/errors.js";
import { clearTimeout, setImmediate, setTimeout } from "../base/timers.js";
import { Call, corruptCall, type Service } from "./call.js";
import type { Channel } from "./channel.js";
import { CallingLaunch, type LaunchOwner } from "./launch.js";
import { LongMessages, oversize } from "./long-messages.js";
import type { Output } from "./output.js";
import { builtInServices, header, packetKindOf, packetKinds } from "./protocol.js";

/** Calls of one service that are kept to be served together. */
export interface Gathering {
  serveIfRipe(now: number): void;
  serveNow(): void;
}

const sliceMilliseconds = 1;
/** After a packet, the next is looked for on the spot, then on each turn of the event loop, and then by a timer. */
const spinMilliseconds = 0.02;
const hotMilliseconds = 0.2;
const maxPacketsPerClock = 256;
const maxJoinedPackets = 256;
const coldIntervalMilliseconds = 1;

export class Server {
  readonly channel: Channel;
  readonly longMessages = new LongMessages();
  /** By caller. */
  readonly launches = new Map<number, CallingLaunch>();
  readonly #wakePollers: () => void;
  /** By slot. */
  readonly #pending: (Call | undefined)[];
  /** The slots of the current round, and how many have been served. */
  #round: readonly number[] = [];
  #served = 0;
  readonly #gatherings = new Set<Gathering>();
  /** Calls that did not wait, which have to be served before any other. */
  #unwaited: { readonly first: Call; readonly gathering: Gathering } | undefined = undefined;
  readonly #outputs = new Set<Output>();
  #afterThisRound: (() => void)[] = [];
  #afterNextRound: (() => void)[] = [];
  #lastLaunch: CallingLaunch | undefined = undefined;
  #timer: NodeJS.Timeout | undefined = undefined;
  #isScheduled = false;
  #isServing = false;
  #shouldYield = false;
  #hasAnswered = false;
  #lastActivity = 0;

  /** `wakePollers` tells a device whose waiting threads may be asleep that there are answers. */
  constructor(channel: Channel, wakePollers: () => void) {
    this.channel = channel;
    this.#wakePollers = wakePollers;
    this.#pending = new Array(channel.layout.slots).fill(undefined);
  }

  add(owner: LaunchOwner, expectCalls: boolean): CallingLaunch {
    const launch = new CallingLaunch(this, owner);
    this.launches.set(owner.caller, launch);
    if (expectCalls) this.#wake();
    else if (!this.#isScheduled) this.#timer ??= setTimeout(this.#tick, coldIntervalMilliseconds);
    return launch;
  }

  remove(launch: CallingLaunch): void {
    this.launches.delete(launch.owner.caller);
    this.#lastLaunch = undefined;
    // The next launch must find these slots free, and this one's may be about to be reclaimed.
    if (this.#hasAnswered) this.#publishAnswers();
    if (launch.isStopped) this.longMessages.forget(launch);
  }

  /** Undefined if every packet sent so far has been handed to its service, and otherwise a promise for that. */
  drain(): Promise<void> | undefined {
    if (!this.channel.scan() && !this.#isServing && this.#served === this.#round.length) return undefined;
    this.#wake();
    return new Promise((resolve) => this.#afterNextRound.push(resolve));
  }

  pendingCalls(launch: CallingLaunch): Call[] {
    return this.#pending.filter((call): call is Call => call?.launch === launch);
  }

  acknowledge(call: Call, endThreads: boolean): void {
    this.#pending[call.slot] = undefined;
    this.channel.acknowledge(call.slot, call.slots, endThreads);
    if (!this.#isScheduled) this.#wake();
    this.#hasAnswered = true;
  }

  gather(gathering: Gathering, first: Call): void {
    this.#gatherings.add(gathering);
    if (!first.waits) this.#unwaited = { first, gathering };
  }

  stopGathering(gathering: Gathering): void {
    this.#gatherings.delete(gathering);
    if (this.#unwaited?.gathering === gathering) this.#unwaited = undefined;
  }

  noteOutput(output: Output): void {
    this.#outputs.add(output);
  }

  /** Called before a handler runs, so that what it prints follows what its caller printed. */
  flushOutputs(): void {
    if (this.#outputs.size === 0) return;
    for (const output of this.#outputs) output.flush();
    this.#outputs.clear();
  }

  /** Ends the slice with this round, because promises are waiting to run. */
  yieldSoon(): void {
    this.#shouldYield = true;
  }

  #wake(): void {
    this.#lastActivity = performance.now();
    if (this.#isScheduled) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isScheduled = true;
    setImmediate(this.#tick);
  }

  readonly #tick = (): void => {
    this.#timer = undefined;
    this.#isScheduled = this.#isServing = true;
    const now = this.launches.size > 0 ? this.#serveSlice() : 0;
    this.#isServing = false;
    this.#isScheduled = this.launches.size > 0 && (now - this.#lastActivity < hotMilliseconds || this.#hasWorkLeft());
    if (this.#isScheduled) setImmediate(this.#tick);
    else if (this.launches.size > 0) this.#timer = setTimeout(this.#tick, coldIntervalMilliseconds);
  };

  #hasWorkLeft(): boolean {
    return this.#served < this.#round.length || this.#gatherings.size > 0 || this.#afterNextRound.length > 0;
  }

  #serveSlice(): number {
    let now = performance.now();
    const end = now + sliceMilliseconds;
    this.#shouldYield = false;
    do {
      if (this.#served === this.#round.length) this.#beginRound();
      if (this.#round.length > 0) now = this.#lastActivity = this.#serveUntil(end, now);
      if (this.#served === this.#round.length) this.#endRound(now);
      if (this.#hasAnswered) this.#publishAnswers();
      now = performance.now();
      if (this.#hasAnswered) this.#lastActivity = now;
      this.#hasAnswered = false;
    } while (now < end && now - this.#lastActivity < spinMilliseconds && !this.#shouldYield);
    this.flushOutputs();
    return now;
  }

  /** Returns the time. The clock costs as much as a quick packet, so it is read less often while they are quick. */
  #serveUntil(end: number, start: number): number {
    const round = this.#round;
    let now = start;
    for (let stride = 1; this.#served < round.length && now < end; ) {
      const stop = Math.min(this.#served + stride, round.length);
      while (this.#served < stop) this.#serveNext();
      // The last answer should not wait for the clock.
      if (this.#served === round.length) this.channel.flush();
      const before = now;
      now = performance.now();
      stride = now - before < spinMilliseconds ? Math.min(2 * stride, maxPacketsPerClock) : 1;
    }
    return now;
  }

  #publishAnswers(): void {
    this.channel.flush();
    this.#wakePollers();
  }

  #beginRound(): void {
    this.#round = this.channel.take();
    this.#served = 0;
    if (this.#afterNextRound.length > 0) this.#afterThisRound = this.#afterNextRound.splice(0);
  }

  #endRound(now: number): void {
    this.#unwaited?.gathering.serveNow();
    if (this.#gatherings.size > 0) for (const gathering of this.#gatherings) gathering.serveIfRipe(now);
    if (this.#afterThisRound.length === 0) return;
    for (const resolve of this.#afterThisRound.splice(0)) resolve();
    this.yieldSoon();
  }

  /** Serves the round's next packet, with any after it that can join it. */
  #serveNext(): void {
    const { channel } = this;
    const index = this.#served++;
    const slot = this.#round[index]!;
    const at = channel.headerAt(slot);
    const caller = channel.words[at + header.caller]!;
    if (this.#lastLaunch?.owner.caller !== caller) this.#lastLaunch = this.launches.get(caller);
    const launch = this.#lastLaunch;
    if (launch === undefined) {
      channel.acknowledge(slot, 1, true);
      this.#hasAnswered = true;
      for (const suspect of this.launches.values()) suspect.fail(corruptCall());
      return;
    }
    const service = launch.owner.services.get(channel.words[at + header.service]!);
    const joins = service?.joinsWarps === true && packetKindOf(channel.words[at + header.kind]!) === packetKinds.short;
    const stop = Math.min(index + maxJoinedPackets, this.#round.length);
    const call = new Call(launch, channel, slot, joins ? channel.runLength(this.#round, index, stop) : 1);
    this.#served = index + call.slots;
    const first = this.#unwaited?.first;
    if (first !== undefined && (first.service !== call.service || first.launch !== launch))
      this.#unwaited!.gathering.serveNow();
    this.#pending[slot] = call;
    launch.accept();
    try {
      this.#dispatch(call, service);
    } catch (error) {
      launch.fail(asHipError(error));
      launch.answer(call);
    }
  }

  #dispatch(call: Call, service: Service | undefined): void {
    const { launch } = call;
    if (service === undefined || call.payload.lanes === 0) throw corruptCall();
    // Whatever has gone wrong, a line that has arrived is worth printing.
    if (launch.isStopped && (call.service !== builtInServices.print || call.kind !== packetKinds.last)) {
      launch.answer(call);
    } else if (call.kind === packetKinds.oversize) {
      throw oversize(service.name, launch.owner.kernel);
    } else if (call.kind === packetKinds.more) {
      this.longMessages.append(call);
    } else if (call.kind === packetKinds.nextReply) {
      this.longMessages.continueReply(call);
      launch.answer(call);
    } else {
      this.longMessages.complete(call);
      service.serve(call);
    }
  }
}
