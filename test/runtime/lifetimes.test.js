// Memory that work reaches by its address alone, and memory that is new or reused.
import assert from "node:assert/strict";
import { onEachDevice } from "../support/devices.js";
import { hold, isPending, kernelsOn, oneThread, outputOf, values } from "./support.js";

onEachDevice("lifetimes", (test, id) => {
  test("a new buffer is zero-filled before later work on its stream, which may know only its address", async (device) => {
    const { throughTable } = await kernelsOn(device);
    const table = await device.upload(BigUint64Array.of(device.alloc("u32", 1).address));
    throughTable.launch(oneThread, table, 0);
    await device.synchronize();

    const release = hold(device.defaultStream);
    const delaysTheFill = device.upload(new Uint8Array(2 ** 26), { borrow: true });
    const inner = device.alloc("u32", 1);
    table.write([inner.address]);
    throughTable.launch(oneThread, table, 7);
    release();
    await device.synchronize();
    assert.deepEqual(await values(inner), [7]);
    (await delaysTheFill).dispose();
  });

  test("memory whose address is known is not reused under work that does not name it", async (device) => {
    const { throughTable } = await kernelsOn(device);
    const inner = device.alloc("u32", 1);
    const table = await device.upload(BigUint64Array.of(inner.address));
    await device.synchronize();
    const release = hold(device.defaultStream);
    throughTable.launch(oneThread, table, 7);
    inner.dispose();
    const [next, uploaded] = [device.alloc("u32", 1), device.upload(Uint32Array.of(1))];
    await isPending(uploaded);
    release();
    await device.synchronize();
    assert.deepEqual([await values(next), await values(await uploaded)], [[0], [1]]);
  });

  test("nor is it collected", async () => {
    const script = `const device = await openDevice(id);
      const abandon = (length, key) => device.alloc("u8", length).subarray(1)[key];
      abandon(9, "address");
      abandon(100, "type");
      await device.synchronize();
      for (let i = 0; i < 200 && device.memoryInfo().used > 9; i++) {
        gc();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      console.log(device.memoryInfo().used);`;
    assert.equal(await outputOf(id, script, { flags: ["--expose-gc"] }), "9");
  });

  test("an upload, or a buffer that a host function makes, does not wait for memory that is in use", async (device) => {
    const stream = device.createStream();
    const disposeBusy = () => {
      const buffer = device.alloc("u32", 1);
      buffer.fill(1);
      buffer.dispose();
    };
    const release = hold(device.defaultStream);
    let inside;
    device.defaultStream.launchHostFunction(async () => {
      inside = [await values(device.alloc("u32", 1), { stream })];
      inside.push(await values(await device.upload(Uint32Array.of(2)), { stream }));
    });
    disposeBusy();
    const upload = device.upload(Uint32Array.of(3));
    assert.deepEqual(await values(await upload, { stream }), [3]);
    disposeBusy();
    release();
    await device.synchronize();
    assert.deepEqual(inside, [[0], [2]]);
  });

  test("large buffers are zeros whether they are new or reused", async (device) => {
    for (const allocate of ["alloc", "alloc", "allocHost", "allocHost"]) {
      const buffer = device[allocate]("u8", 3 * 2 ** 20);
      assert.ok((await buffer.read()).every((byte) => byte === 0));
      buffer.fill(1);
      await device.synchronize();
      buffer.dispose();
    }
  });
});
