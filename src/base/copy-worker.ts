// A thread of copy-threads.ts. Each message is a copy to make, and each reply says that the thread is free.
import { parentPort } from "node:worker_threads";
import { memcpy } from "./memory.js";

const copy = memcpy();
parentPort!.on("message", ([to, from, bytes]: [number, number, number]) => {
  copy(to, from, bytes);
  parentPort!.postMessage(null);
});
parentPort!.postMessage(null);
