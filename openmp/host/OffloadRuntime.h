// The parts of libomptarget's and libomp's interfaces that this library uses.
// LLVM's packages install no header for them.

#ifndef XTEAM_HOST_OFFLOADRUNTIME_H
#define XTEAM_HOST_OFFLOADRUNTIME_H

#include <array>
#include <cstddef>
#include <cstdint>

namespace xteam::host {

enum MapType : int64_t {
  MapTo = 0x1,
  MapFrom = 0x2,
  MapAlways = 0x4,
  MapPointerAndObject = 0x10,
  MapKernelArgument = 0x20,
  MapReturnAddress = 0x40,
  MapPrivate = 0x80,
  MapLiteral = 0x100,
  MapImplicit = 0x200,
  MapClose = 0x400,
  MapPresent = 0x1000,
  MapHold = 0x2000,
  MapAttach = 0x4000,
  /// See parentOrdinal.
  MapMemberOf = -(int64_t{1} << 48U),
};

/// The position, plus one, of the entry that this one is a member of.
inline uint32_t parentOrdinal(int64_t Type) {
  return static_cast<uint64_t>(Type) >> 48U;
}

inline constexpr int64_t DefaultDevice = -1;
/// The team count of a target region without a teams construct.
inline constexpr int32_t NoTeamsConstruct = -1;
inline constexpr uint64_t NoWaitFlag = 1;

/// Version 3 of the record that the compiler passes to __tgt_target_kernel.
struct KernelArguments {
  uint32_t Version = 3;
  uint32_t NumEntries = 0;
  void **Bases = nullptr;
  void **Begins = nullptr;
  int64_t *Sizes = nullptr;
  int64_t *Types = nullptr;
  void **Names = nullptr;
  void **Mappers = nullptr;
  uint64_t TripCount = 0;
  uint64_t Flags = 0;
  std::array<uint32_t, 3> NumTeams = {};
  std::array<uint32_t, 3> ThreadLimit = {};
  uint32_t DynamicSharedBytes = 0;
};

/// Where a construct stands in the source.
struct SourceLocation {
  std::array<int32_t, 4> Unused = {};
  /// ";file;function;line;column;;"
  const char *Text = nullptr;
};

/// Ties an address in the program to a symbol of its device images.
struct OffloadEntry {
  uint64_t Reserved = 0;
  uint16_t Version = 1;
  /// OpenMP, not CUDA or HIP.
  uint16_t Kind = 1;
  uint32_t Flags = 0;
  void *Address = nullptr;
  const char *Name = nullptr;
  /// Zero for a kernel.
  uint64_t Size = 0;
  uint64_t Data = 0;
  void *OtherAddress = nullptr;
};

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
