// A race that works on a GPU: no barrier lies between one tile's last read and the next one's load.
import assert from "node:assert/strict";
import { it } from "node:test";
import { openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";
import { sequence } from "./support.js";

const source = `
__global__ void tiles(const int* in, int* out, int count, int rounds) {
  __shared__ int tile[256];
  const int t = threadIdx.x;
  for (int number = 0; number < count; number++) {
    tile[t] = in[number * 256 + t];
    __syncthreads();
    for (int round = 0; round < rounds; round++) {
      tile[t]++;
      __syncthreads();
    }
    out[number * 256 + t] = tile[255 - t];
  }
}`;

it("warps catch up before one of them loads the next tile", needsCpu, async (t) => {
  const device = await openDevice("cpu");
  t.after(() => device.dispose());
  const [input, out] = [await device.upload(Int32Array.from(sequence(768, (i) => i))), device.alloc("i32", 768)];
  (await device.compile(source)).kernel("tiles").launch({ grid: 1, block: 256 }, input, out, 3, 2);
  assert.deepEqual(
    [...(await out.read())],
    sequence(768, (i) => (i ^ 255) + 2),
  );
});
