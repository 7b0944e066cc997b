// Makes a kernel fault, which ends the GPU for the whole process, and prints what was reported.
import { openDevice } from "hipts";

const summary = ({ code, message }) => ({ code, message });

const device = await openDevice("gpu");
const module = await device.compile(`
  __global__ void harmless() {}
  __global__ void wild(unsigned long long address) { *(int*)address = 1; }`);
module.kernel("harmless").launch({ grid: 1, block: 1 });
module.kernel("wild").launch({ grid: 1, block: 1 }, 8n);
const waited = await device.synchronize().catch(summary);
const lost = summary(await device.lost);
await device.dispose();

async function useAgain() {
  const again = await openDevice("gpu");
  await again.alloc("u32", 1).read();
  await again.dispose();
  return "works";
}
console.log(JSON.stringify({ waited, lost, reopened: await useAgain().catch((error) => error.message) }));
