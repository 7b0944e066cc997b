// A thread of copy-threads.ts. A message is either a copy to make, which gets a reply that says that the thread is free,
// or a shared copy to help with, which gets none.
import { parentPort } from "node:worker_threads";
import { memcpy } from "./memory.js";
import { copySlices, type SharedCopy } from "./shared-copy.js";

const copy = memcpy();
parentPort!.on("message", (message: [to: number, from: number, bytes: number] | SharedCopy) => {
  if (Array.isArray(message)) {
    copy(...message);
    parentPort!.postMessage(null);
  } else {
    copySlices(message);
  }
});
parentPort!.postMessage(null);
