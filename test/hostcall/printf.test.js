import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { onEachDevice } from "../support/devices.js";
import { gate, range, recorder, threadIndex, until } from "./support.js";

const source = `${threadIndex}
HIPTS_HOSTCALL(pause, void());
enum class Colour { red, green };
__device__ const char* greeting = "größe";

__global__ void formats(const char* unterminated) {
  __shared__ char shared[3];
  char local[] = "%s|%c|%5.2s|%-4s|%p|%s\\n";
  shared[0] = 'o', shared[1] = 'k', shared[2] = 0;
  printf("plain 100%%\\n");
  printf("%d %+05d %#x %hhu %hd %llu %lld %zu\\n", -7, 42, 255u, 257, (short)-2, ~0ull, -(1ll << 60), sizeof(int));
  printf("%f %.1f %10.3e %g %a %G\\n", 1.5f, 0.25, -12345.678, 1e-5, 0.75, 1.0 / (shared[2] * 1.0));
  printf("[%*d] [%-*d] [%.*f] [%*.*s]\\n", 4, 1, 4, 2, 3, 0.5, -5, 3, unterminated);
  printf(local, greeting, 'x', "abc", shared, (const char*)16, (const char*)nullptr);
  const int count = printf("%d %d %d %d%c\\n", true, Colour::green, threadIdx.x, 'a', 0);
  printf("%d %d\\n", count);
  printf("${"%d ".repeat(40)}%s\\n", ${range(40).join(", ")}, "end");
}

__global__ void text(const char* letters, int length) { printf("%d:%.*s:\\n", id(), length + id(), letters); }

__global__ void phases(int rounds) {
  for (int round = 0; round < rounds; round++) {
    if (id() % 3) printf("%d %d first\\n", round, id());
    printf("%d %d second\\n", round, id());
    __syncthreads();
  }
}

__global__ void lines(int count, int* printed) {
  for (int i = 0; i < count; i++) printf("thread %6d has come to line %6d of its output\\n", id(), i);
  atomicAdd(printed, 1);
}

__global__ void interrupted() {
  printf("before\\n");
  pause();
  printf("after\\n");
}`;
const one = { grid: 1, block: 1 };
const load = (device, stdout, pause = () => {}) => device.compile(source, { stdout, hostcalls: { pause } });

function declarePrinting(test) {
  test("formats as C does", async (device) => {
    const stdout = recorder();
    (await load(device, stdout)).kernel("formats").launch(one, await device.upload(Buffer.from("abcdef")));
    await device.synchronize();
    assert.deepEqual(stdout.text().split("\n"), [
      "plain 100%",
      "-7 +0042 0xff 1 -2 18446744073709551615 -1152921504606846976 4",
      "1.500000 0.2 -1.235e+04 1e-05 0x1.8p-1 INF",
      "[   1] [2   ] [0.500] [abc  ]",
      "größe|x|   ab|ok  |0x10|(null)",
      "1 1 0 97\0",
      "5 %d",
      `${range(40).join(" ")} end`,
      "",
    ]);
  });

  test("prints long strings whole, and every byte as it is", async (device) => {
    const stdout = recorder("latin1");
    const letters = Buffer.from(range(70_000).map((i) => 11 + (i % 245)));
    const kernel = (await load(device, stdout)).kernel("text");
    for (const [block, length] of [
      [40, 0],
      [40, 1000],
      [1, 69_000],
    ]) {
      kernel.launch({ grid: 1, block }, await device.upload(letters), length);
      await device.synchronize();
      const expected = range(block).map((i) => `${i}:${letters.toString("latin1", 0, length + i)}:`);
      assert.deepEqual(stdout.take().split("\n").sort(), ["", ...expected].sort());
    }
  });

  test("keeps each thread's order, and the order across barriers", async (device) => {
    const stdout = recorder();
    (await load(device, stdout)).kernel("phases").launch({ grid: 1, block: 300 }, 20);
    await device.synchronize();
    const lines = stdout
      .text()
      .trimEnd()
      .split("\n")
      .map((line) => line.split(" "));
    assert.deepEqual(
      lines.map(([round]) => Number(round)),
      range(20 * 500).map((i) => Math.floor(i / 500)),
    );
    const byThread = range(300).map(() => "");
    for (const [, thread, which] of lines) byThread[thread] += which[0];
    assert.deepEqual(
      byThread,
      range(300).map((thread) => (thread % 3 ? "fs" : "s").repeat(20)),
    );
  });
}

onEachDevice("printf", (test) => {
  declarePrinting(test);

  test("prints while the kernel still runs", async (device) => {
    const [stdout, resume] = [recorder(), gate()];
    (await load(device, stdout, () => resume)).kernel("interrupted").launch(one);
    await until(() => stdout.text() === "before\n");
    resume.open();
    await device.synchronize();
    assert.equal(stdout.text(), "before\nafter\n");
  });

  test("makes a kernel wait for a slow reader, and loses nothing", async (device) => {
    const [open, next] = [gate(), new Int32Array(64)];
    const write = (chunk, _, done) => {
      for (const [, thread, line] of chunk.toString().matchAll(/^thread +(\d+) .* line +(\d+) of its output$/gm)) {
        if (next[thread] === Number(line)) next[thread]++;
      }
      open.then(() => done());
    };
    const stdout = new Writable({ write });
    const printed = device.allocHost("i32", 1);
    const count = 12_000;
    (await load(device, stdout)).kernel("lines").launch({ grid: 1, block: 64 }, count, printed);
    await until(() => stdout.writableLength > 2 ** 20);
    for (let before = 0; before !== stdout.writableLength; await setTimeout(100)) before = stdout.writableLength;
    assert.equal(printed.array[0], 0);
    open.open();
    await device.synchronize();
    assert.equal(stdout.writableLength, 0);
    assert.deepEqual([...next], range(64).fill(count));
  });

  test("does not wait for a stand-in for write() that never calls back", async (device, t) => {
    const stdout = new Writable();
    const write = t.mock.method(stdout, "write", () => true);
    (await load(device, stdout)).kernel("formats").launch(one, await device.upload(Buffer.from("abc")));
    await device.synchronize();
    assert.match(String(write.mock.calls[0].arguments[0]), /^plain 100%\n/);
  });

  test("fails a launch whose output cannot be written", async (device) => {
    const cause = new Error("disk full");
    const stdout = new Writable({ write: (_chunk, _encoding, done) => done(cause) }).on("error", () => {});
    (await load(device, stdout)).kernel("interrupted").launch(one);
    await assert.rejects(device.synchronize(), { cause, message: /could not be written: disk full/ });
  });
});

onEachDevice("printf through a single slot", declarePrinting, { hostcallSlots: 1 });
