import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { openDevice } from "hipts";
import { needsCpu, needsGpu, onEachDevice } from "../support/devices.js";
import { hipError, kernelsOn, oneThread, outputOf, values } from "./support.js";

function fail(stream, writes, message = "broken") {
  const cause = new Error(message);
  stream.launchHostFunction(() => Promise.reject(cause), { writes });
  return { name: "HipError", kind: "handler", cause };
}

/** Has the CPU's back end take a graph as one command, as a GPU's does, until the test ends. */
function replayGraphsWhole(t, backend, queue) {
  backend.createGraph = (nodes) => ({ commands: nodes.flatMap(({ command }) => command ?? []), dispose() {} });
  t.after(() => delete backend.createGraph);
  const submit = queue.submit.bind(queue);
  t.mock.method(queue, "submit", (command) =>
    command.kind === "graph" ? command.graph.commands.map(submit).at(-1) : submit(command),
  );
}

onEachDevice("failures", (test, id) => {
  test("a failure reaches those who depend on it, and no one else", async (device) => {
    const { mix } = await kernelsOn(device);
    const [a, b, c] = [0, 1, 2].map(() => device.createStream());
    const [poisoned, derived, unrelated] = [0, 1, 2].map(() => device.alloc("u32", 4));
    const failure = fail(a, [poisoned.subarray(0, 2)]);
    mix.launch({ ...oneThread, stream: b }, derived, poisoned, 1, 0);
    mix.launch({ ...oneThread, stream: a }, unrelated, poisoned.subarray(2), 1, 3);
    unrelated.subarray(1).fill(1, { stream: c });
    await c.synchronize();
    assert.deepEqual(await values(unrelated), [3, 1, 1, 1]);
    await assert.rejects(derived.read(), failure);
    await assert.rejects(poisoned.read(), failure);
    await device.synchronize();
  });

  test("memory stays poisoned until it is overwritten", async (device) => {
    const { step } = await kernelsOn(device);
    const data = device.alloc("u32", 3);
    const failure = fail(device.defaultStream, [data]);
    step.launch(oneThread, data.subarray(2), 1);
    data.subarray(0, 1).fill(5);
    assert.deepEqual(await values(data.subarray(0, 1)), [5]);
    await assert.rejects(data.subarray(2).read(), failure);
    await data.subarray(1, 2).write([6]);
    await assert.rejects(data.read(), failure);
    step.launch(oneThread, data.subarray(2), 0);
    assert.deepEqual(await values(data), [5, 6, 31]);
  });

  test("a box that is overwritten in bands of rows is poisonSoFar, padding and all", async (device) => {
    const box = device.allocPitched("u32", [2, 3]);
    const failure = fail(device.defaultStream, [box]);
    box.region([0, 0], [2, 1]).fill(1);
    assert.deepEqual(await values(box.region([0, 0], [2, 1])), [1, 1]);
    await assert.rejects(box.read(), failure);
    box.region([0, 1], [2, 2]).fill(2);
    assert.deepEqual(await values(box), [1, 1, 2, 2, 2, 2]);
  });

  for (const [kind, allocate] of [
    ["a pitched buffer", (device) => device.allocPitched("u32", [3, 2, 2])],
    ["a texture array", (device) => device.allocTextureArray("u32", [3, 2, 2], { levels: 2 })],
  ]) {
    test(`a write to a region of ${kind} poisons or clears exactly its elements`, async (device) => {
      const whole = allocate(device);
      const places = Array.from({ length: 12 }, (_, index) => [
        index % 3,
        Math.floor(index / 3) % 2,
        Math.floor(index / 6),
      ]);
      const isPoisoned = (region) =>
        region.read().then(
          () => false,
          () => true,
        );
      const side = (length) =>
        fc.tuple(fc.nat(length - 1), fc.nat(length - 1)).map(([a, b]) => [Math.min(a, b), Math.abs(a - b) + 1]);
      const writes = fc.sample(fc.tuple(fc.boolean(), side(3), side(2), side(2)), { seed: 1, numRuns: 60 });
      const poisoned = places.map(() => false);
      for (const [isBad, ...sides] of writes) {
        const region = whole.region(
          sides.map(([start]) => start),
          sides.map(([, length]) => length),
        );
        const source = device.alloc(
          "u32",
          region.size.reduce((a, b) => a * b),
        );
        if (isBad) fail(device.defaultStream, [source]);
        region.copyFrom(source);
        for (const [index, place] of places.entries()) {
          if (sides.every(([start, length], axis) => place[axis] >= start && place[axis] < start + length))
            poisoned[index] = isBad;
        }
        assert.deepEqual(
          await Promise.all(places.map((place) => isPoisoned(whole.region(place, [1, 1, 1])))),
          poisoned,
        );
        assert.deepEqual([await isPoisoned(region), await isPoisoned(whole)], [isBad, poisoned.includes(true)]);
      }
    });
  }

  test("a fill or a kernel that is given a column clears the poison of only that column", async (device) => {
    const { step, mix } = await kernelsOn(device);
    const box = device.allocPitched("u32", [3, 2]);
    const [left, middle, right] = [0, 1, 2].map((x) => box.region([x, 0], [1, 2]));
    const failure = fail(device.defaultStream, [box]);
    await assert.rejects(box.read(), failure);
    left.fill(1);
    step.launch(oneThread, right, 2);
    assert.deepEqual(
      [await values(left), await values(right)],
      [
        [1, 1],
        [2, 0],
      ],
    );
    for (const y of [0, 1]) await assert.rejects(middle.region([0, y], [1, 1]).read(), failure);
    await middle.write([3, 4]);
    const out = device.alloc("u32", 1);
    mix.launch(oneThread, out, box, 1, 0);
    assert.deepEqual([await values(box), await values(out)], [[1, 3, 2, 1, 4, 0], [1]]);
  });

  test("a graph that writes many separate ranges clears their poison, and may read them", async (device, t) => {
    const { step } = await kernelsOn(device);
    const [data, copies] = [0, 1].map(() => device.alloc("u32", 160));
    if (id.startsWith("cpu")) replayGraphsWhole(t, data.context.backend, device.defaultStream.queue.backend);
    const at = (buffer, index) => buffer.subarray(index, index + 1);
    const graph = device.capture((stream) => {
      for (let index = 0; index < 160; index += 4) {
        at(data, index).fill(7, { stream });
        at(data, index).copyTo(at(copies, index), { stream });
        step.launch({ ...oneThread, stream }, at(data, index + 2), 8);
      }
    });
    // The kernel is built at its first launch, which a replay cannot wait for here.
    step.launch(oneThread, copies, 0);
    const failure = fail(device.defaultStream, [data]);
    await assert.rejects(data.read(), failure);
    graph.instantiate().launch();
    for (let index = 0; index < 160; index += 4) {
      assert.deepEqual([...(await values(at(copies, index))), ...(await values(at(data, index + 2)))], [7, 8]);
      for (const gap of [1, 3]) await assert.rejects(at(data, index + gap).read(), failure);
    }
  });

  test("a failure that nobody has seen rejects the next synchronize, once, with any others", async (device) => {
    const stream = device.createStream();
    const before = stream.record();
    const [first, second] = [fail(stream, [], "first"), fail(stream, [], "second")];
    await before.synchronize();
    await device.defaultStream.synchronize();
    await assert.rejects(device.synchronize(), (error) => {
      assert.deepEqual([error.cause, ...error.others.map(({ cause }) => cause)], [first.cause, second.cause]);
      return true;
    });
    await stream.synchronize();
  });

  test("or rejects dispose, which still disposes", async () => {
    const device = await openDevice(id);
    const failure = fail(device.defaultStream);
    await assert.rejects(device.dispose(), failure);
    await device.dispose();
    assert.throws(() => device.alloc("u8", 1), hipError("disposed", /Device .* has been disposed/));
  });
});

it("a thousand faulting launches on the CPU fail by name, and the device goes on", needsCpu, async () => {
  const device = await openDevice("cpu");
  const { wild, step, module } = await kernelsOn(device);
  const out = device.alloc("u32", 1);
  for (let i = 0; i < 500; i++) {
    wild.launch(oneThread, out, 64);
    await assert.rejects(out.read(), hipError("fault", /wild/, "hipErrorIllegalAddress"));
  }
  for (let i = 0; i < 500; i++) wild.launch(oneThread, out, 64);
  await assert.rejects(device.synchronize(), (error) => error.kernel === "wild" && error.others.length === 499);
  await assert.rejects(module.global("counter").read(), { kernel: "wild" });
  out.fill(1);
  step.launch(oneThread, out, 1);
  assert.deepEqual(await values(out), [32]);
  await device.dispose();
});

it("a fault on a GPU loses the device, and lists the recent launches", needsGpu, async () => {
  const script = `const device = await openDevice(id);
    const { step, wild } = await kernelsOn(device);
    const out = device.alloc("u32", 1);
    step.launch(oneThread, out, 1);
    wild.launch(oneThread, out, 64);
    const error = await out.read().catch((error) => error);
    const later = await device.upload(Uint8Array.of(1)).catch((error) => error);
    await device.dispose();
    console.log(error.kind, error === (await device.lost), later === error, error.message);`;
  assert.match(await outputOf("gpu", script), /^fault true true .*wild/s);
});
