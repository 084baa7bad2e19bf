#include "Shortcuts.h"

#include <cstring>

namespace xteam::host {

static bool isBarePointer(const KernelArguments &Arguments, uint32_t Entry) {
  constexpr int64_t Idle = MapTo | MapFrom | MapImplicit;
  if (Arguments.Sizes[Entry] != 0 || !Arguments.Begins[Entry] ||
      (Arguments.Types[Entry] & ~Idle) != MapKernelArgument ||
      (Arguments.Mappers && Arguments.Mappers[Entry]))
    return false;
  // Members follow their parent.
  return Entry + 1 == Arguments.NumEntries ||
         parentOrdinal(Arguments.Types[Entry + 1]) != Entry + 1;
}

void translatePointers(const KernelArguments &Arguments, MapEntries &Entries,
                       int Device) {
  for (uint32_t I = 0; I < Arguments.NumEntries; ++I)
    if (isBarePointer(Arguments, I))
      if (void *Copy = omp_get_mapped_ptr(Arguments.Begins[I], Device))
        Entries.setCopy(I, Copy);
}

const void *briefLocation(const void *Location) {
  // Short enough for a std::string to hold without allocating.
  static constexpr SourceLocation Nowhere = {.Text = ";;;0;0;"};
  const auto *Given = static_cast<const SourceLocation *>(Location);
  if (Given && std::strcmp(Given->Text, ";unknown;unknown;0;0;;") != 0)
    return Location;
  return &Nowhere;
}

} // namespace xteam::host
