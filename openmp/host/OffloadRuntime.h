// The functions of libomptarget and libomp that this library calls. LLVM's
// packages install no header for them.

#ifndef XTEAM_HOST_OFFLOADRUNTIME_H
#define XTEAM_HOST_OFFLOADRUNTIME_H

#include "Offload.h"

#include <cstddef>

namespace xteam::host {
using enum abi::MapType;
using abi::KernelArguments;
} // namespace xteam::host

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int __tgt_target_kernel(const void *Location, int64_t Device, int32_t NumTeams,
                        int32_t ThreadLimit, void *Region,
                        xteam::host::KernelArguments *Arguments);
void __tgt_target_data_begin_mapper(const void *Location, int64_t Device,
                                    int32_t NumEntries, void **Bases,
                                    void **Begins, int64_t *Sizes,
                                    int64_t *Types, void **Names,
                                    void **Mappers);
void __tgt_target_data_end_mapper(const void *Location, int64_t Device,
                                  int32_t NumEntries, void **Bases,
                                  void **Begins, int64_t *Sizes, int64_t *Types,
                                  void **Names, void **Mappers);
void __tgt_target_nowait_query(void **Handle);

int32_t __kmpc_global_thread_num(const void *Location);
void *__kmpc_omp_task_alloc(const void *Location, int32_t Thread, int32_t Flags,
                            size_t TaskBytes, size_t SharedBytes, void *Body);
void __kmpc_omp_task_begin_if0(const void *Location, int32_t Thread,
                               void *Task);
void __kmpc_omp_task_complete_if0(const void *Location, int32_t Thread,
                                  void *Task);
void **__kmpc_omp_get_target_async_handle_ptr(int32_t Thread);
uint64_t __kmpc_get_parent_taskid();

int omp_in_parallel();
int omp_get_level();
int omp_get_default_device();
const char *omp_get_uid_from_device(int Device);
void *omp_get_mapped_ptr(const void *Address, int Device);
int omp_target_is_present(const void *Address, int Device);
void *omp_target_alloc(size_t Bytes, int Device);
void omp_target_free(void *Address, int Device);
void *omp_target_memset(void *Address, int Value, size_t Bytes, int Device);
void *llvm_omp_target_alloc_host(size_t Bytes, int Device);
void llvm_omp_target_free_host(void *Address, int Device);
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop

namespace xteam::host {

/// libomptarget's own omp_get_num_devices.
int countDevices();

inline int launchKernel(const void *Location, int Device, void *Region,
                        KernelArguments Arguments) {
  return __tgt_target_kernel(
      Location, Device, static_cast<int32_t>(Arguments.NumTeams[0]),
      static_cast<int32_t>(Arguments.ThreadLimit[0]), Region, &Arguments);
}

} // namespace xteam::host

#endif
