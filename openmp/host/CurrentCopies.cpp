#include "CurrentCopies.h"
#include "KernelPlan.h"

#include <atomic>
#include <cstring>

/// A program and its shared libraries have one between them.
[[gnu::weak, gnu::visibility("default")]] uint64_t __xteam_map_changes = 0;

namespace xteam::host {

std::optional<CopyState> CopyState::after(const MapEntries &Entries,
                                          size_t Index, int Device) {
  MapEntry Object = Entries[Index];
  CopyState State = {Object.Begin, Object.Size};
  if (Object.Size > int64_t{sizeof(State.Bytes)})
    return std::nullopt;

  // A descriptor is a pointer, which is attached, and then the rest.
  Range Rest(Object.Begin, Object.Size);
  Rest.Begin += sizeof(void *);
  bool CopiesRest = false;
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Part = Entries[I];
    if (abi::parentOrdinal(Part.Type) != Index + 1)
      continue;
    CopiesRest |= Part.copiesAlways() && !Part.namesPointer() &&
                  Range(Part.Begin, Part.Size).contains(Rest);
    if (Part.namesPointer() && Part.Base == Object.Begin)
      State.PointeeOnDevice = omp_get_mapped_ptr(Part.Begin, Device);
  }
  if (!CopiesRest || !State.PointeeOnDevice)
    return std::nullopt;
  State.OnDevice = omp_get_mapped_ptr(Object.Begin, Device);
  std::memcpy(State.Bytes.data(), Object.Begin, Object.Size);
  return State.OnDevice ? std::optional(State) : std::nullopt;
}

bool CurrentCopies::contains(const CopyState &State) {
  std::lock_guard Guard(Lock);
  auto Found = Known.find(State.Host);
  return KnownAt == std::atomic_ref(__xteam_map_changes) &&
         Found != Known.end() && Found->second == State;
}

void CurrentCopies::update(std::span<const CopyState> States) {
  std::lock_guard Guard(Lock);
  uint64_t Before = std::atomic_ref(__xteam_map_changes)++;
  if (Before != KnownAt || States.empty())
    Known.clear();
  KnownAt = Before + 1;
  for (const CopyState &State : States)
    Known.insert_or_assign(State.Host, State);
}

} // namespace xteam::host
