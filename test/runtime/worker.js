// Reports a result, and then keeps its device busy until it is terminated.
import { parentPort, workerData } from "node:worker_threads";
import { openDevice } from "hipts";
import { kernelsOn, oneThread } from "./support.js";

const device = await openDevice(workerData.id);
const { step, slowStore } = await kernelsOn(device);
const [out, big] = [device.alloc("u32", 2), device.alloc("u8", 2 ** 24)];
step.launch(oneThread, out, workerData.index);
parentPort.postMessage((await out.read())[0]);
for (;;) {
  for (let i = 0; i < 100; i++) slowStore.launch(oneThread, out, 1, 10_000);
  await big.read();
}
