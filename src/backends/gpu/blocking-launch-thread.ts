// The thread that makes one launch for blocking-launch.ts, and posts its status.
import { parentPort, workerData } from "node:worker_threads";
import { amd } from "./amd.js";
import type { BlockingLaunch } from "./blocking-launch.js";
import { loadLibrary } from "./library.js";
import { nvidia } from "./nvidia.js";

const { vendor, context, cooperative, args }: BlockingLaunch = workerData;
const { calls } = loadLibrary(vendor === "amd" ? amd : nvidia)!;
calls.setContext(context);
parentPort!.postMessage(
  cooperative ? Reflect.apply(calls.launchCooperative, calls, args) : Reflect.apply(calls.launch, calls, [...args, 0]),
);
