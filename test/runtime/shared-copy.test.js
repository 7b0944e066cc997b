// A machine with few cores starts no copy threads by itself, so this test starts its own.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { it } from "node:test";
import { Worker } from "node:worker_threads";
import { addressOf } from "#internal/base/ffi.js";
import { copySlices, newSharedCopy, waitForSlices } from "#internal/base/shared-copy.js";

it("a shared copy is whole when the wait for it ends, and a thread that comes late leaves it alone", async (t) => {
  const workers = [0, 1].map(() => new Worker(new URL("../../dist/base/copy-worker.js", import.meta.url)));
  t.after(() => Promise.all(workers.map((worker) => worker.terminate())));
  const source = randomBytes(5 * 2 ** 20 + 3);
  const target = Buffer.alloc(source.length + 1);
  const copy = newSharedCopy(addressOf(target), addressOf(source), source.length);
  for (const worker of workers) worker.postMessage(copy);
  waitForSlices(copy);
  assert.ok(target.equals(Buffer.concat([source, Buffer.of(0)])));

  target.fill(0);
  copySlices(copy);
  assert.ok(target.equals(Buffer.alloc(target.length)));
});
