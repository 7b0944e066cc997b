import assert from "node:assert/strict";
import { onEachDevice } from "../support/devices.js";
import { range, resultOf, threadIndex } from "./support.js";

const source = `${threadIndex}
__global__ void churn(int* faults, int rounds) {
  unsigned state = id() * 2654435761u + 1;
  for (int round = 0; round < rounds; round++) {
    state = state * 1664525 + 1013904223;
    const int count = state >> 24;
    int* words = (int*)malloc(count * sizeof(int));
    if (words == nullptr || size_t(words) % 16 != 0) atomicAdd(faults, 1000);
    for (int i = 0; words && i < count; i++) words[i] = state + i;
    __syncthreads();
    for (int i = 0; words && i < count; i++) atomicAdd(faults, words[i] != int(state + i));
    free(words);
  }
}

__global__ void take(void** blocks, size_t bytes) { blocks[id()] = malloc(bytes); }
__global__ void give(void** blocks) { free(blocks[id()]); }

struct Node { int value; Node* next; };
__global__ void objects(int* out) {
  Node* head = nullptr;
  for (int i = 1; i <= id() % 5; i++) head = new Node{i, head};
  int* sums = new int[3]();
  while (Node* node = head) {
    sums[2] += node->value;
    head = node->next;
    delete node;
  }
  out[id()] = new char[1 << 30] == nullptr ? sums[2] : -1;
  delete[] sums;
}`;
const heapBytes = 2 ** 20;

onEachDevice(
  "the heap",
  (test) => {
    test("gives threads blocks that do not overlap, many times over its size", async (device) => {
      const churn = (await device.compile(source)).kernel("churn");
      assert.notEqual(churn.info.path, "lanes");
      assert.deepEqual(await resultOf(device, churn, { grid: 4, block: 100 }, "i32", 1, 50), [0]);
    });

    test("returns null when full, joins what is freed, and is shared by modules", async (device) => {
      const [first, second] = [await device.compile(source), await device.compile(source)];
      const fill = async (threads, bytes) => {
        const blocks = device.alloc("u64", threads);
        first.kernel("take").launch({ grid: threads, block: 1 }, blocks, bytes);
        second.kernel("give").launch({ grid: threads, block: 1 }, blocks);
        return (await blocks.read()).filter((address) => address !== 0n).length;
      };
      const taken = await fill(2000, 1008);
      assert.ok(taken > 900 && taken <= 1024, `${taken}`);
      assert.equal(await fill(1, heapBytes - 16), 1);
      for (const bytes of [heapBytes, 2n ** 32n, 2n ** 64n - 1n]) assert.equal(await fill(1, bytes), 0);
    });

    test("serves new and delete", async (device) => {
      const out = await resultOf(
        device,
        (await device.compile(source)).kernel("objects"),
        { grid: 2, block: 50 },
        "i32",
        100,
      );
      assert.deepEqual(
        out,
        range(100).map((i) => ((i % 5) * ((i % 5) + 1)) / 2),
      );
    });

    test("does so beside the library's <new>, and for virtual destructors", async (device) => {
      const module = await device.compile(`#include <new>
        struct Base { __device__ virtual ~Base() {} };
        struct Derived : Base { int* out; __device__ ~Derived() { *out += 7; } };
        __global__ void destroy(int* out) {
          Derived* derived = new Derived;
          derived->out = new (out) int(1);
          Base* volatile base = derived;
          delete base;
        }`);
      assert.deepEqual(await resultOf(device, module.kernel("destroy"), { grid: 1, block: 1 }, "i32", 1), [8]);
    });
  },
  { heapBytes },
);
