#include "Shortcuts.h"

#include <cstring>

namespace xteam::host {

/// Such an entry copies nothing. Unless another entry maps its data, the
/// program itself must keep that mapped while the kernel runs.
static bool isBarePointer(const MapEntry &Entry) {
  constexpr int64_t Idle = MapTo | MapFrom | MapImplicit;
  return Entry.Size == 0 && (Entry.Type & ~Idle) == MapKernelArgument;
}

/// Whether the pointer that an attach entry names has a copy on the device.
static bool isPointerMapped(const MapEntries &Entries, const MapEntry &Attach,
                            int Device) {
  Range Pointer(Attach.Base, Attach.Size);
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Other = Entries[I];
    if (!Other.isLookedUp() || (Other.Type & MapAttach))
      continue;
    if (Pointer.overlaps({Other.Begin, Other.Size}) ||
        ((Other.Type & MapPointerAndObject) &&
         Pointer.overlaps({Other.Base, sizeof(void *)})))
      return true;
  }
  return omp_target_is_present(Attach.Base, Device) != 0;
}

void settleIdleEntries(MapEntries &Entries, int Device) {
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Entry = Entries[I];
    if (Entry.Type == MapAttach && !isPointerMapped(Entries, Entry, Device))
      Entries.drop(I);
    if (!isBarePointer(Entry) || Entries.hasMembers(I) ||
        Entries.mapsAddress(Entry.Begin))
      continue;
    if (!Entry.Begin)
      Entries.setCopy(I, nullptr);
    else if (void *Copy = omp_get_mapped_ptr(Entry.Begin, Device))
      Entries.setCopy(I, Copy);
  }
}

const void *briefLocation(const void *Location) {
  // Short enough for a std::string to hold without allocating.
  static constexpr abi::SourceLocation Nowhere = {.Text = ";;;0;0;"};
  const auto *Given = static_cast<const abi::SourceLocation *>(Location);
  if (Given && std::strcmp(Given->Text, ";unknown;unknown;0;0;;") != 0)
    return Location;
  return &Nowhere;
}

} // namespace xteam::host
