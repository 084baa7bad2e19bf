#include "DeviceProbe.h"
#include "Buffer.h"
#include "MapEntries.h"

#include <cstring>

namespace xteam::host {

/// Its address stands for the kernel, as a target region's does.
static char ProbeRegion;

[[gnu::used, gnu::retain, gnu::section("llvm_offload_entries"),
  gnu::aligned(alignof(abi::OffloadEntry))]]
static const abi::OffloadEntry ProbeEntry = {.Address = &ProbeRegion,
                                             .Name = "__xteam_probe"};

abi::ProbeResult runProbeKernel(int Device) {
  abi::ProbeResult Result = {};
  Buffer Pinned(Buffer::Kind::PinnedHost, Device);
  std::byte *Reply = Pinned.reserve(sizeof(Result));

  KernelArguments Arguments = {.NumTeams = {1}, .ThreadLimit = {1}};
  MapEntries Entries(Arguments, 1);
  Entries.appendLiteral(reinterpret_cast<uintptr_t>(Reply));
  if (launchKernel(nullptr, Device, &ProbeRegion,
                   Entries.placedIn(Arguments)) == 0)
    std::memcpy(&Result, Reply, sizeof(Result));
  return Result;
}

bool sharesHostMemory(int Device) {
  char Variable = 0;
  void *Begin = &Variable;
  void *Base = Begin;
  int64_t Size = sizeof(Variable);
  int64_t Type = MapReturnAddress;
  __tgt_target_data_begin_mapper(nullptr, Device, 1, &Base, &Begin, &Size,
                                 &Type, nullptr, nullptr);
  bool IsShared = Base == Begin;
  Base = Begin;
  __tgt_target_data_end_mapper(nullptr, Device, 1, &Base, &Begin, &Size, &Type,
                               nullptr, nullptr);
  return IsShared;
}

} // namespace xteam::host
