// Run by vitest.test.js, in each of Vitest's pools.
import { openDevice } from "hipts";
import { expect, test } from "vitest";

test("a kernel runs", async () => {
  const device = await openDevice();
  const step = (await device.compileFile(new URL("kernels.hip", import.meta.url))).kernel("step");
  const pinned = device.allocHost("u32", 1);
  await pinned.write(Uint32Array.of(1));
  step.launch({ grid: 1, block: 1, signal: new AbortController().signal }, pinned, 2);
  expect(await pinned.read()).toEqual(Uint32Array.of(33));
  await device.dispose();
  expect(pinned.array).toHaveLength(0);
});
