// Times each command on its device, and writes the spans in the Trace Event format that Perfetto opens.

import { closeSync, openSync, writeSync } from "node:fs";
import { performance } from "node:perf_hooks";
import type { BackendTimer } from "../../backends/contract.js";
import { HipError, messageOf } from "../../base/errors.js";
import type { Context } from "../context.js";
import type { Queue } from "./queue.js";
import { noAccesses } from "./resource.js";
import { type Command, nameOf, type Work } from "./work.js";

export interface Span {
  readonly start: BackendTimer;
  readonly end: BackendTimer;
  /** Called when the work is done. */
  finish(): void;
}

const flushBytes = 64 * 1024;

/** A JSON array of events, to which several devices may write. It is whole on disk after each `flush`. */
export class TraceFile {
  private readonly descriptor: number;
  private unwritten = "";
  private length = 0;
  private processes = 0;
  private isClosed = false;
  private readonly flushAtExit = (): void => this.flush();

  constructor(path: string | URL) {
    try {
      this.descriptor = openSync(path, "w");
    } catch (cause) {
      throw new HipError("hipErrorFileNotFound", "not-found", `Cannot write a trace: ${messageOf(cause)}`, { cause });
    }
    process.on("exit", this.flushAtExit);
  }

  addProcess(name: string): number {
    this.add({ ph: "M", name: "process_name", pid: ++this.processes, args: { name } });
    return this.processes;
  }

  add(event: object): void {
    if (this.isClosed) return;
    this.unwritten += `${this.length + this.unwritten.length === 0 ? "[" : ","}\n${JSON.stringify(event)}`;
    if (this.unwritten.length > flushBytes) this.flush();
  }

  flush(): void {
    if (this.unwritten === "") return;
    // The next flush writes over the closing bracket.
    writeSync(this.descriptor, `${this.unwritten}]`, this.length);
    this.length += Buffer.byteLength(this.unwritten);
    this.unwritten = "";
  }

  close(): void {
    this.flush();
    this.isClosed = true;
    process.off("exit", this.flushAtExit);
    closeSync(this.descriptor);
  }
}

export class Tracer {
  private readonly process: number;
  private readonly tracks = new WeakMap<Queue, number>();
  private trackCount = 0;

  private constructor(
    private readonly context: Context,
    private readonly file: TraceFile,
    private readonly origin: BackendTimer,
    private readonly originMilliseconds: number,
  ) {
    this.process = file.addProcess(`${context.properties.id} (${context.properties.name})`);
  }

  /** Ties the device's clock to the host's, so that several devices share one time line. */
  static async create(context: Context, file: TraceFile): Promise<Tracer> {
    const origin = context.backend.createTimer();
    context.own(() => origin.dispose());
    context.transferQueue.enqueue({ kind: "marker", timer: origin }, noAccesses);
    await context.transferQueue.last!.settled();
    return new Tracer(context, file, origin, performance.now());
  }

  flush(): void {
    this.file.flush();
  }

  begin(work: Work): Span {
    const { backend } = this.context;
    const [start, end] = [backend.createTimer(), backend.createTimer()];
    const hostStart = performance.now();
    const finish = (): void => {
      const wasTimed = this.context.loss === undefined && (work.commandTicket >= 0 || work.command.kind === "host");
      const from = wasTimed ? this.originMilliseconds + start.millisecondsSince(this.origin) : hostStart;
      this.write(work, from, wasTimed ? end.millisecondsSince(start) : 0);
      start.dispose();
      end.dispose();
    };
    work.span = { start, end, finish };
    return work.span;
  }

  private write(work: Work, startMilliseconds: number, milliseconds: number): void {
    this.file.add({
      ph: "X",
      name: nameOf(work.command),
      cat: categoryOf(work.command),
      pid: this.process,
      tid: this.trackOf(work.queue),
      ts: Number((startMilliseconds * 1000).toFixed(3)),
      dur: Number((milliseconds * 1000).toFixed(3)),
      args: { ...detailsOf(work.command), error: work.failure?.error.message },
    });
  }

  private trackOf(queue: Queue): number {
    if (!this.tracks.has(queue)) {
      this.tracks.set(queue, ++this.trackCount);
      const args = { name: queue.name };
      this.file.add({ ph: "M", name: "thread_name", pid: this.process, tid: this.trackCount, args });
    }
    return this.tracks.get(queue)!;
  }
}

function categoryOf(command: Command): string {
  return command.kind === "launch" || command.kind === "supervised" ? "kernel" : command.kind;
}

export function detailsOf(command: Command): Record<string, unknown> {
  switch (command.kind) {
    case "launch":
      return { grid: command.grid, block: command.block, dynamicSharedBytes: command.dynamicSharedBytes };
    case "supervised":
      return detailsOf(command.launch);
    case "copy":
      return { bytes: command.bytes };
    case "copyRegion":
      return { bytes: command.widthBytes * command.height * command.depth };
    case "fill":
      return { bytes: command.patternBytes * command.count * command.rows };
    default:
      return {};
  }
}
