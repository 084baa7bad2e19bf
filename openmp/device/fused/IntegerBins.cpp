// Bins for integer arrays: one copy in each team's shared memory where it fits,
// and one in global memory, which is zero between launches. The atomics are
// relaxed; the barriers here and the grid step order them.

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

} // namespace

/// All threads of the team must call.
FUSED_ENTRY void __xteam_bins_clear(word *Shared, uint32_t Words) {
#pragma nounroll
  for (uint32_t I = team().rank; I < Words; I += team().size)
    Shared[I] = 0;
  sync_team();
}

FUSED_ENTRY void __xteam_bin_update(word *Shared, word *Global,
                                    uint32_t HasShared, uint32_t Words,
                                    BinOperation Operation, uint32_t /*Count*/,
                                    uint32_t Index, uint64_t Value) {
  if (HasShared)
    Bins{Shared, Words}.add<__MEMORY_SCOPE_WRKGRP>(Index, Value, Operation);
  else
    Bins{Global, Words}.add<__MEMORY_SCOPE_DEVICE>(Index, Value, Operation);
}

/// Adds the team's bins to the grid's. All threads must call, between barriers.
FUSED_ENTRY void __xteam_bins_merge(word *Shared, word *Global,
                                    uint32_t HasShared, uint32_t Words,
                                    BinOperation Operation, uint32_t Count) {
  if (!HasShared || grid().size == 1)
    return;
#pragma nounroll
  for (uint32_t I = team().rank; I < Count; I += team().size)
    if (const uint64_t Value = Bins{Shared, Words}.read(I))
      Bins{Global, Words}.add<__MEMORY_SCOPE_DEVICE>(I, Value, Operation);
}

/// The total of a bin, for one thread of the last team.
FUSED_ENTRY uint64_t __xteam_bin_take(word *Shared, word *Global,
                                      uint32_t HasShared, uint32_t Words,
                                      BinOperation, uint32_t /*Count*/,
                                      uint32_t Index) {
  if (HasShared && grid().size == 1)
    return Bins{Shared, Words}.read(Index);
  const uint64_t Total = Bins{Global, Words}.read(Index);
  Bins{Global, Words}.clear(Index);
  return Total;
}
