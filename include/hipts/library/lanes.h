// Moves a value of any size between lanes, and finds a lane in a mask, from the target's warp primitives.
#pragma once

#include "../base.h"

namespace __hipts {

constexpr LaneMask allLanes = ~LaneMask{0};

__HIPTS_DEVICE unsigned countLanes(LaneMask lanes) { return sizeof lanes == 8 ? __popcll(lanes) : __popc(lanes); }
__HIPTS_DEVICE unsigned firstLane(LaneMask lanes) {
  return (sizeof lanes == 8 ? __ffsll(static_cast<long long>(lanes)) : __ffs(static_cast<int>(lanes))) - 1;
}
__HIPTS_DEVICE LaneMask lanesBelow(unsigned lane) { return (LaneMask{1} << lane) - 1; }

template <int Count>
struct Words {
  unsigned first;
  Words<Count - 1> rest;
  template <class Move>
  __HIPTS_DEVICE Words moved(Move move) const {
    return {move(first), rest.moved(move)};
  }
};
template <>
struct Words<1> {
  unsigned first;
  template <class Move>
  __HIPTS_DEVICE Words moved(Move move) const {
    return {move(first)};
  }
};

template <class Value, class Move>
__HIPTS_DEVICE Value moveByWords(Value value, Move move) {
  Words<(sizeof(Value) + 3) / 4> words = {};
  memcpy(&words, &value, sizeof value);
  words = words.moved(move);
  memcpy(static_cast<void*>(&value), &words, sizeof value);
  return value;
}

template <class Value>
__HIPTS_DEVICE Value shuffle(LaneMask lanes, Value value, unsigned source) {
  return moveByWords(value, [=](unsigned word) { return shuffleWord(lanes, word, source); });
}

}  // namespace __hipts
