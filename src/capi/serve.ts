// Serves HIP's C API, on the CPU device, to a program that runs on native threads of this process.
import { writeSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { loadNativePool } from "../backends/cpu/native.js";
import { deviceCount } from "../backends/cpu/properties.js";
import { type DeviceOptions, openContext } from "../runtime/open.js";
import { Channel } from "./bridge/channel.js";
import { Dispatcher } from "./hip/dispatcher.js";
import { bridgeLibrary } from "./hip/library.js";
import { Program, type ProgramHost } from "./hip/state/program.js";

export { bridgeLibrary };

export interface ServeOptions extends ProgramHost {
  readonly deviceOptions: DeviceOptions;
  /** The CPU device that the program sees as device 0. The others follow it, and wrap round. */
  readonly firstDevice: number;
}

export interface ProgramServer {
  /** Waits, for at most this long, until queued work has ended and its output has been written. */
  drain(milliseconds: number): Promise<void>;
}

/** Called once, before the program is loaded. The process then stays alive until it is ended. */
export async function serveProgram(options: ServeOptions): Promise<ProgramServer> {
  const { deviceOptions, firstDevice } = options;
  const count = deviceCount();
  const ids = Array.from({ length: count }, (_, index) => `cpu:${(firstDevice + index) % count}`);
  const [library, contexts] = await Promise.all([
    bridgeLibrary(),
    Promise.all(ids.map((id) => openContext(id, deviceOptions))),
  ]);

  (await loadNativePool()).addHostThread();
  const program = new Program(contexts, options, {
    withdrawPermits: () => channel.withdrawPermits(),
    startCallbackThread: () => channel.startCallbackThread(),
    explain: ({ code, message }) => void writeSync(2, `${code === "hipErrorAssert" ? "" : "hipts: "}${message}\n`),
  });
  const channel: Channel = new Channel(library, new Dispatcher(program));

  return {
    async drain(milliseconds: number): Promise<void> {
      channel.catchUp();
      const works = contexts.flatMap((context) => context.unfinishedWork());
      if (works.length > 0)
        await Promise.race([Promise.all(works.map((work) => work.settled())), setTimeout(milliseconds)]);
      program.hasFailed();
    },
  };
}
