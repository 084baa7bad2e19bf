#include "MapEntries.h"
#include "KernelPlan.h"
#include "Settings.h"

namespace xteam::host {

void checkArgumentsVersion(const KernelArguments &Launch) {
  if (Launch.Version != abi::KernelArgumentsVersion)
    fail("a launch has arguments of version " + std::to_string(Launch.Version) +
         ", but this library reads version " +
         std::to_string(abi::KernelArgumentsVersion) +
         "; compile the program with the LLVM that Xteam was built for");
}

bool MapEntry::dependsOn(const MapEntry &Other) const {
  if (!isLookedUp())
    return false;
  Range Mapped(Other.Begin, Other.Size);
  if (namesPointer() && Mapped.overlaps({Base, sizeof(void *)}))
    return true;

  int64_t Length = (Type & MapAttach) ? 0 : Size;
  // A bare pointer also finds a section by pointing between its base and it.
  if (Length == 0)
    Mapped.Begin =
        std::min(Mapped.Begin, reinterpret_cast<uintptr_t>(Other.Base));
  return Mapped.overlaps({Begin, Length});
}

bool Range::areEndsAbsentFrom(int Device) const {
  const auto *First = reinterpret_cast<const std::byte *>(Begin);
  size_t Bytes = End - Begin;
  // One byte stands for a scalar.
  return !omp_target_is_present(First, Device) &&
         (Bytes <= abi::LargestScalarBytes ||
          !omp_target_is_present(First + Bytes - 1, Device));
}

bool MapEntries::hasMapper() const {
  return std::any_of(Mappers.Data, Mappers.Data + Count,
                     [](void *Mapper) { return Mapper != nullptr; });
}

bool MapEntries::hasMembers(size_t Index) const {
  return std::any_of(Types.Data, Types.Data + Count, [&](int64_t Type) {
    return abi::parentOrdinal(Type) == Index + 1;
  });
}

bool MapEntries::mapsAddress(const void *Address) const {
  for (size_t I = 0; I < Count; ++I) {
    MapEntry Entry = (*this)[I];
    if (Entry.Size > 0 &&
        !(Entry.Type & (MapLiteral | MapPrivate | MapAttach)) &&
        Range(Entry.Begin, Entry.Size).contains({Address, 1}))
      return true;
  }
  return false;
}

size_t MapEntries::countArguments() const {
  return std::count_if(Types.Data, Types.Data + Count,
                       [](int64_t Type) { return Type & MapKernelArgument; });
}

std::optional<uint32_t> MapEntries::findArgument(uint32_t Position) const {
  for (uint32_t I = 0; I < Count; ++I)
    if ((Types.Data[I] & MapKernelArgument) && Position-- == 0)
      return I;
  return std::nullopt;
}

} // namespace xteam::host
