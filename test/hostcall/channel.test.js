import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Channel } from "#internal/hostcall/channel.js";
import { channelLayout, slotsPerBell, unwaitedBit } from "#internal/hostcall/protocol.js";

describe("the hostcall channel", () => {
  it("orders a call that a scan has missed before a later one that it found, also where tickets wrap", () => {
    for (const first of [1, 2 ** 31 - 7, 2 ** 32 - 7]) {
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
});
