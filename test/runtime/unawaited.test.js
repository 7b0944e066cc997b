// Work whose promise is dropped, and waits that a function starts but does not wait for.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { HipError, openDevice } from "hipts";
import { onEachDevice } from "../support/devices.js";
import { hipError, hold, oneThread, values } from "./support.js";

onEachDevice("dropped promises", (test, id) => {
  test("a host function may queue writes behind itself, as long as it does not await them", async (device) => {
    const [buffer, box] = [device.alloc("u32", 1), device.allocPitched("u32", [1, 2])];
    const pinned = device.allocHost("u32", 1);
    let refused;
    device.defaultStream.launchHostFunction(async () => {
      buffer.write(pinned.array, { borrow: true });
      buffer.write([5]);
      box.write([6, 7]);
      await setTimeout(5);
      try {
        await pinned.write([8]);
      } catch (error) {
        refused = error;
      }
    });
    await device.synchronize();
    assert.deepEqual([await values(buffer), await values(box)], [[5], [6, 7]]);
    assert.ok(hipError("deadlock", /write\(\) would never finish/)(refused));
  });

  test("a host function that returns at once may start a wait for later work", async (device) => {
    const buffer = device.alloc("u32", 1);
    let read;
    device.defaultStream.launchHostFunction(() => {
      read = values(buffer);
    });
    buffer.fill(3);
    await device.synchronize();
    assert.deepEqual(await read, [3]);
  });

  test("so may a hostcall's handler", async (device) => {
    const buffer = device.alloc("u32", 1);
    let read;
    const note = (value) => {
      buffer.write([value]);
      read = values(buffer);
      return 0;
    };
    const source = "HIPTS_HOSTCALL(note, int(int)); __global__ void call() { note(9); }";
    (await device.compile(source, { hostcalls: { note } })).kernel("call").launch(oneThread);
    await device.synchronize();
    assert.deepEqual(await read, [9]);
  });

  test("the failure of a write that nobody awaits rejects the next synchronize", async (device) => {
    const data = new Uint8Array(9 * 2 ** 20);
    const buffer = device.alloc("u8", data.length);
    const release = hold(device.defaultStream);
    const written = buffer.write(data, { borrow: true });
    assert.ok(written instanceof Promise);
    structuredClone(data.buffer, { transfer: [data.buffer] });
    release();
    await assert.rejects(device.synchronize(), hipError("argument", /detached/));
    await assert.rejects(written, hipError("argument", /detached/));
    await assert.rejects(buffer.write(data), hipError("argument", /detached/));
    await assert.rejects(device.upload(data), hipError("argument", /detached/));
  });

  test("a write to a lost device leaves the loss for whoever waits", async () => {
    const device = await openDevice(id);
    const buffer = device.alloc("u32", 1);
    const release = hold(device.defaultStream);
    buffer.context.onLost(new HipError("hipErrorLaunchFailure", "lost", "The device is lost"));
    buffer.write([1]);
    await setTimeout(5);
    release();
    await assert.rejects(device.dispose(), hipError("lost", /is lost/));
  });
});
