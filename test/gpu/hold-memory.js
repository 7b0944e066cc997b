// A worker that takes some of the GPU's memory and stays alive.
import { parentPort, workerData } from "node:worker_threads";
import { openDevice } from "hipts";

const device = await openDevice("gpu");
const held = device.alloc("u8", workerData);
await device.synchronize();
parentPort.on("message", () => held.dispose());
parentPort.postMessage("held");
