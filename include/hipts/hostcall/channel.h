// The device's side of the channel. src/hostcall/protocol.ts describes its memory and the life of a call.
#pragma once

#include "target.h"

namespace __hipts {

enum : unsigned {
  tagCount = 128,
  slotsPerBell = 64,
  headerWords = 16,
  shortRows = 4,
  payloadRows = 32,
  shortWords = shortRows * HIPTS_WARP_SIZE,
  payloadWords = payloadRows * HIPTS_WARP_SIZE,
  maxMessageBytes = 1 << 20,
  nullLength = ~0u,
};
enum : unsigned { printService, assertService, oversizeService };
enum : unsigned { lastPacket, morePackets, nextReply, shortPacket };
enum : unsigned { ticketBit = 1, unwaitedBit = 2, ticketStep = 4 };

struct Channel {
  // In host memory.
  unsigned *abortWord, *bells, *requests, *acks, *headers, *payloads, *stops;
  // In device memory.
  unsigned *counters, *occupancy;
  unsigned slotCount, firstCaller;
};

}  // namespace __hipts

// The runtime fills this in when it loads a module. The name holds the protocol's version.
template <int>
__constant__ __hipts::Channel __hipts_channel_v1;

namespace __hipts {

// A run of a message's bytes, which starts on a word of the payload.
struct Piece {
  char* bytes;
  unsigned length;
};

__HIPTS_ANYWHERE constexpr unsigned wordsFor(unsigned bytes) { return (bytes + 3) / 4; }

// Walks a list of pieces word by word.
struct Cursor {
  const Piece* next;
  Piece rest;

  // Returns how many of the word's bytes, at `at`, belong to the piece.
  __HIPTS_DEVICE unsigned step(char*& at) {
    while (rest.length == 0) rest = *next++;
    const unsigned count = rest.length < 4 ? rest.length : 4;
    at = rest.bytes;
    rest = {at + count, rest.length - count};
    return count;
  }
  __HIPTS_DEVICE unsigned take() {
    char* at;
    const unsigned count = step(at);
    if (count == 4 && reinterpret_cast<size_t>(at) % 4 == 0) return *reinterpret_cast<unsigned*>(at);
    unsigned word = 0;
#pragma unroll 1
    for (unsigned i = 0; i < count; i++) word |= unsigned(static_cast<unsigned char>(at[i])) << 8 * i;
    return word;
  }
  // A piece with no address discards its bytes.
  __HIPTS_DEVICE void put(unsigned word) {
    char* at;
    const unsigned count = step(at);
    if (at == nullptr) {
      rest.bytes = nullptr;
    } else if (count == 4 && reinterpret_cast<size_t>(at) % 4 == 0) {
      *reinterpret_cast<unsigned*>(at) = word;
    } else {
#pragma unroll 1
      for (unsigned i = 0; i < count; i++) at[i] = static_cast<char>(word >> 8 * i);
    }
  }
};

// A slot, held by `lanes`, which all run its methods together. Word `row` of this lane's payload is `word(row)`.
template <int Instance>
struct Slot {
  LaneMask lanes;
  unsigned index;

  static __HIPTS_DEVICE const Channel& channel() { return __hipts_channel_v1<Instance>; }
  static __HIPTS_DEVICE unsigned caller() { return channel().firstCaller + launchTag() % tagCount; }
  __HIPTS_DEVICE bool isLeader() const { return __lane_id() == firstLane(lanes); }
  __HIPTS_DEVICE unsigned fromLeader(unsigned value) const { return shuffleWord(lanes, value, firstLane(lanes)); }
  __HIPTS_DEVICE unsigned* header() const { return channel().headers + index * (headerWords + shortWords); }
  __HIPTS_DEVICE unsigned rows() const { return payloadWords / countLanes(lanes); }
  __HIPTS_DEVICE unsigned& word(unsigned row, bool isShort = false) const {
    unsigned* payload = isShort ? header() + headerWords : channel().payloads + index * payloadWords;
    return payload[row * countLanes(lanes) + countLanes(lanes & lanesBelow(__lane_id()))];
  }

  __HIPTS_DEVICE void wait(unsigned polls) const {
    if (pause(polls, index < slotsPerBell) && fromLeader(loadAcquire(channel().abortWord))) endThread();
  }

  static __HIPTS_DEVICE bool tryClaim(unsigned index) {
    unsigned* state = channel().occupancy + index;
    const unsigned held = 2 * caller() + 2, seen = atomicCAS(state, 0, held);
    if (seen % 2 == 0) return seen == 0;
    return (loadAcquire(channel().acks + index) | ticketBit) == seen && atomicCAS(state, seen, held) == seen;
  }

  // A warp tries a slot of its own first. After that it goes round them all, in strides that leave a busy stretch.
  static __HIPTS_DEVICE Slot claim(LaneMask lanes) {
    const unsigned count = channel().slotCount;
    const unsigned warps = (blockSize(0) * blockSize(1) * blockSize(2) + HIPTS_WARP_SIZE - 1) / HIPTS_WARP_SIZE;
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    Slot slot = {lanes, 0};
    bool isFirstTry = true;
    for (unsigned polls = 0;; polls++, isFirstTry = false) {
      unsigned claimed = count;
      if (slot.isLeader()) {
        const unsigned turn = isFirstTry ? block * warps + threadRank() / HIPTS_WARP_SIZE
                                         : atomicAdd(channel().counters + 32, 1) % count * 7919;
        if (tryClaim(turn % count)) claimed = turn % count;
      }
      slot.index = slot.fromLeader(claimed);
      if (slot.index < count) return slot;
      if (!isFirstTry) slot.wait(polls);
    }
  }

  // Hands the payload to the host. Returns 0 when the host has answered, or the ticket if nothing waits for that.
  // A launch that is being stopped waits anyway, and is answered with its threads' end.
  __HIPTS_DEVICE unsigned send(unsigned service, unsigned kind, bool waits) const {
    unsigned ticket = 0;
    if (isLeader()) {
      ticket = (atomicAdd(channel().counters, ticketStep) + ticketStep) | ticketBit;
      uint4* fields = reinterpret_cast<uint4*>(header());
      fields[0] = make_uint4(service, caller(), kind, threadRank() - __lane_id());
      fields[1] = make_uint4(unsigned(lanes), unsigned(1ull * lanes >> 32), blockIdx.x, blockIdx.y | blockIdx.z << 16);
      if (!waits && !loadAcquire(channel().stops + caller() % tagCount)) ticket |= unwaitedBit;
    }
    syncLanes(lanes);
    releaseToHost();
    if (isLeader()) {
      storeRelaxed(channel().requests + index, ticket);
      if (index >= slotsPerBell) {
        releaseToHost();
        storeRelaxed(channel().bells + index / slotsPerBell, 1);
      }
    }
    ticket = fromLeader(ticket);
    if (ticket & unwaitedBit) return ticket;
    for (unsigned polls = 0;; polls++) {
      const unsigned ack = fromLeader(isLeader() ? loadAcquire(channel().acks + index) : 0);
      if (ack == ticket) break;
      if (ack == ticket - ticketBit) {
        release(0);
        endThread();
      }
      wait(polls);
    }
    syncLanes(lanes);
    acquireAfterLeader();
    return 0;
  }

  // `ticket` is that of a packet which the host may not have taken yet, or 0.
  __HIPTS_DEVICE void release(unsigned ticket) const {
    syncLanes(lanes);
    if (ticket == 0) releaseToDevice();
    if (isLeader()) storeRelaxed(channel().occupancy + index, ticket);
    syncLanes(lanes);
  }
};

// Sends `words` words from `pieces`, in as many packets as the longest lane's message needs.
template <int Instance>
__HIPTS_OUTLINED unsigned sendPieces(Slot<Instance> slot, unsigned service, bool waits, const Piece* pieces,
                                     unsigned words) {
  Cursor cursor = {pieces, {}};
  for (;;) {
#pragma unroll 1
    for (unsigned row = 0; row < slot.rows() && words > 0; row++, words--) slot.word(row) = cursor.take();
    const bool more = ballot(slot.lanes, words > 0) != 0;
    const unsigned ticket = slot.send(service, more ? morePackets : lastPacket, waits || more);
    if (!more) return ticket;
  }
}

template <int Instance>
__HIPTS_OUTLINED void receivePieces(Slot<Instance> slot, unsigned service, const Piece* pieces, unsigned words) {
  Cursor cursor = {pieces, {}};
  for (;;) {
#pragma unroll 1
    for (unsigned row = 0; row < slot.rows() && words > 0; row++, words--) cursor.put(slot.word(row));
    if (ballot(slot.lanes, words > 0) == 0) return;
    slot.send(service, nextReply, true);
  }
}

// What a thread sends: `head`, then the strings and spans that were added. The head holds their lengths.
template <unsigned HeadWords, unsigned MaxPieces>
struct Message {
  unsigned head[HeadWords + 1];
  Piece pieces[MaxPieces + 1];
  unsigned count = 1, words = HeadWords;
  unsigned long long bytes = 0;

  __HIPTS_DEVICE unsigned add(const void* data, unsigned long long length) {
    pieces[count++] = {static_cast<char*>(const_cast<void*>(data)), unsigned(length)};
    words += wordsFor(unsigned(length));
    bytes += length;
    return unsigned(length);
  }

  __HIPTS_DEVICE unsigned addText(const char* text, unsigned maxLength = maxMessageBytes + 1) {
    if (text == nullptr) return nullLength;
    unsigned length = 0;
#pragma unroll 1
    while (length < maxLength && text[length] != 0) length++;
    return add(text, length);
  }

  // If any lane's message is too long, the host is told that instead, and ends them all.
  template <int Instance>
  __HIPTS_DEVICE unsigned send(Slot<Instance> slot, unsigned service, bool waits, bool isShort = false) {
    if constexpr (MaxPieces == 0 && HeadWords <= payloadRows) {
#pragma unroll
      for (int row = 0; row < int(HeadWords); row++) slot.word(row, isShort) = head[row];
      return slot.send(service, isShort ? shortPacket : lastPacket, waits);
    } else {
      const bool fits = ballot(slot.lanes, bytes > maxMessageBytes) == 0;
      if (!fits) head[0] = service;
      pieces[0] = {reinterpret_cast<char*>(head), fits ? 4 * HeadWords : 4};
      return sendPieces(slot, fits ? service : oversizeService, waits || !fits, pieces, fits ? words : 1);
    }
  }
};

// Makes a use of the channel wait until a template is instantiated.
template <class...>
constexpr int instanceFor = 0;

}  // namespace __hipts
