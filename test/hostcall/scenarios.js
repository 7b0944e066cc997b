// What process.test.js runs in processes of their own.
import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import { openDevice } from "hipts";

const [scenario, id] = process.argv.slice(2);
const source = `
HIPTS_HOSTCALL(report, void(int));
__global__ void line() { printf("a line\\n"); }
__global__ void reporting() { for (int i = 0; i < 2; i++) printf("kernel %d\\n", i), report(i); }
__global__ void waiting() { report(0); }`;

async function launch(kernel, grid, block, report = () => {}) {
  const device = await openDevice(id);
  (await device.compile(source, { hostcalls: { report } })).kernel(kernel).launch({ grid, block });
  return device;
}

const scenarios = {
  unawaited: () => launch("line", 1000, 100),
  interleaved: () => launch("reporting", 1, 1, (i) => console.log("handler", i)),
  exit: () => launch("waiting", 100, 100, () => process.exit(3)),

  async terminate() {
    const thread = new Worker(new URL(import.meta.url), { argv: ["beTerminated", id] });
    await once(thread, "message");
    await thread.terminate();
    await launch("line", 1, 1);
  },

  beTerminated: () =>
    launch("waiting", 100, 100, { batch: () => new Promise(() => parentPort.postMessage("waiting")) }),
};

await scenarios[scenario]();
