// What the runtime needs from a GPU beyond the primitives of the reduction
// core.

#ifndef XTEAM_DEVICE_SUPPORT_DEVICE_H
#define XTEAM_DEVICE_SUPPORT_DEVICE_H

#include "Runtime.h"
#include "xteam/detail/gpu.hpp"

#include <stddef.h>

/// A function that the plugin inlines at every optimisation level, so that the
/// constants and function pointers which it is given are resolved.
#define XTEAM_INLINED extern "C" [[gnu::always_inline]]

/// Defines `Name()`, a reference to a variable in the team's shared memory. It
/// has no initial value, and takes room only in kernels that reach it.
#define XTEAM_TEAM_VARIABLE(Type, Name)                                        \
  XTEAM_DEVICE Type &Name() {                                                  \
    using Stored = Type;                                                       \
    XTEAM_SHARED static Stored Variable;                                       \
    return *(Stored *)&Variable;                                               \
  }

namespace xteam::device {

using detail::lane_count;

static_assert(abi::MaxTeamSize == detail::max_team_size &&
              abi::WidestWave == detail::max_lanes);

/// The compiler's description of a source location. The runtime reads none.
struct Ident;

/// Stops the kernel with a message.
[[noreturn, gnu::cold]] void fail(const char *Message,
                                  const char *File = "xteam", uint32_t Line = 0,
                                  const char *Function = "the device runtime");

template <class T> XTEAM_DEVICE T min(T A, T B) { return B < A ? B : A; }
template <class T> XTEAM_DEVICE T max(T A, T B) { return A < B ? B : A; }

// OpenMP launches have one dimension.
XTEAM_DEVICE uint32_t hardwareThread() { return __gpu_thread_id_x(); }
XTEAM_DEVICE uint32_t hardwareThreads() { return __gpu_num_threads_x(); }
XTEAM_DEVICE uint32_t teamNumber() { return __gpu_block_id_x(); }
XTEAM_DEVICE uint32_t teamCount() { return __gpu_num_blocks_x(); }

enum Scope {
  TeamScope = __MEMORY_SCOPE_WRKGRP,
  DeviceScope = __MEMORY_SCOPE_DEVICE,
  SystemScope = __MEMORY_SCOPE_SYSTEM,
};

// Atomics are relaxed and stand beside fences, because NVPTX drops the order of
// a read-modify-write.

template <Scope S, int Order> XTEAM_DEVICE void fence() {
  if constexpr (S == DeviceScope)
    detail::fence_device<Order>();
  else
    __scoped_atomic_thread_fence(Order, S);
}
template <Scope S> XTEAM_DEVICE void acquireFence() {
  fence<S, __ATOMIC_ACQUIRE>();
}
template <Scope S> XTEAM_DEVICE void releaseFence() {
  fence<S, __ATOMIC_RELEASE>();
}
template <Scope S, class T> XTEAM_DEVICE T loadRelaxed(T *Address) {
  return __scoped_atomic_load_n(Address, __ATOMIC_RELAXED, S);
}
template <Scope S, class T>
XTEAM_DEVICE void storeRelaxed(T *Address, T Value) {
  __scoped_atomic_store_n(Address, Value, __ATOMIC_RELAXED, S);
}
template <Scope S, class T>
XTEAM_DEVICE bool replaceRelaxed(T *Address, T Expected, T Value) {
  return __scoped_atomic_compare_exchange_n(
      Address, &Expected, Value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, S);
}

/// Does nothing. But if a main thread can reach it, OpenMPOpt leaves the kernel
/// generic, and so sends no other thread through the code around it.
extern "C" void __kmpc_keep_generic();

/// Lets other waves run during a spin-wait.
XTEAM_DEVICE void pause() {
#ifdef __AMDGPU__
  __gpu_thread_suspend();
#endif
}

XTEAM_TEAM_VARIABLE(uint8_t, unusedByte)

/// Waits for all threads of the team that have not left the kernel. Unlike with
/// sync_team, they may wait at different places in the program.
XTEAM_DEVICE void syncLiveThreads() {
#ifdef __NVPTX__
  // In a function that is not inlined, ptxas 13.0 lets the lanes of a split
  // warp pass early, unless they yield first. A volatile load yields.
  [[maybe_unused]] const uint8_t Byte =
      static_cast<volatile uint8_t &>(unusedByte());
  __nvvm_barrier_sync(0);
#else
  detail::sync_team();
#endif
}

} // namespace xteam::device

#endif
