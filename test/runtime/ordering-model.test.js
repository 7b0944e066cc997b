// Random programs of streams, events and graphs must give what running their operations one by one gives.
import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { onEachDevice } from "../support/devices.js";
import { kernelsOn, stepped } from "./support.js";

const [bufferCount, length, streamCount] = [3, 16, 4];

const operation = fc.record({
  kind: fc.constantFrom("mix", "mix", "mix", "slow", "fill", "copy", "write", "stall"),
  stream: fc.nat(streamCount - 1),
  to: fc.nat(bufferCount - 1),
  otherBuffer: fc.integer({ min: 1, max: bufferCount - 1 }),
  toStart: fc.nat(length / 2),
  fromStart: fc.nat(length / 2),
  count: fc.integer({ min: 2, max: length / 2 }),
  salt: fc.nat(1000),
});
const statement = fc.oneof(
  { weight: 8, arbitrary: operation },
  fc.record({
    kind: fc.constantFrom("read", "renew", "replay", "pause"),
    stream: fc.nat(streamCount - 1),
    to: fc.nat(bufferCount - 1),
  }),
  fc.record({
    kind: fc.constant("capture"),
    stream: fc.nat(streamCount - 1),
    body: fc.array(operation, { maxLength: 6 }),
  }),
);

function rangesOf({ to, otherBuffer, toStart, fromStart, count }, buffers) {
  const from = buffers[(to + otherBuffer) % bufferCount];
  return [buffers[to].subarray(toStart, toStart + count), from.subarray(fromStart, fromStart + count)];
}

function applyToModel(op, arrays) {
  const [to, from] = rangesOf(op, arrays);
  if (op.kind === "mix") to.set(to.map((value, i) => stepped(value, from[i] + op.salt)));
  if (op.kind === "fill" || op.kind === "write" || op.kind === "slow") to.fill(op.salt);
  if (op.kind === "copy") to.set(from);
}

function applyToDevice(op, buffers, stream, { mix, slowStore }) {
  const [to, from] = rangesOf(op, buffers);
  if (op.kind === "mix") mix.launch({ grid: 1, block: 8, stream }, to, from, to.length, op.salt);
  if (op.kind === "slow") slowStore.launch({ grid: 1, block: 1, stream }, to, op.salt, 50_000);
  if (op.kind === "fill" || op.kind === "slow") to.fill(op.salt, { stream });
  if (op.kind === "write") to.write(new Uint32Array(to.length).fill(op.salt), { stream });
  if (op.kind === "copy") from.copyTo(to, { stream });
  if (op.kind === "stall") stream.launchHostFunction(() => nextTurn());
}

/** With `byEvents`, the streams do not order themselves, and each operation waits for an event after the last. */
async function check(device, program, byEvents) {
  const kernels = await kernelsOn(device);
  const streams = Array.from({ length: streamCount }, () => device.createStream({ autoOrder: !byEvents }));
  const buffers = Array.from({ length: bufferCount }, () => device.alloc("u32", length));
  const arrays = buffers.map(() => new Uint32Array(length));
  const reads = [];
  let replay = () => {};

  const orderer = (first) => {
    let previous = first;
    return (stream) => {
      if (byEvents && previous !== stream) stream.waitEvent(previous.record());
      previous = stream;
      return stream;
    };
  };
  const next = orderer(streams[0]);
  const read = (index, stream) => reads.push([buffers[index].read({ stream }), arrays[index].slice()]);

  for (const each of program) {
    const stream = next(streams[each.stream]);
    if (each.kind === "read") read(each.to, stream);
    else if (each.kind === "pause") await nextTurn();
    else if (each.kind === "replay") replay(stream);
    else if (each.kind === "renew") {
      buffers[each.to].dispose();
      buffers[each.to] = device.alloc("u32", length, { stream });
      arrays[each.to] = new Uint32Array(length);
    } else if (each.kind === "capture") {
      const graph = device.capture((origin) => {
        const fork = origin.record();
        for (const side of streams) side.waitEvent(fork);
        const nextInside = orderer(origin);
        for (const op of each.body) applyToDevice(op, buffers, nextInside(streams[op.stream]), kernels);
        for (const side of streams) origin.waitEvent(side.record());
      });
      const [executable, captured] = [graph.instantiate(), [...arrays]];
      replay = (on) => {
        executable.launch({ stream: on });
        for (const op of each.body) applyToModel(op, captured);
      };
      replay(stream);
    } else {
      applyToDevice(each, buffers, stream, kernels);
      applyToModel(each, arrays);
    }
  }
  for (const index of buffers.keys()) read(index, next(streams[index]));
  for (const [actual, expected] of reads) assert.deepEqual(await actual, expected);
  await device.synchronize();
  for (const each of [...streams, ...buffers]) each.dispose();
}

onEachDevice("random programs keep their order", (test) => {
  const programs = fc.array(statement, { maxLength: 60, size: "max" });
  for (const byEvents of [false, true]) {
    test(byEvents ? "by events" : "by themselves", async (device) => {
      await fc.assert(
        fc.asyncProperty(programs, (program) => check(device, program, byEvents)),
        { seed: 11, numRuns: 150 },
      );
    });
  }
});
