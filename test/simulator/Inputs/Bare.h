// Runs a lambda as a bare kernel, in which it may call <gpuintrin.h>.

#ifndef XTEAM_TEST_SIMULATOR_BARE_H
#define XTEAM_TEST_SIMULATOR_BARE_H

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#if defined(__NVPTX__) || defined(__AMDGPU__)
#include <gpuintrin.h>
#define SHARED [[clang::loader_uninitialized]] static __gpu_local
#else
// The host's copy of a kernel never runs.
#define SHARED static
inline uint32_t __gpu_thread_id_x() { __builtin_trap(); }
inline uint32_t __gpu_block_id_x() { __builtin_trap(); }
inline uint32_t __gpu_lane_id() { __builtin_trap(); }
inline uint32_t __gpu_num_lanes() { __builtin_trap(); }
inline uint64_t __gpu_lane_mask() { __builtin_trap(); }
inline void __gpu_sync_threads() { __builtin_trap(); }
inline void __gpu_sync_lane(uint64_t) { __builtin_trap(); }
#endif

extern "C" void *llvm_omp_target_alloc_host(size_t Bytes, int Device);

inline uint32_t threadId() { return __gpu_thread_id_x(); }
inline uint32_t teamId() { return __gpu_block_id_x(); }

/// Unlike the portable call, this does not hide sources outside the mask.
inline uint32_t shuffle(uint64_t Mask, uint32_t Value, uint32_t Source) {
#if defined(__NVPTX__)
  return __nvvm_shfl_sync_idx_i32(Mask, Value, Source, 31);
#elif defined(__AMDGPU__)
  return __builtin_amdgcn_ds_bpermute(4 * Source, Value);
#else
  __builtin_trap();
#endif
}

inline uint32_t loadAtomically(const uint32_t &Word) {
  return __atomic_load_n(&Word, __ATOMIC_ACQUIRE);
}

inline void storeAtomically(uint32_t &Word, uint32_t Value) {
  __atomic_store_n(&Word, Value, __ATOMIC_RELEASE);
}

/// Pinned, so that nothing needs a map.
using Words = uint32_t[1 << 17];
inline Words &Memory = *static_cast<Words *>(
    memset(llvm_omp_target_alloc_host(sizeof(Words), 0), 0, sizeof(Words)));

template <class Body> void launch(int Teams, int Threads, Body Kernel) {
  uint32_t *Data = Memory;
#pragma omp target teams ompx_bare num_teams(Teams) thread_limit(Threads)      \
    is_device_ptr(Data)
  Kernel(Data);
}

#endif
