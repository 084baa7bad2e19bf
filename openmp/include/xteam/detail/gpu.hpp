// The portability layer: all that the reduction core knows about a GPU. On the
// host a wave and a team are one thread.

#ifndef XTEAM_DETAIL_GPU_HPP
#define XTEAM_DETAIL_GPU_HPP

#include <stdint.h>

// CUDA and HIP define the GPU's macros while they compile for the host too.
#if defined(__CUDA__) && !defined(__CUDA_ARCH__)
#define XTEAM_ON_GPU 0
#elif defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__)
#define XTEAM_ON_GPU 0
#elif defined(__NVPTX__) || defined(__AMDGPU__) || defined(__SPIRV__)
#define XTEAM_ON_GPU 1
#include <gpuintrin.h>
#else
#define XTEAM_ON_GPU 0
#endif

#if defined(__CUDA__) || defined(__HIP__)
#define XTEAM_DEVICE __attribute__((device, always_inline)) inline
#define XTEAM_SHARED __attribute__((shared))
#elif XTEAM_ON_GPU
#define XTEAM_DEVICE __attribute__((always_inline)) inline
#define XTEAM_SHARED [[clang::loader_uninitialized]] __gpu_local
#else
#define XTEAM_DEVICE inline
#define XTEAM_SHARED thread_local
#endif

namespace xteam::detail {

using lane_mask = uint64_t;

/// The unit in which values move between threads.
using word [[gnu::may_alias]] = uint32_t;

inline constexpr uint32_t max_lanes = 64;
inline constexpr uint32_t max_team_size = 1024;

/// The mask of lanes 0 to count - 1, for a count of 1 to 64.
XTEAM_DEVICE lane_mask first_lanes(uint32_t count) {
  return ~lane_mask{0} >> (max_lanes - count);
}

#if XTEAM_ON_GPU

XTEAM_DEVICE uint32_t lane_count() { return __gpu_num_lanes(); }
XTEAM_DEVICE uint32_t lane_id() { return __gpu_lane_id(); }
XTEAM_DEVICE lane_mask active_lanes() { return __gpu_lane_mask(); }
XTEAM_DEVICE lane_mask ballot(lane_mask mask, bool vote) {
  return __gpu_ballot(mask, vote);
}

#ifdef __AMDGPU__

/// For code that is built for no processor; xteam-fold-lanes answers it.
extern "C" __attribute__((const)) bool __xteam_shuffles_within_halves();

/// On gfx10 and gfx11 a shuffle cannot cross the middle of 64 lanes.
XTEAM_DEVICE bool shuffles_within_halves() {
#if defined(__GFX10__) || defined(__GFX11__)
  return lane_count() == 64;
#elif defined(__amdgcn_processor__) || defined(__SPIRV__)
  return false;
#else
  return lane_count() == 64 && __xteam_shuffles_within_halves();
#endif
}

/// Corrects the result of such a shuffle: reads, one at a time, the lanes that
/// are wanted from across the middle.
XTEAM_DEVICE uint32_t cross_halves(uint32_t result, uint32_t value,
                                   uint32_t source) {
  constexpr lane_mask all = ~lane_mask{0};
  lane_mask waiting = __gpu_ballot(all, (source ^ __gpu_lane_id()) & 32);
  while (waiting) {
    const uint32_t wanted =
        __builtin_amdgcn_readlane(source, __builtin_ctzll(waiting));
    const uint32_t fetched = __builtin_amdgcn_readlane(value, wanted);
    result = source == wanted ? fetched : result;
    waiting &= ~__gpu_ballot(all, source == wanted);
  }
  return result;
}

#endif

/// The value of lane `source`. All lanes of `mask`, which holds it, must call.
XTEAM_DEVICE uint32_t shuffle_word(lane_mask mask, uint32_t value,
                                   uint32_t source) {
#ifdef __NVPTX__
  // The portable call spends instructions on sources outside the mask.
  return __nvvm_shfl_sync_idx_i32(static_cast<uint32_t>(mask), value, source,
                                  lane_count() - 1);
#else
  const uint32_t result =
      __gpu_shuffle_idx_u32(mask, source, value, lane_count());
#ifdef __AMDGPU__
  if (shuffles_within_halves())
    return cross_halves(result, value, source);
#endif
  return result;
#endif
}

/// Waits for the lanes of `mask` and orders their memory accesses.
XTEAM_DEVICE void sync_lanes(lane_mask mask) {
#ifdef __NVPTX__
  __gpu_sync_lane(mask);
#else
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WVFRNT);
  __gpu_sync_lane(mask);
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_WVFRNT);
#endif
}

/// Waits for all threads of the team and orders their memory accesses.
XTEAM_DEVICE void sync_team() {
#ifdef __AMDGPU__
  // The portable barrier fences only after the threads have met.
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
#endif
  __gpu_sync_threads();
}

/// A fence of `order`, acquire or release, among all threads of the device.
template <int order> XTEAM_DEVICE void fence_device() {
#ifdef __NVPTX__
  // Clang widens every scope to the system there, which costs a microsecond.
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
  __scoped_atomic_thread_fence(order, __MEMORY_SCOPE_DEVICE);
#endif
}

#else

XTEAM_DEVICE uint32_t lane_count() { return 1; }
XTEAM_DEVICE uint32_t lane_id() { return 0; }
XTEAM_DEVICE lane_mask active_lanes() { return 1; }
XTEAM_DEVICE lane_mask ballot(lane_mask mask, bool vote) { return mask & vote; }
XTEAM_DEVICE uint32_t shuffle_word(lane_mask, uint32_t value, uint32_t) {
  return value;
}
XTEAM_DEVICE void sync_lanes(lane_mask) {}
XTEAM_DEVICE void sync_team() {}
template <int order> XTEAM_DEVICE void fence_device() {
  __atomic_thread_fence(order);
}

#endif

/// A thread's place among the threads that reduce together. With more than one
/// member, rank 0 is the first lane of a wave and the others follow it.
struct place {
  uint32_t rank;
  uint32_t size;
  /// The hardware's team has no other threads.
  bool is_whole = false;
};

/// This thread's place in its team, which may have up to three dimensions.
XTEAM_DEVICE place thread_in_team() {
#if XTEAM_ON_GPU
  const uint32_t x = __gpu_num_threads_x(), y = __gpu_num_threads_y();
  return {__gpu_thread_id_x() +
              x * (__gpu_thread_id_y() + y * __gpu_thread_id_z()),
          x * y * __gpu_num_threads_z(), true};
#else
  return {0, 1};
#endif
}

XTEAM_DEVICE void assume_team_size([[maybe_unused]] uint32_t threads) {
#if XTEAM_ON_GPU
  if (__gpu_num_threads_x() != threads || __gpu_thread_id_x() >= threads ||
      __gpu_num_threads_y() != 1 || __gpu_thread_id_y() != 0 ||
      __gpu_num_threads_z() != 1 || __gpu_thread_id_z() != 0)
    __builtin_unreachable();
#endif
}

/// This team's place in the grid.
XTEAM_DEVICE place team_in_grid() {
#if XTEAM_ON_GPU
  const uint32_t x = __gpu_num_blocks_x(), y = __gpu_num_blocks_y();
  return {__gpu_block_id_x() +
              x * (__gpu_block_id_y() + y * __gpu_block_id_z()),
          x * y * __gpu_num_blocks_z()};
#else
  return {0, 1};
#endif
}

} // namespace xteam::detail

#endif
