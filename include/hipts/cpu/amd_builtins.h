// The built-ins of AMD's compiler for waves, fences and sleeping, on the CPU, with the meanings in AMD's ISA guides.
//
// Each acts on the lanes that would be active in lock step. Those that move data are templates only so that a kernel
// which does not use them spends no time on them.
#pragma once

#include "../library/lanes.h"
#include "memory.h"
#include "threads.h"

namespace __hipts {

// The value of the lane `source`, or `otherwise` if that lane is not active or is outside the wave.
template <class Value>
__HIPTS_DEVICE Value fromActiveLane(Value value, unsigned source, Value otherwise) {
  const LaneMask active = convergedLanes();
  const Value moved = shuffle(active, value, source % HIPTS_WARP_SIZE);
  return source < HIPTS_WARP_SIZE && active >> source & 1 ? moved : otherwise;
}

constexpr unsigned noLane = ~0u;

// The lane from which a data-parallel primitive (DPP) reads. A row is 16 lanes.
__HIPTS_FALLBACK unsigned dppSource(unsigned lane, unsigned control) {
  const unsigned row = lane & ~15, place = lane & 15, amount = control & 15;
  if (control <= 0xff) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);  // quad_perm
  switch (control & ~15) {
    case 0x100: return place + amount < 16 ? lane + amount : noLane;  // row_shl
    case 0x110: return place >= amount ? lane - amount : noLane;      // row_shr
    case 0x120: return row | ((place - amount) & 15);                 // row_ror
    case 0x150: return row | amount;                                  // row_share
    case 0x160: return lane ^ amount;                                 // row_xmask
  }
  switch (control) {
    case 0x130: return lane + 1;                      // wave_shl
    case 0x134: return (lane + 1) % HIPTS_WARP_SIZE;  // wave_rol
    case 0x138: return lane - 1;                      // wave_shr
    case 0x13c: return (lane - 1) % HIPTS_WARP_SIZE;  // wave_ror
    case 0x140: return lane ^ 15;                     // row_mirror
    case 0x141: return lane ^ 7;                      // row_half_mirror
    case 0x142: return row - 1;                       // row_bcast15
    case 0x143: return lane >= 32 ? 31 : noLane;      // row_bcast31
  }
  __builtin_trap();
}

// The lane from which `ds_swizzle_b32` reads. Each half of a wave of 64 stands alone.
__HIPTS_FALLBACK unsigned swizzleSource(unsigned lane, unsigned pattern) {
  const unsigned half = lane & 32, place = lane & 31, mask = pattern & 31, second = pattern >> 5 & 31;
  if (pattern >= 0xe000) return half | __builtin_bitreverse32(place) >> 27 >> __builtin_popcount(mask) | (place & mask);
  if (pattern >= 0xc000)
    return half | (place & mask) | ((pattern & 0x400 ? place - second : place + second) & ~mask & 31);
  if (pattern >= 0x8000) return dppSource(lane, pattern & 0xff);
  return half | (((place & mask) | second) ^ (pattern >> 10 & 31));
}

}  // namespace __hipts

__HIPTS_BEGIN_EXTENSIONS
template <class Value>
__HIPTS_DEVICE Value __builtin_amdgcn_readlane(Value value, unsigned lane) {
  return __hipts::shuffle(__hipts::convergedLanes(), value, lane % HIPTS_WARP_SIZE);
}
template <class Value>
__HIPTS_DEVICE Value __builtin_amdgcn_readfirstlane(Value value) {
  const __hipts::LaneMask active = __hipts::convergedLanes();
  return __hipts::shuffle(active, value, __hipts::firstLane(active));
}

// A bank is four lanes of each row. A lane keeps `old` if its row or bank is masked off. If it has no source, it gets
// zero or keeps `old`.
template <class Value>
__HIPTS_DEVICE Value __builtin_amdgcn_update_dpp(__hipts::Exactly<Value> old, Value value, unsigned control,
                                                 unsigned rows, unsigned banks, bool readsZero) {
  const unsigned lane = __lane_id();
  const Value moved = __hipts::fromActiveLane(value, __hipts::dppSource(lane, control), readsZero ? Value() : old);
  return rows >> lane / 16 & banks >> lane / 4 % 4 & 1 ? moved : old;
}
template <class Value>
__HIPTS_DEVICE Value __builtin_amdgcn_mov_dpp(Value value, unsigned control, unsigned rows, unsigned banks,
                                              bool readsZero) {
  return __builtin_amdgcn_update_dpp(value, value, control, rows, banks, readsZero);
}

__HIPTS_FALLBACK int __builtin_amdgcn_ds_swizzle(int value, unsigned pattern) {
  return __hipts::fromActiveLane(value, __hipts::swizzleSource(__lane_id(), pattern), 0);
}
// These two name a lane by an address in bytes. The first reads from that lane, and the second sends to it.
__HIPTS_FALLBACK int __builtin_amdgcn_ds_bpermute(unsigned address, int value) {
  return __hipts::fromActiveLane(value, address / 4 % HIPTS_WARP_SIZE, 0);
}
__HIPTS_FALLBACK int __builtin_amdgcn_ds_permute(unsigned address, int value) {
  const __hipts::LaneMask active = __hipts::convergedLanes();
  __hipts::LaneMask senders = active;
#pragma unroll
  for (unsigned bit = 1; bit < HIPTS_WARP_SIZE; bit *= 2) {
    const __hipts::LaneMask haveBit = __hipts::ballot(active, address / 4 & bit);
    senders &= __lane_id() & bit ? haveBit : ~haveBit;
  }
  // Of several senders, the highest wins.
  const int sent = __hipts::shuffle(active, value, senders ? 63 - __builtin_clzll(senders) : __lane_id());
  return senders ? sent : 0;
}

// Each adds to `sum` the bits of one half of a mask that stand for lower lanes.
__HIPTS_FALLBACK unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned sum) {
  return sum + __builtin_popcount(mask & unsigned(__hipts::lanesBelow(__lane_id())));
}
__HIPTS_FALLBACK unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned sum) {
  return sum + __builtin_popcount(mask & uint64_t(__hipts::lanesBelow(__lane_id())) >> 32);
}
__HIPTS_FALLBACK uint64_t __builtin_amdgcn_ballot_w64(bool predicate) {
  return __hipts::ballot(__hipts::convergedLanes(), predicate);
}
__HIPTS_FALLBACK unsigned __builtin_amdgcn_ballot_w32(bool predicate) { return __builtin_amdgcn_ballot_w64(predicate); }
__HIPTS_FALLBACK unsigned __builtin_amdgcn_wavefrontsize() { return HIPTS_WARP_SIZE; }

// The scope is "singlethread", "wavefront", "workgroup" or "agent", or for the whole system is empty.
template <class... AddressSpaces>
__HIPTS_DEVICE void __builtin_amdgcn_fence(int, const char* scope, AddressSpaces...) {
  if (*scope == 's' || *scope == 'w') return __threadfence_block();
  __threadfence();
}
__HIPTS_FALLBACK void __builtin_amdgcn_wave_barrier() { __hipts::syncLanes(__hipts::convergedLanes()); }
__HIPTS_FALLBACK void __builtin_amdgcn_s_barrier() { __hipts_barrier(); }
// It waits for the wave's own accesses to finish, and code relies on that to order them.
__HIPTS_FALLBACK void __builtin_amdgcn_s_waitcnt(int) { __threadfence(); }
__HIPTS_FALLBACK void __builtin_amdgcn_s_sleep(int) { __hipts_sleep(); }
// Hints for the hardware's scheduler and the compiler's.
__HIPTS_FALLBACK void __builtin_amdgcn_s_setprio(short) {}
__HIPTS_FALLBACK void __builtin_amdgcn_sched_barrier(int) {}
__HIPTS_END_EXTENSIONS
