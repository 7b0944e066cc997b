// The device's side of the channel. src/hostcall/protocol.ts describes its memory and the life of a call.
#pragma once

#include "target.h"

namespace __hipts {

enum : unsigned {
  tagCount = 128,
  slotsPerBell = 64,
  headerWords = 8,
  shortRows = 4,
  payloadRows = 32,
  payloadWords = payloadRows * HIPTS_WARP_SIZE,
  maxMessageBytes = 1 << 20,
  nullLength = ~0u,
};
enum : unsigned { printService, assertService, deviceRuntimeService };
enum : unsigned { lastPacket, morePackets, nextReply, shortPacket, oversizePacket };
enum : unsigned { ticketBit = 1, unwaitedBit = 2, ticketStep = 4 };

struct Channel {
  // In host memory.
  unsigned *abortWord, *requests, *acks, *headers, *shortPayloads, *payloads, *stops;
  unsigned char* bells;
  // In device memory.
  unsigned *counters, *occupancy;
  unsigned slotCount, firstCaller;
#ifdef HIPTS_NVIDIA
  // The host says whether it sends tagged replies, and takes the finished lines of line.h.
  unsigned taggedSlots, takesLines;
#endif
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

// Walks the pieces of a message word by word.
struct Cursor {
  const Piece* next;
  Piece rest;
  unsigned wordsLeft;

  __HIPTS_DEVICE Piece nextWord() {
    while (rest.length == 0) rest = *next++;
    const Piece word = {rest.bytes, rest.length < 4 ? rest.length : 4};
    rest = {word.bytes ? word.bytes + word.length : nullptr, rest.length - word.length};
    wordsLeft--;
    return word;
  }
};

__HIPTS_DEVICE bool isWholeWord(Piece word) {
  return word.length == 4 && reinterpret_cast<size_t>(word.bytes) % 4 == 0;
}

// The CPU device calls these lane by lane, and does not inline them. See src/simt/lower/vector/emit/leaves.ts.
namespace leaves {

__HIPTS_DEVICE unsigned textLength(const char* text, unsigned maxLength) {
  unsigned length = 0;
#pragma unroll 1
  while (length < maxLength && text[length] != 0) length++;
  return length;
}

// Both return how many words are left for later packets.
__HIPTS_DEVICE unsigned writeColumn(Cursor* cursor, unsigned* column, unsigned lanes, unsigned rows) {
  Cursor at = *cursor;
#pragma unroll 1
  for (; rows > 0 && at.wordsLeft > 0; rows--, column += lanes) {
    const Piece from = at.nextWord();
    unsigned word = 0;
    if (isWholeWord(from)) {
      word = *reinterpret_cast<unsigned*>(from.bytes);
    } else {
#pragma unroll 1
      for (unsigned i = 0; i < from.length; i++) word |= unsigned(static_cast<unsigned char>(from.bytes[i])) << 8 * i;
    }
    *column = word;
  }
  *cursor = at;
  return at.wordsLeft;
}

// A piece with no address discards its bytes.
__HIPTS_DEVICE unsigned readColumn(Cursor* cursor, const unsigned* column, unsigned lanes, unsigned rows) {
  Cursor at = *cursor;
#pragma unroll 1
  for (; rows > 0 && at.wordsLeft > 0; rows--, column += lanes) {
    const Piece to = at.nextWord();
    const unsigned word = *column;
    if (to.bytes == nullptr) continue;
    if (isWholeWord(to)) {
      *reinterpret_cast<unsigned*>(to.bytes) = word;
    } else {
#pragma unroll 1
      for (unsigned i = 0; i < to.length; i++) to.bytes[i] = static_cast<char>(word >> 8 * i);
    }
  }
  *cursor = at;
  return at.wordsLeft;
}

}  // namespace leaves

// A slot, held by `lanes`, which all run its methods together. Word `row` of this lane's payload is `word(row)`.
template <int Instance>
struct Slot {
  LaneMask lanes;
  unsigned index;

  static __HIPTS_DEVICE const Channel& channel() { return __hipts_channel_v1<Instance>; }
  static __HIPTS_DEVICE unsigned caller() { return channel().firstCaller + launchTag() % tagCount; }
  __HIPTS_DEVICE bool isLeader() const { return __lane_id() == firstLane(lanes); }
  __HIPTS_DEVICE unsigned fromLeader(unsigned value) const { return shuffleWord(lanes, value, firstLane(lanes)); }
  __HIPTS_DEVICE unsigned* header() const { return channel().headers + index * headerWords; }
  __HIPTS_DEVICE unsigned rows() const { return payloadWords / countLanes(lanes); }
  __HIPTS_DEVICE unsigned& word(unsigned row, bool isShort = false) const {
    const unsigned column = countLanes(lanes & lanesBelow(__lane_id()));
    if (isShort) return channel().shortPayloads[(row * channel().slotCount + index) * HIPTS_WARP_SIZE + column];
    return channel().payloads[index * payloadWords + row * countLanes(lanes) + column];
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

  // Hands the payload to the host, and returns the ticket. A launch that is being stopped waits even if `waits` is
  // false, and is answered with its threads' end.
  __HIPTS_DEVICE unsigned request(unsigned service, unsigned kind, bool waits) const {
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
        storeRelaxed<unsigned char>(channel().bells + index / slotsPerBell, 1);
      }
    }
    return fromLeader(ticket);
  }

  // Returns 0 when the host has answered the payload, or the ticket if nothing waits for that.
  __HIPTS_DEVICE unsigned send(unsigned service, unsigned kind, bool waits) const {
    const unsigned ticket = request(service, kind, waits);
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

#ifdef __HIPTS_TAGGED_REPLIES
  __HIPTS_DEVICE bool takesTaggedReplies() const { return index < channel().taggedSlots; }

  // Sends a short payload, waits for `Rows` words of reply, and frees the slot.
  template <unsigned Rows>
  __HIPTS_DEVICE void exchangeTagged(unsigned service, unsigned* reply) const {
    const unsigned stride = countLanes(lanes);
    auto* pairs = reinterpret_cast<unsigned long long*>(channel().payloads + index * payloadWords) +
                  countLanes(lanes & lanesBelow(__lane_id()));
    // What an earlier message has left here could pass for the tag.
#pragma unroll
    for (unsigned row = 0; row < Rows; row++) storeRelaxed(pairs + row * stride, 0ull);
    const unsigned ticket = request(service, shortPacket | Rows << 8, true);
    unsigned tag;
    for (unsigned polls = 0;; polls++) {
      // The load that acquires comes last, as it would hold up any that followed it.
      unsigned long long loaded[Rows];
#pragma unroll
      for (unsigned row = 0; row < Rows; row++) {
        loaded[row] = row + 1 < Rows ? loadRelaxed(pairs + row * stride) : loadAcquire(pairs + row * stride);
      }
      bool isMissing = false;
#pragma unroll
      for (unsigned row = 0; row < Rows; row++) {
        reply[row] = unsigned(loaded[row]);
        tag = unsigned(loaded[row] >> 32);
        isMissing |= (tag | ticketBit) != ticket;
      }
      if (ballot(lanes, isMissing) == 0) break;
      wait(polls);
    }
    // Every lane has its reply by now, so the slot's next holder needs no fence to keep it from overwriting one.
    if (isLeader()) storeRelaxed(channel().occupancy + index, 0u);
    syncLanes(lanes);
    if (tag != ticket) endThread();
  }
#endif

  // `ticket` is that of a packet which the host may not have taken yet, or 0.
  __HIPTS_DEVICE void release(unsigned ticket) const {
    syncLanes(lanes);
    if (ticket == 0) releaseToDevice();
    if (isLeader()) storeRelaxed(channel().occupancy + index, ticket);
    syncLanes(lanes);
  }
};

// Sends as many packets as the longest lane's message needs. If one is too long the host is told that, and ends them
// all.
template <int Instance>
__HIPTS_OUTLINED unsigned sendMessage(Slot<Instance> slot, unsigned service, bool waits, Cursor* cursor, bool fits) {
  const bool allFit = ballot(slot.lanes, !fits) == 0;
  for (;;) {
    const unsigned left = leaves::writeColumn(cursor, &slot.word(0), countLanes(slot.lanes), allFit ? slot.rows() : 0);
    const bool more = ballot(slot.lanes, left > 0) != 0;
    const unsigned ticket = slot.send(service,
                                      !allFit ? oversizePacket
                                      : more  ? morePackets
                                              : lastPacket,
                                      waits || more);
    if (!more) return ticket;
  }
}

template <int Instance>
__HIPTS_OUTLINED void receiveMessage(Slot<Instance> slot, unsigned service, Cursor* cursor) {
  while (ballot(slot.lanes, leaves::readColumn(cursor, &slot.word(0), countLanes(slot.lanes), slot.rows()) > 0) != 0) {
    slot.send(service, nextReply, true);
  }
}

// A message or a reply: `head`, then the strings and spans that were added. The head holds their lengths.
template <unsigned HeadWords, unsigned MaxPieces>
struct Message {
  unsigned head[HeadWords + 1];
  Piece pieces[MaxPieces + 1];
  Cursor cursor;
  unsigned count;
  unsigned long long bytes;

  // Comes first, unless only the head is used.
  __HIPTS_DEVICE void open() {
    cursor = {pieces, {reinterpret_cast<char*>(head), 4 * HeadWords}, HeadWords};
    count = bytes = 0;
  }

  __HIPTS_DEVICE unsigned add(const void* data, unsigned long long length) {
    pieces[count++] = {static_cast<char*>(const_cast<void*>(data)), unsigned(length)};
    cursor.wordsLeft += wordsFor(unsigned(length));
    bytes += length;
    return unsigned(length);
  }

  __HIPTS_DEVICE unsigned addText(const char* text, unsigned maxLength = maxMessageBytes + 1) {
    return text == nullptr ? nullLength : add(text, leaves::textLength(text, maxLength));
  }

  __HIPTS_DEVICE bool fits() const { return bytes <= maxMessageBytes; }
};

// Makes a use of the channel wait until a template is instantiated.
template <class...>
constexpr int instanceFor = 0;

}  // namespace __hipts
