// Locks and critical sections.

#include "support/Device.h"

using namespace xteam::device;

namespace {

/// Fits in omp_lock_t, omp_nest_lock_t and the name of a critical section.
struct Lock {
  /// Zero while the lock is free.
  uint32_t Owner;
  uint32_t Depth;
};

uint32_t self() {
  return teamNumber() * xteam::detail::max_team_size + hardwareThread() + 1;
}

bool tryAcquire(Lock *L) {
  __kmpc_keep_generic();
  if (!replaceRelaxed<DeviceScope>(&L->Owner, 0U, self()))
    return false;
  acquireFence<DeviceScope>();
  return true;
}

void acquire(Lock *L) {
#ifdef __AMDGPU__
  // The lane that won could not go on until the others of its wave had.
  const uint64_t Rivals =
      __gpu_match_any_u64(__gpu_lane_mask(), reinterpret_cast<uintptr_t>(L));
  if (Rivals & (Rivals - 1))
    fail("threads of one wave wait for the same lock, which would hang on this "
         "GPU; unset it at one place that every path from setting it reaches, "
         "or use 'critical'");
#endif
  while (!tryAcquire(L))
    pause();
}

void release(Lock *L) {
  releaseFence<DeviceScope>();
  storeRelaxed<DeviceScope>(&L->Owner, 0U);
}

bool isMine(Lock *L) { return loadRelaxed<DeviceScope>(&L->Owner) == self(); }

} // namespace

extern "C" {

void omp_init_lock(Lock *L) { *L = {}; }
void omp_init_lock_with_hint(Lock *L, int32_t) { *L = {}; }
void omp_destroy_lock(Lock *) {}
void omp_set_lock(Lock *L) { acquire(L); }
int omp_test_lock(Lock *L) { return tryAcquire(L); }
void omp_unset_lock(Lock *L) { release(L); }

void omp_init_nest_lock(Lock *L) { *L = {}; }
void omp_init_nest_lock_with_hint(Lock *L, int32_t) { *L = {}; }
void omp_destroy_nest_lock(Lock *) {}
void omp_set_nest_lock(Lock *L) {
  if (!isMine(L))
    acquire(L);
  ++L->Depth;
}
int omp_test_nest_lock(Lock *L) {
  return isMine(L) || tryAcquire(L) ? ++L->Depth : 0;
}
void omp_unset_nest_lock(Lock *L) {
  if (--L->Depth == 0)
    release(L);
}

// Clang lets the lanes of a wave into a critical section one at a time, with
// the help of the first two.
uint64_t __kmpc_warp_active_thread_mask() { return __gpu_lane_mask(); }
void __kmpc_syncwarp(uint64_t Mask) { xteam::detail::sync_lanes(Mask); }
void __kmpc_critical(Ident *, int32_t, Lock *Name) { acquire(Name); }
void __kmpc_critical_with_hint(Ident *, int32_t, Lock *Name, int32_t) {
  acquire(Name);
}
void __kmpc_end_critical(Ident *, int32_t, Lock *Name) { release(Name); }

// With these, xteam-locked-regions does the same for other locks.
uint64_t __xteam_active_lanes() { return __gpu_lane_mask(); }
void __xteam_end_turn(uint64_t Lanes) { xteam::detail::sync_lanes(Lanes); }
int32_t __xteam_has_turn(uint64_t Waiting) {
  return __gpu_is_first_in_lane(Waiting);
}

} // extern "C"
