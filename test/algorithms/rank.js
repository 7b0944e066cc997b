// One rank of collectives.test.js. The argument is the device, and then optionally how rank 1 is to go wrong.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { openCommunicator } from "hipts/collectives";

const [id, ending] = process.argv.slice(2);
const device = await openDevice(id);
const communicator = await openCommunicator(device);
const { rank, size } = communicator;
const listOf = (length, element) => Float32Array.from({ length }, (_, index) => element(index));
const [next, previous] = [(rank + 1) % size, (rank + size - 1) % size];
const rankSum = (size * (size - 1)) / 2;

if (ending === "poison") {
  const values = device.alloc("f32", 100);
  const breaks = () => assert.fail("This rank's own work has failed");
  if (rank === 1) device.defaultStream.launchHostFunction(breaks, { writes: [values] });
  await assert.rejects(communicator.allReduce(values).read());
  await assert.rejects(communicator.allReduce(device.alloc("f32", 100)).read());
  // Rank 1 goes on living until the other has noticed.
  await (await openCommunicator(device)).allReduce(device.alloc("f32", 1)).read();
  console.log("noticed");
  process.exit(0);
}
if (ending !== undefined) {
  if (rank === 1 && ending === "exit") process.exit(0);
  if (rank === 1) process.kill(process.pid, "SIGKILL");
  await assert.rejects(communicator.allReduce(device.alloc("f32", 100)).read(), { kind: "lost" });
  console.log("noticed");
  process.exit(0);
}

const length = 100_000 * size;
const own = await device.upload(listOf(length, (index) => index + rank));
const part = communicator.reduceScatter(own, "max");
assert.deepEqual(
  await communicator.allGather(part).read(),
  listOf(length, (index) => index + size - 1),
);

// Every rank sends first, and what it receives it passes on.
const [received, relayed] = [device.alloc("f32", length), device.alloc("f32", length)];
communicator.send(own, next);
communicator.receive(received, previous);
communicator.send(received, next);
communicator.receive(relayed, previous);
assert.deepEqual(
  await relayed.read(),
  listOf(length, (index) => index + ((previous + size - 1) % size)),
);

communicator.broadcast(received, size - 1, { stream: device.createStream() });
assert.deepEqual(
  await received.read(),
  listOf(length, (index) => index + ((2 * size - 2) % size)),
);

const step = device.capture((stream) => communicator.allReduce(own, "sum", { stream })).instantiate();
step.launch();
step.launch();
assert.deepEqual(
  await own.read(),
  listOf(length, (index) => size * (size * index + rankSum)),
);

assert.throws(() => communicator.send(own, size), /to: expected a whole number from 0/);
assert.throws(() => communicator.allReduce(own, "xor"), /"sum"/);
await communicator.dispose();
assert.throws(() => communicator.allReduce(own), /disposed/);
await device.dispose();
console.log(`rank ${rank} of ${size}`);
