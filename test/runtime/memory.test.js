import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { accessTo } from "#internal/runtime/memory/allocations.js";
import { openContext } from "#internal/runtime/open.js";
import { onEachDevice } from "../support/devices.js";
import { hipError, hold, kernelsOn, oneThread, outputOf, values } from "./support.js";

const MiB = 2 ** 20;

function pattern(length, salt) {
  return new Uint32Array(length).map((_, i) => i * 2654435761 + salt);
}

const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

function assertSameBytes(actual, expected) {
  assert.equal(Buffer.compare(bytesOf(actual), bytesOf(expected)), 0);
}

onEachDevice("memory", (test, id) => {
  test("every element type goes there and back, starts as zeros, and fills", async (device) => {
    const samples = {
      i8: Int8Array.of(-1, 2, 3),
      u8: Uint8Array.of(255, 2, 3),
      i16: Int16Array.of(-300, 2, 3),
      u16: Uint16Array.of(65_000, 2, 3),
      i32: Int32Array.of(-70_000, 2, 3),
      u32: Uint32Array.of(2 ** 32 - 2, 2, 3),
      i64: BigInt64Array.of(-(2n ** 60n) + 1n, 2n, 3n),
      u64: BigUint64Array.of(2n ** 63n + 1n, 2n, 3n),
      f32: Float32Array.of(0.1, -0, Number.NaN),
      f64: Float64Array.of(0.1, -0, Number.NaN),
    };
    for (const [type, array] of Object.entries(samples)) {
      const uploaded = await device.upload(array);
      assert.deepEqual([uploaded.type, uploaded.length, await uploaded.read()], [type, 3, array]);
      uploaded.dispose();
      const buffer = device.alloc(type, 1003);
      const expected = new array.constructor(1003);
      assert.deepEqual(await buffer.read(), expected);
      buffer.subarray(1, 1002).fill(array[0]);
      assert.deepEqual(await buffer.read(), expected.fill(array[0], 1, 1002));
    }
    assert.equal((await device.upload(Uint8ClampedArray.of(1))).type, "u8");
    assert.deepEqual(await values(await device.upload(Buffer.from("abcd").subarray(1, 3))), [98, 99]);
    const halves = await device.upload(Uint16Array.of(0x3c00, 0), { type: "f16" });
    halves.subarray(1).fill(-2);
    assert.deepEqual(await halves.read(), Uint16Array.of(0x3c00, 0xc000));
  });

  test("memory knows the handle that it came from", async (device) => {
    const { module } = await kernelsOn(device);
    const buffers = [device.alloc("u8", 4).subarray(1).view("i8"), device.allocHost("u8", 1), module.global("counter")];
    for (const memory of [...buffers, device.allocPitched("u8", 1), device.allocTextureArray("u8", 1)]) {
      assert.equal(memory.device, device);
    }
  });

  test("write takes its bytes at the call, and read its place, at any size", async (device) => {
    for (const length of [5, 100_000, 5 * MiB + 3]) {
      const buffer = device.alloc("u32", length);
      const release = hold(device.defaultStream);
      const data = pattern(length, 1);
      buffer.write(data);
      data.fill(0);
      const first = buffer.read();
      buffer.write(pattern(length, 2), { borrow: true });
      const second = buffer.read({ into: data });
      buffer.dispose();
      release();
      assertSameBytes(await first, pattern(length, 1));
      assert.equal(await second, data);
      assertSameBytes(data, pattern(length, 2));
    }
  });

  test("a write of many pieces takes its bytes at the call, whether or not its stream keeps up", async (device) => {
    const expected = pattern(13 * MiB + 3, 1);
    const buffer = device.alloc("u32", expected.length + 2);
    for (const isHeld of [false, true]) {
      const data = expected.slice();
      buffer.fill(7);
      await device.synchronize();
      const release = isHeld ? hold(device.defaultStream) : undefined;
      buffer.subarray(1, 1 + data.length).write(data);
      data.fill(0);
      release?.();
      const contents = await buffer.read();
      assertSameBytes(contents.subarray(1, -1), expected);
      assert.deepEqual([contents[0], contents.at(-1)], [7, 7]);
    }
    buffer.dispose();
  });

  test("subarray, view and copyTo address the same bytes", async (device) => {
    const buffer = await device.upload(Uint32Array.of(1, 2, 0x3f800000, 4));
    assert.equal(buffer.subarray(2).address - buffer.address, 8n);
    assert.deepEqual(await values(buffer.subarray(2, 3).view("f32")), [1]);
    buffer.subarray(0, 2).copyTo(buffer.subarray(2));
    await buffer.view("u8").subarray(1, 2).write([1]);
    assert.deepEqual(await values(buffer), [257, 2, 1, 2]);
    const view = buffer.subarray(1);
    buffer.subarray(0).dispose();
    assert.deepEqual(await values(view), [2, 1, 2]);
    buffer.dispose();
    buffer.dispose();
    await assert.rejects(view.read(), hipError("disposed", /buffer has been disposed/));
  });

  test("a wrong type, length or range is refused", async (device) => {
    const buffer = device.alloc("f32", 4);
    const wrong = (pattern) => hipError("argument", pattern);
    assert.throws(() => device.alloc("float", 1), wrong(/"f32".*"float"/));
    for (const length of [-1, 1.5, Number.NaN, "3"]) assert.throws(() => device.alloc("u8", length), wrong(/length/));
    await assert.rejects(buffer.write(new Float64Array(4)), wrong(/Float32Array.*Float64Array/));
    await assert.rejects(buffer.write(new Float32Array(5)), wrong(/4 elements.*got 5/));
    await assert.rejects(buffer.read({ into: new Float32Array(3) }), wrong(/4 elements.*got 3/));
    assert.throws(
      () => device.alloc("u8", 1, device.defaultStream),
      wrong(/options \(stream\), but got a DeviceStream/),
    );
    await assert.rejects(device.upload([1, 2]), wrong(/option `type`/));
    assert.throws(() => buffer.subarray(1, 5), wrong(/0 to 4.*5/));
    assert.throws(() => buffer.subarray(1).view("f64"), wrong(/multiple of 8/));
    assert.throws(() => buffer.subarray(1, 3).view("f64"), wrong(/aligned to 8/));
    assert.throws(() => buffer.copyTo(device.alloc("i32", 4)), wrong(/"f32".*"i32"/));
    assert.throws(() => buffer.subarray(1).copyTo(buffer.subarray(0, 3)), wrong(/overlap/));
    assert.throws(() => buffer.view("u8").fill(256), wrong(/0 to 255/));
  });

  test("an array that is detached during a read is an error, not a crash", async (device) => {
    for (const length of [4, 3 * MiB]) {
      const into = new Uint32Array(length);
      const release = hold(device.defaultStream);
      const reading = device.alloc("u32", length).read({ into });
      structuredClone(into.buffer, { transfer: [into.buffer] });
      release();
      await assert.rejects(reading, hipError("argument", /detached/));
    }
  });

  test("pinned, managed and registered memory are used in place", async (device) => {
    const { mix } = await kernelsOn(device);
    const own = new Uint32Array(4096).subarray(1, 5);
    for (const shared of [device.allocHost("u32", 4), device.allocManaged("u32", 4), device.registerHost(own)]) {
      const { array } = shared;
      assert.deepEqual([...array], [0, 0, 0, 0]);
      array.set([1, 2, 3, 4]);
      const copy = await device.upload(array, { borrow: true });
      mix.launch({ totalThreads: 4 }, shared, copy, 4, 0);
      await device.synchronize();
      assert.deepEqual([...array], [32, 64, 96, 128]);
      await copy.subarray(2).read({ into: array.subarray(1, 3) });
      assert.deepEqual([...array], [32, 3, 4, 128]);
      if (array === own) assert.throws(() => device.registerHost(own), { code: "hipErrorHostMemoryAlreadyRegistered" });
      shared.dispose();
      assert.equal(array.length, array === own ? 4 : 0);
    }
  });

  test("disposing a device detaches its pinned arrays", async () => {
    const device = await openDevice(id);
    const { array } = device.allocHost("f32", 1000);
    await device.dispose();
    assert.equal(array.length, 0);
  });

  test("disposed memory is reused in stream order, and never under another stream's work", async () => {
    const device = await openDevice(id);
    const stream = device.createStream();
    const first = device.alloc("u32", MiB);
    const { address } = first;
    first.fill(7);
    first.dispose();
    const second = device.alloc("u32", MiB);
    assert.equal(second.address, address);

    const release = hold(stream);
    second.fill(9, { stream });
    const nines = second.subarray(0, 2).read({ stream });
    second.dispose();
    const third = device.alloc("u32", MiB);
    assert.notEqual(third.address, address);
    assert.deepEqual(await values(third.subarray(0, 2)), [0, 0]);
    release();
    assert.deepEqual([...(await nines)], [9, 9]);
    await device.dispose();
  });

  test("a block that is reused many times ahead of its stream remembers only its last user", async () => {
    const context = await openContext(id);
    const queue = context.defaultQueue;
    const inherited = [];
    for (let round = 0; round < 20; round++) {
      const block = context.pool.allocate("device", 4 * MiB, queue);
      inherited.push(block.resource.uses.length);
      queue.enqueue({ kind: "host", name: "use", run() {} }, [accessTo(block, "modify")]);
      block.resource.release();
    }
    assert.equal(Math.max(...inherited), 1);
    await context.dispose();
  });

  test("running out throws at once, says what holds the memory, and harms nothing", async () => {
    const device = await openDevice(id, { memoryLimit: 10 * MiB });
    const held = device.alloc("u8", 8 * MiB);
    held.fill(3);
    const full = hipError(
      "memory",
      /3 MiB.*hold 8 MiB \(the largest: 8 MiB.*memoryLimit is 10 MiB/,
      "hipErrorOutOfMemory",
    );
    assert.throws(() => device.alloc("u8", 3 * MiB), full);
    assert.deepEqual(await values(held.subarray(0, 1)), [3]);
    held.dispose();
    assert.deepEqual(await values(device.alloc("u8", 8 * MiB).subarray(0, 1)), [0]);
    await device.dispose();
  });

  test("when memory is short, a larger block that queued work still holds is reused behind that work", async () => {
    const context = await openContext(id);
    const { pool, backend, defaultQueue } = context;
    const large = pool.allocate("device", 8 * MiB, defaultQueue);
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    defaultQueue.enqueue({ kind: "host", name: "hold", run: () => released }, [accessTo(large, "modify")]);
    large.resource.release();
    backend.allocate = () => 0;
    const smaller = pool.allocate("device", 5 * MiB, defaultQueue);
    assert.equal(smaller.address, large.address);
    assert.deepEqual(
      smaller.resource.uses.map(({ user }) => user.sequence),
      [defaultQueue.last.sequence],
    );
    release();
    await context.dispose();
  });

  test("more than the device has is refused", async (device) => {
    assert.throws(() => device.alloc("u8", device.properties.totalMemory + 1), hipError("memory", /no room/));
    assert.throws(() => device.alloc("f64", Number.MAX_SAFE_INTEGER), hipError("memory", /no room/));
    assert.throws(() => device.allocHost("u8", 2 ** 32), hipError("limit", /4 GiB/));
    await device.synchronize();
  });

  test("the pool keeps statistics, and gives memory back on request or past its limit", async () => {
    const device = await openDevice(id, { retainedMemoryLimit: 6 * MiB });
    const buffers = [device.alloc("u8", 4 * MiB), device.alloc("u8", 4 * MiB)];
    const { free, total, ...pool } = device.memoryInfo();
    assert.ok(free > 0 && free <= total);
    assert.deepEqual(pool, { used: 8 * MiB, peakUsed: 8 * MiB, reserved: 8 * MiB, pinned: 0, allocations: 2 });
    for (const buffer of buffers) buffer.dispose();
    while (device.memoryInfo().reserved > 4 * MiB) await new Promise((resolve) => setTimeout(resolve, 5));
    await device.trimMemory();
    const { used, peakUsed, reserved } = device.memoryInfo();
    assert.deepEqual([used, peakUsed, reserved], [0, 8 * MiB, 0]);
    await device.dispose();
  });

  test("a buffer over 4 GiB is used in parts", async () => {
    const device = await openDevice(id);
    const { poke } = await kernelsOn(device);
    const big = device.alloc("u8", 2 ** 32 + 16);
    await big.subarray(2 ** 32 - 2, 2 ** 32 + 2).write([1, 2, 3, 4]);
    poke.launch(oneThread, big, 2 ** 32 + 3, 9);
    assert.deepEqual(await values(big.subarray(2 ** 32 - 3, 2 ** 32 + 5)), [0, 1, 2, 3, 4, 0, 9, 0]);
    await assert.rejects(big.read(), hipError("limit", /subarray/));
    await device.dispose();
  });

  test("the garbage collector frees forgotten buffers, but not one whose view or array is in use", async () => {
    const script = `const device = await openDevice(id);
      const view = device.alloc("u8", 1000).subarray(1);
      const { array } = device.allocHost("u8", 1000);
      for (let i = 0; i < 10; i++) device.alloc("u8", 1000), device.allocHost("u8", 1000);
      for (let i = 0; i < 200 && device.memoryInfo().allocations > 2; i++) {
        gc();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      console.log(device.memoryInfo().allocations, (await view.read()).length, array.length);`;
    assert.equal(await outputOf(id, script, { flags: ["--expose-gc"] }), "2 999 1000");
  });
});
