import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fc from "fast-check";
import { Channel } from "#internal/hostcall/channel.js";
import {
  channelLayout,
  header,
  packetKinds,
  slotsPerBell,
  ticketStep,
  unwaitedBit,
} from "#internal/hostcall/protocol.js";

describe("the hostcall channel", () => {
  it("orders a call that a scan has missed before a later one that it found, also where tickets wrap", () => {
    for (const first of [5, 2 ** 31 - 7, 2 ** 32 - 7]) {
      const layout = channelLayout(1000, 32);
      const channel = new Channel(new ArrayBuffer(4 * layout.host.end), layout);
      const send = (slot, turn) => {
        channel.words[layout.host.requests + slot] = (first + 4 * turn) | unwaitedBit;
        channel.view.setUint8(4 * layout.host.bells + Math.floor(slot / slotsPerBell), 1);
      };
      send(500, 2);
      channel.scan();
      send(999, 0);
      send(3, 1);
      // The call before this one may be in a slot that the next scan has already passed.
      send(70, 4);
      assert.deepEqual(channel.take(), [999, 3, 500]);
      send(900, 3);
      assert.deepEqual(channel.take(), [900, 70]);
      assert.deepEqual(channel.take(), []);
    }
  });

  it("serves every call once, and in its warp's order, when calls arrive in the middle of scans", () => {
    const layout = channelLayout(128, 32);
    // Each step is taken when the host next reads a request. A warp draws a ticket in one step and sends it in its next.
    const steps = fc.array(fc.record({ warp: fc.nat(2), slot: fc.nat(127), readsToSkip: fc.nat(90) }), {
      size: "large",
    });
    const property = fc.property(steps, (pending) => {
      const channel = new Channel(new ArrayBuffer(4 * layout.host.end), layout);
      const [drawn, sent, served, warpIn] = [[], [[], [], []], [[], [], []], new Map()];
      let [lastTicket, reads, next] = [0, 0, 0];
      function advance() {
        if (next === pending.length || reads++ < pending[next].readsToSkip) return;
        const { warp, slot } = pending[next++];
        reads = 0;
        if (drawn[warp] === undefined) {
          lastTicket += ticketStep;
          drawn[warp] = lastTicket | unwaitedBit | 1;
        } else if (!warpIn.has(slot)) {
          channel.words[layout.host.requests + slot] = drawn[warp];
          channel.view.setUint8(4 * layout.host.bells + Math.floor(slot / slotsPerBell), 1);
          warpIn.set(slot, warp);
          sent[warp].push(drawn[warp]);
          drawn[warp] = undefined;
        }
      }
      // The host compares each request with the slot's last ticket, so reads of those mark its progress.
      channel.tickets = new Proxy(channel.tickets, { get: (tickets, key) => advance() ?? tickets[key] });
      for (let isBusy = true; isBusy; ) {
        const wasSending = next < pending.length;
        const slots = channel.take();
        for (const slot of slots) {
          served[warpIn.get(slot)].push(channel.words[layout.host.requests + slot]);
          warpIn.delete(slot);
        }
        isBusy = wasSending || slots.length > 0;
      }
      assert.deepEqual(served, sent);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("tags each word of a reply for a warp that asks, and acknowledges its neighbour as usual", () => {
    for (const endsThreads of [false, true]) {
      const layout = channelLayout(100, 32);
      const { acks, requests, payloads, shortPayloads } = layout.host;
      const channel = new Channel(new ArrayBuffer(4 * layout.host.end), layout);
      const { words } = channel;
      words[channel.headerAt(7) + header.kind] = packetKinds.short | (2 << 8);
      words[channel.headerAt(7) + header.lanes] = 0b1011;
      words.set([5, 9], requests + 7);
      assert.deepEqual(channel.take(), [7, 8]);
      words.set([11, 12, 13, 14], shortPayloads + 7 * 32);
      words.set([21, 22, 23, 24], shortPayloads + (100 + 7) * 32);
      channel.acknowledge(7, 2, endsThreads);
      channel.flush();
      const [tag, ack] = endsThreads ? [4, 8] : [5, 9];
      const pairsAt = payloads + 7 * layout.payloadWords;
      const pairs = [11, 12, 13, 21, 22, 23].flatMap((word) => [word, tag]);
      assert.deepEqual([...words.subarray(pairsAt, pairsAt + 14)], [...pairs, 0, 0]);
      assert.deepEqual([words[acks + 7], words[acks + 8]], [0, ack]);
    }
  });
});
