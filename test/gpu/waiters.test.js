import assert from "node:assert/strict";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Waiters } from "#internal/backends/gpu/waiters.js";

it("waits end in the order of their tickets, at every stage of polling", async () => {
  let completed = 0;
  const waiters = new Waiters(() => completed);
  const ended = [];
  const waits = [4, 2, 3, 1].map((ticket) =>
    waiters.wait(ticket).then(() => ended.push([ticket, completed >= ticket])),
  );
  for (const milliseconds of [0, 10, 30, 80]) {
    await setTimeout(milliseconds);
    completed++;
  }
  await Promise.all(waits);
  assert.deepEqual(
    ended,
    [1, 2, 3, 4].map((ticket) => [ticket, true]),
  );
});
