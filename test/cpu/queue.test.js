import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { maxShapedVariants } from "#internal/backends/cpu/module.js";
import { ringPackets } from "#internal/backends/cpu/packets.js";
import { addressOf, viewMemory } from "#internal/base/ffi.js";
import { needsCpu } from "../support/devices.js";
import { buildKernels, openBackend, run, submit, until } from "./support.js";

describe("CPU queues", { ...needsCpu, timeout: 120_000 }, () => {
  let device, words, queue, launch;
  before(async () => {
    ({ device, words, queue, launch } = await openBackend({ plan: (program) => program }));
  });

  it("runs every block of a grid once", async () => {
    const stream = queue();
    for (const grid of [[1], [2], [7, 5, 3], [1, 300], [100_003], [33, 65, 17]]) {
      const count = grid.reduce((a, b) => a * b);
      const on = words(count + 1);
      await run(stream, launch("add", { grid, on, value: 3 }));
      assert.deepEqual(on, new Int32Array(count + 1).fill(3, 0, count));
    }
  });

  it("keeps order through a full ring", async () => {
    const [stream, flag, on] = [queue(), words(3), words(1)];
    stream.submit(launch("awaitFlag", { on: flag }));
    const commands = Array.from({ length: 3 * ringPackets }, (_, value) => launch("fold", { on, value }));
    for (const command of commands.slice(0, ringPackets - 1)) assert.equal(typeof stream.submit(command), "number");
    assert.ok(stream.submit(commands[0]) instanceof Promise);
    flag[0] = 1;
    for (const command of commands.slice(ringPackets - 1)) await submit(stream, command);
    await stream.wait(commands.length + 1);
    assert.equal(
      on[0],
      commands.reduce((sum, _, value) => (sum * 31 + value) | 0, 0),
    );
  });

  it("lets timers fire during a loop of awaited launches", async () => {
    const [stream, on] = [queue(), words(1)];
    const command = launch("add", { on, value: 1 });
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    for (let count = 1; ticks < 20; count++) {
      await run(stream, command);
      assert.equal(on[0], count);
    }
    clearInterval(timer);
  });

  it("resolves each wait at its own ticket, in whatever order they were made", async () => {
    const [stream, flags, done] = [queue(), [words(3), words(3)], []];
    for (const on of flags) stream.submit(launch("awaitFlag", { on }));
    const [second, first] = [2, 1].map((ticket) => stream.wait(ticket).then(() => done.push(ticket)));
    flags[0][0] = 1;
    await first;
    assert.deepEqual(done, [1]);
    flags[1][0] = 1;
    await second;
  });

  it("holds 64 of the largest blocks, on either path, and still serves other queues", async () => {
    for (const [name, callers] of [
      ["awaitFlag", 64],
      ["threadsAwaitFlag", 65536],
      ["fibresAwaitFlag", 65536],
    ]) {
      const [stream, on, other] = [queue(), words(3), words(100)];
      const finished = run(stream, launch(name, { grid: 64, block: 1024, on }));
      await until(() => on[1] === callers);
      await run(queue(), launch("add", { grid: 100, on: other, value: 1 }));
      assert.equal(stream.completed(), 0);
      on[0] = 1;
      await finished;
      assert.equal(on[2], callers);
    }
  });

  it("passes grid barriers at every size that fits", async () => {
    const { multiprocessors, maxBlocksPerMultiprocessor } = device.properties;
    const stream = queue();
    for (const grid of [1, 2, 3, 63, multiprocessors * maxBlocksPerMultiprocessor]) {
      const on = words(1);
      await run(stream, launch("gridBarriers", { grid, block: 32, on, value: 20 }));
      assert.equal(on[0], 20 * grid);
    }
  });

  it("starts blocks in order, so that each may wait for the one before", async () => {
    const on = words(1);
    await run(queue(), launch("chain", { grid: 2000, block: 1024, on }));
    assert.equal(on[0], 2000);
  });

  it("puts every worker on a grid of long blocks", async () => {
    const [stream, on, grid] = [queue(), words(2), device.properties.multiprocessors];
    const finished = run(stream, launch("hog", { grid, on }));
    await until(() => on[1] === grid);
    on[0] = 1;
    await finished;
    assert.deepEqual(stream.failures, []);
  });

  it("orders queues by wait commands", async () => {
    const [streams, on] = [[queue(), queue(), queue()], words(1)];
    let last = { queue: streams[0], ticket: 0 };
    let expected = 0;
    for (let value = 0; value < 900; value++) {
      const stream = streams[(value * value + (value >> 2)) % 3];
      stream.submit({ kind: "wait", ...last });
      last = { queue: stream, ticket: stream.submit(launch("fold", { on, value })) };
      expected = (expected * 31 + value) | 0;
    }
    await last.queue.wait(last.ticket);
    assert.equal(on[0], expected);
    for (const stream of streams) stream.dispose();
  });

  it("times markers", async () => {
    const [stream, on, start, end] = [queue(), words(3), device.createTimer(), device.createTimer()];
    const before = performance.now();
    await run(stream, { kind: "marker", timer: start });
    const held = performance.now();
    stream.submit(launch("awaitFlag", { on }));
    await until(() => performance.now() > held + 5);
    on[0] = 1;
    await run(stream, { kind: "marker", timer: end });
    assert.ok(end.millisecondsSince(start) >= 5 && end.millisecondsSince(start) <= performance.now() - before);
  });

  it("copies and fills, in pieces and in boxes", async () => {
    const stream = queue();
    const from = Uint8Array.from({ length: 1_000_003 }, (_, i) => i % 251);
    const to = new Uint8Array(from.length + 2);
    await run(stream, { kind: "copy", to: addressOf(to) + 1, from: addressOf(from), bytes: from.length });
    assert.deepEqual(to, new Uint8Array(Buffer.concat([Buffer.of(0), from, Buffer.of(0)])));

    const box = new Uint8Array(200);
    await run(stream, {
      kind: "copyRegion",
      to: { address: addressOf(box), pitch: 10, slicePitch: 100 },
      from: { address: addressOf(from), pitch: 7, slicePitch: 28 },
      ...{ widthBytes: 5, height: 3, depth: 2 },
    });
    const place = (i) => [i % 10, Math.floor(i / 10) % 10, Math.floor(i / 100)];
    const copied = ([x, y, z]) => (x < 5 && y < 3 ? x + 7 * y + 28 * z : 0);
    assert.deepEqual(
      box,
      box.map((_, i) => copied(place(i))),
    );

    for (const [Type, pattern] of [
      [Uint8Array, 0xab],
      [Uint16Array, 0xabcd],
      [Uint32Array, 0x89abcdef],
    ]) {
      const [count, patternBytes] = [150_001, Type.BYTES_PER_ELEMENT];
      const rows = new Type(2 * (count + 1));
      const pitch = (count + 1) * patternBytes;
      await run(stream, { kind: "fill", to: addressOf(rows), pattern, patternBytes, count, rows: 2, pitch });
      assert.deepEqual(
        rows,
        rows.map((_, i) => (i % (count + 1) < count ? pattern : 0)),
      );
    }
  });

  it("aborts launches that are queued, suspended or running", async () => {
    const [stream, polling, hogging, on] = [queue(), words(3), words(2), words(1)];
    stream.submit(launch("awaitFlag", { grid: [2 ** 31 - 1, 65535], on: polling }));
    stream.submit(launch("add", { on, value: 1 }));
    stream.submit(launch("hog", { grid: 1000, on: hogging }));
    stream.submit(launch("add", { on, value: 2 }));
    stream.abort(2);
    await until(() => polling[1] > 0);
    stream.abort(1);
    await until(() => hogging[1] > 0);
    stream.abort(3);
    await stream.wait(4);
    assert.equal(on[0], 2);
    assert.deepEqual(
      stream.failures.map(({ ticket, error }) => `${ticket} ${error.kind}`),
      ["1 aborted", "2 aborted", "3 aborted"],
    );
  });

  it("refuses more memory than the machine has", () => {
    assert.equal(device.allocate("device", device.properties.totalMemory + 1), 0);
  });

  it("lays out globals, bounds its variants, and builds again after a failure", async () => {
    const built = [];
    const module = await device.load({
      globals: {
        bytes: 16,
        initialData: [{ offset: 8, data: Uint8Array.of(4) }],
        relocations: [8],
        offsets: new Map([["p", 8]]),
      },
      kernels: new Map([["add", { path: "vector" }]]),
      build: async (symbol, block) => {
        if (built.push(block?.[0]) === 1) throw new Error("killed");
        return buildKernels(symbol);
      },
    });
    const address = module.globalAddress({ symbol: "p" });
    assert.equal(address % 4096, 8);
    assert.equal(new BigUint64Array(viewMemory(address, 8))[0], BigInt(address - 4));

    const [stream, on, kernel] = [queue(), words(1), module.kernel({ symbol: "add", name: "add" })];
    await assert.rejects(run(stream, launch("add", { on, kernel })), /killed/);
    for (let i = 0; i < 40; i++) await run(stream, launch("add", { block: 1 + (i % 20), on, value: 1, kernel }));
    assert.equal(on[0], 40);
    assert.deepEqual(built, [1, ...Array.from({ length: maxShapedVariants }, (_, i) => i + 1), undefined]);
    module.dispose();
  });
});
