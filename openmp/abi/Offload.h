// The records that LLVM 22's compilers and libomptarget exchange. LLVM installs
// no header for them, so the plugin, both libraries and the simulator read this
// one. llvm-pass/kmpc checks its constants against LLVM's own.

#ifndef XTEAM_ABI_OFFLOAD_H
#define XTEAM_ABI_OFFLOAD_H

#include <stdint.h>

namespace xteam::abi {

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

/// The position, plus one, of the map entry that this one is a member of.
constexpr uint32_t parentOrdinal(int64_t Type) {
  return static_cast<uint64_t>(Type) >> 48U;
}

inline constexpr int64_t DefaultDevice = -1;
/// The team count of a target region without a teams construct.
inline constexpr int32_t NoTeamsConstruct = -1;
/// In KernelArguments::Flags: libomptarget may return before the kernel ends.
inline constexpr uint64_t NoWaitFlag = 1;

/// Another version may order a kernel's arguments in another way, even if the
/// record has the same fields.
inline constexpr uint32_t KernelArgumentsVersion = 3;

/// What the host's code passes to __tgt_target_kernel.
struct KernelArguments {
  uint32_t Version = KernelArgumentsVersion;
  uint32_t NumEntries = 0;
  void **Bases = nullptr;
  void **Begins = nullptr;
  int64_t *Sizes = nullptr;
  int64_t *Types = nullptr;
  void **Names = nullptr;
  void **Mappers = nullptr;
  uint64_t TripCount = 0;
  uint64_t Flags = 0;
  uint32_t NumTeams[3] = {};
  uint32_t ThreadLimit[3] = {};
  uint32_t DynamicSharedBytes = 0;
};

/// Where a construct stands in the source.
struct SourceLocation {
  int32_t Unused[4] = {};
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

/// The flags of the entry whose data are the program's `requires` clauses.
inline constexpr uint32_t RequirementsEntry = 0x10;
inline constexpr uint64_t RequiresUnifiedMemory = 0x8;

/// What a program or library registers with libomptarget.
struct OffloadBinary {
  int32_t NumImages;
  void *Images;
  const OffloadEntry *EntriesBegin;
  const OffloadEntry *EntriesEnd;
};

/// In a generic kernel a main thread runs the team's code and wakes workers for
/// each parallel region. In an SPMD kernel all threads run all code. OpenMPOpt
/// sets both bits in a generic kernel that it makes SPMD.
enum ExecutionMode : uint8_t {
  BareMode = 0,
  GenericMode = 1,
  SpmdMode = 2,
  SpmdWithoutLoopMode = 6,
};

/// libomptarget finds a kernel's environment under the kernel's name and this.
inline constexpr char KernelEnvironmentSuffix[] = "_kernel_environment";

/// The constant that the compiler emits for each kernel.
struct KernelEnvironment {
  /// Zero if OpenMPOpt has put its own worker loop after __kmpc_target_init.
  uint8_t UsesRuntimeWorkerLoop;
  uint8_t MayNest;
  ExecutionMode Mode;
  int32_t MinThreads;
  int32_t MaxThreads;
  int32_t MinTeams;
  int32_t MaxTeams;
  /// libomptarget allocates this many records of this size at every launch,
  /// unless one of the numbers is zero.
  int32_t ReductionRecordBytes;
  int32_t ReductionRecords;
  const SourceLocation *Location;
  void *Dynamic;
};

/// What __kmpc_target_init returns to a thread that runs the program's code.
inline constexpr int32_t RunsUserCode = -1;

/// What libomptarget's own argument of a kernel points to, if the kernel has
/// reduction records.
struct LaunchEnvironment {
  uint32_t Counters[2];
  void *Records;
};

/// A function that was declared `indirect`.
struct IndirectFunction {
  uintptr_t OnHost;
  void *OnDevice;
};

/// libomptarget fills this in when it loads an image.
struct DeviceEnvironment {
  uint32_t DebugKind;
  uint32_t Devices;
  uint32_t DeviceNumber;
  uint32_t DynamicSharedBytes;
  uint64_t TicksPerSecond;
  /// Sorted by `OnHost`.
  const IndirectFunction *IndirectCallTable;
  uint64_t IndirectCalls;
  uint64_t HardwareParallelism;
};

} // namespace xteam::abi

#endif
