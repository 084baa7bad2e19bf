// Bins for integer arrays. All are in global memory, which is zero between
// launches, and as many as fit are also in each team's shared memory. The
// atomics are relaxed; the barriers here and the grid step order them.

#include "Group.h"

using namespace xteam;
using namespace xteam::fused;
using abi::BinOperation;

namespace {

template <int Scope, class T>
XTEAM_DEVICE void update(T *Bin, T Value, BinOperation Operation) {
  switch (Operation) {
  case BinOperation::Add:
    __scoped_atomic_fetch_add(Bin, Value, __ATOMIC_RELAXED, Scope);
    break;
  case BinOperation::Or:
    __scoped_atomic_fetch_or(Bin, Value, __ATOMIC_RELAXED, Scope);
    break;
  case BinOperation::Xor:
    __scoped_atomic_fetch_xor(Bin, Value, __ATOMIC_RELAXED, Scope);
    break;
  case BinOperation::UnsignedMax:
    __scoped_atomic_fetch_max(Bin, Value, __ATOMIC_RELAXED, Scope);
    break;
  }
}

/// NVIDIA has no 64-bit add in shared memory, only a loop that retries.
XTEAM_DEVICE void addByHalves(word *Halves, uint64_t Value) {
  const uint32_t Low = Value;
  const uint32_t Old = __scoped_atomic_fetch_add(Halves, Low, __ATOMIC_RELAXED,
                                                 __MEMORY_SCOPE_WRKGRP);
  if (const uint32_t High = (Value >> 32) + (Old + Low < Low))
    __scoped_atomic_fetch_add(Halves + 1, High, __ATOMIC_RELAXED,
                              __MEMORY_SCOPE_WRKGRP);
}

using WideBin [[gnu::may_alias]] = uint64_t;

/// Bins of one or two words.
struct Bins {
  word *First;
  uint32_t Words;

  XTEAM_DEVICE WideBin *wide() const {
    return reinterpret_cast<WideBin *>(First);
  }

  template <int Scope>
  XTEAM_DEVICE void add(uint32_t Index, uint64_t Value,
                        BinOperation Operation) const {
    if (Words == 1)
      update<Scope, uint32_t>(First + Index, Value, Operation);
    else if (Scope == __MEMORY_SCOPE_WRKGRP && Operation == BinOperation::Add)
      addByHalves(First + uint64_t{2} * Index, Value);
    else
      update<Scope, uint64_t>(wide() + Index, Value, Operation);
  }

  XTEAM_DEVICE uint64_t read(uint32_t Index) const {
    return Words == 1 ? First[Index] : wide()[Index];
  }

  XTEAM_DEVICE void clear(uint32_t Index) const {
    if (Words == 1)
      First[Index] = 0;
    else
      wide()[Index] = 0;
  }
};

XTEAM_DEVICE uint64_t apply(BinOperation Operation, uint64_t A, uint64_t B) {
  switch (Operation) {
  case BinOperation::Add:
    return A + B;
  case BinOperation::Or:
    return A | B;
  case BinOperation::Xor:
    return A ^ B;
  case BinOperation::UnsignedMax:
    return A > B ? A : B;
  }
}

/// The first `SharedCount` bins have `Copies` in shared memory, side by side,
/// so that the lanes of a wave use different banks.
struct Histogram {
  word *Shared;
  word *Global;
  uint32_t Count;
  uint32_t Copies;
  uint32_t SharedCount;
  uint32_t Words;
  BinOperation Operation;

  XTEAM_DEVICE bool isShared(uint32_t Index) const {
    return SharedCount == Count || Index < SharedCount;
  }
  /// A lone team leaves its shared bins where they are.
  XTEAM_DEVICE bool isTotalShared(uint32_t Index) const {
    return grid().size == 1 && isShared(Index);
  }
  XTEAM_DEVICE Bins shared() const { return {Shared, Words}; }
  XTEAM_DEVICE Bins global() const { return {Global, Words}; }

  XTEAM_DEVICE uint64_t teamTotal(uint32_t Index) const {
    uint64_t Total = 0;
    for (uint32_t Copy = 0; Copy < Copies; ++Copy)
      Total = apply(Operation, Total,
                    shared().read(Index * Copies + (Index + Copy) % Copies));
    return Total;
  }
};

} // namespace

#define HISTOGRAM_PARAMETERS                                                   \
  word *Shared, word *Global, uint32_t Count, uint32_t Copies,                 \
      uint32_t SharedCount, uint32_t Words, BinOperation Operation
#define HISTOGRAM                                                              \
  Histogram { Shared, Global, Count, Copies, SharedCount, Words, Operation }

/// All threads of the team must call.
FUSED_ENTRY void __xteam_bins_clear(word *Shared, uint32_t Words) {
#pragma nounroll
  for (uint32_t I = team().rank; I < Words; I += team().size)
    Shared[I] = 0;
  sync_team();
}

FUSED_ENTRY void __xteam_bin_update(HISTOGRAM_PARAMETERS, uint32_t Index,
                                    uint64_t Value) {
  const auto H = HISTOGRAM;
  if (H.isShared(Index))
    H.shared().add<__MEMORY_SCOPE_WRKGRP>(Index * Copies + team().rank % Copies,
                                          Value, Operation);
  else
    H.global().add<__MEMORY_SCOPE_DEVICE>(Index, Value, Operation);
}

/// Adds the team's bins to the grid's. All threads must call, between barriers.
FUSED_ENTRY void __xteam_bins_merge(HISTOGRAM_PARAMETERS) {
  const auto H = HISTOGRAM;
  if (grid().size == 1)
    return;
#pragma nounroll
  for (uint32_t I = team().rank; I < SharedCount; I += team().size)
    if (const uint64_t Value = H.teamTotal(I))
      H.global().add<__MEMORY_SCOPE_DEVICE>(I, Value, Operation);
}

/// One thread of the last team reads each bin's total, and then resets it.
FUSED_ENTRY uint64_t __xteam_bin_total(HISTOGRAM_PARAMETERS, uint32_t Index) {
  const auto H = HISTOGRAM;
  return H.isTotalShared(Index) ? H.teamTotal(Index) : H.global().read(Index);
}

FUSED_ENTRY void __xteam_bin_reset(HISTOGRAM_PARAMETERS, uint32_t Index) {
  const auto H = HISTOGRAM;
  if (!H.isTotalShared(Index))
    H.global().clear(Index);
}
