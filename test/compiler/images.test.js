import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { it } from "node:test";
import { createCpuCompiler, withWarpSizeNote } from "#internal/compiler/clang/index.js";
import { imageHeaderBytes, irOfImage, moduleOfImage, readImageHeader, writeImage } from "#internal/compiler/images.js";

const target = { warpSize: 64, capability: 75, isRelocatable: false };
const newIr = () => Buffer.from(`; ${randomUUID()}\ntarget triple = "nvptx64-nvidia-cuda"\n`);

it("an image gives back its target and its code", async () => {
  const ir = newIr();
  const image = await writeImage(ir, target);
  const { digest, ...header } = readImageHeader(image.subarray(0, imageHeaderBytes));
  assert.deepEqual(header, { ...target, bytes: image.length });
  assert.match(digest, /^[0-9a-f]{64}$/);
  assert.deepEqual(await irOfImage(image), ir);
});

it("the payload is read only until the cache knows it", async (t) => {
  const image = await writeImage(newIr(), target);
  const read = t.mock.fn(() => image);
  const first = await moduleOfImage(readImageHeader(image), read);
  const second = await moduleOfImage(readImageHeader(image), read);
  assert.deepEqual(second.description, first.description);
  assert.equal(read.mock.callCount(), 1);
});

it("an unknown version, another vendor's code and a damaged payload are each refused", async () => {
  const image = await writeImage(newIr(), target);
  const changed = (offset) => Buffer.from(image).fill(7, offset, offset + 1);
  const code = "hipErrorInvalidImage";
  assert.throws(() => readImageHeader(changed(8)), { code, message: /version 7 .* reads version 1\. Upgrade hipts/ });
  assert.throws(() => readImageHeader(changed(0)), { code, message: /not built by hipts/ });
  assert.throws(() => readImageHeader(image.subarray(0, 20)), { code });
  await assert.rejects(irOfImage(changed(imageHeaderBytes)), { code, message: /damaged/ });
  await assert.rejects(irOfImage(image.subarray(0, -1)), { code, message: /damaged/ });
});

it("a module that was built for another warp size is refused", async () => {
  const { adopt } = createCpuCompiler({ warpSize: 32, laneByLane: false });
  assert.deepEqual((await adopt(withWarpSizeNote(newIr(), 32))).description.kernels, []);
  await assert.rejects(adopt(withWarpSizeNote(newIr(), 64)), /built for warps of 64, and the device has warps of 32/);
});
