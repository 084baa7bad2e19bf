#include "PinnedResults.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace xteam::host {

namespace {

/// Past this, the copy engines beat a kernel's own accesses to host memory.
constexpr int64_t MaxPinnedBytes = 1 << 20;
constexpr size_t CacheLine = 64;

struct Range {
  uintptr_t Begin;
  uintptr_t End;

  /// An empty range still points somewhere, so it counts as one byte.
  Range(const void *Address, int64_t Size)
      : Begin(reinterpret_cast<uintptr_t>(Address)),
        End(Begin + std::max<int64_t>(Size, 1)) {}

  bool overlaps(Range Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  bool contains(Range Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
};

} // namespace

static std::optional<uint32_t> findArgument(const KernelArguments &Arguments,
                                            uint32_t Position) {
  for (uint32_t I = 0; I < Arguments.NumEntries; ++I)
    if ((Arguments.Types[I] & MapKernelArgument) && Position-- == 0)
      return I;
  return std::nullopt;
}

/// A mapper adds entries that cannot be seen from here.
static bool hasMapper(const KernelArguments &Arguments) {
  return Arguments.Mappers &&
         std::any_of(Arguments.Mappers,
                     Arguments.Mappers + Arguments.NumEntries,
                     [](void *Mapper) { return Mapper != nullptr; });
}

static bool isPlainToFrom(int64_t Type) {
  // These change nothing for a variable that is not on the device yet.
  constexpr int64_t Harmless = MapAlways | MapImplicit | MapClose | MapHold;
  return (Type & ~Harmless) == (MapTo | MapFrom | MapKernelArgument);
}

/// Whether libomptarget looks the entry's address up in its table of mappings.
static bool isLookedUp(int64_t Type) {
  // A lambda's captured references are literals that are looked up too.
  return (Type & (MapPointerAndObject | MapAttach)) ||
         !(Type & (MapLiteral | MapPrivate));
}

/// Whether the pointer that an attach entry names has a copy on the device.
static bool isPointerMapped(const KernelArguments &Arguments, uint32_t Attach,
                            int Device) {
  Range Pointer(Arguments.Bases[Attach], Arguments.Sizes[Attach]);
  for (uint32_t I = 0; I < Arguments.NumEntries; ++I) {
    int64_t Type = Arguments.Types[I];
    if (!isLookedUp(Type) || (Type & MapAttach))
      continue;
    if (Pointer.overlaps({Arguments.Begins[I], Arguments.Sizes[I]}) ||
        ((Type & MapPointerAndObject) &&
         Pointer.overlaps({Arguments.Bases[I], sizeof(void *)})))
      return true;
  }
  return omp_target_is_present(Arguments.Bases[Attach], Device) != 0;
}

/// Whether entry Other would behave differently if Entry were not mapped.
static bool dependsOn(const KernelArguments &Arguments, uint32_t Other,
                      uint32_t Entry, int Device) {
  int64_t Type = Arguments.Types[Other];
  if (parentOrdinal(Type) == Entry + 1)
    return true;
  if (!isLookedUp(Type))
    return false;

  Range Mapped(Arguments.Begins[Entry], Arguments.Sizes[Entry]);
  if ((Type & (MapPointerAndObject | MapAttach)) &&
      Mapped.overlaps({Arguments.Bases[Other], sizeof(void *)}))
    return true;

  int64_t Size = (Type & MapAttach) ? 0 : Arguments.Sizes[Other];
  // A bare pointer also finds a section by pointing between its base and it.
  if (Size == 0)
    Mapped.Begin = std::min(
        Mapped.Begin, reinterpret_cast<uintptr_t>(Arguments.Bases[Entry]));
  if (!Mapped.overlaps({Arguments.Begins[Other], Size}))
    return false;
  // Every section of a pointer comes with an attach entry, mostly an idle one.
  if ((Type & MapAttach) && !(Type & MapPrivate))
    return isPointerMapped(Arguments, Other, Device);
  return true;
}

/// Whether the launch would create the entry's device copy and then delete it,
/// with nothing but its kernel argument referring to that copy.
static bool isMappedForThisLaunchAlone(const KernelArguments &Arguments,
                                       uint32_t Entry, int Device) {
  int64_t Size = Arguments.Sizes[Entry];
  if (!isPlainToFrom(Arguments.Types[Entry]) || Size <= 0 ||
      Size > MaxPinnedBytes)
    return false;
  for (uint32_t Other = 0; Other < Arguments.NumEntries; ++Other)
    if (Other != Entry && dependsOn(Arguments, Other, Entry, Device))
      return false;

  const auto *Begin = static_cast<const std::byte *>(Arguments.Begins[Entry]);
  if (!Begin || omp_target_is_present(Begin, Device))
    return false;
  // It is an error for only a part to be present; let libomptarget say so.
  return Size <= int64_t{sizeof(double)} ||
         !omp_target_is_present(Begin + Size - 1, Device);
}

PinnedResults::PinnedResults(const abi::KernelPlan &Plan,
                             const KernelArguments &Arguments, int Device) {
  if (hasMapper(Arguments))
    return;
  for (uint32_t I = 0; I < Plan.NumResults; ++I) {
    const abi::ResultPlan &Planned = Plan.Results[I];
    std::optional<uint32_t> Entry = findArgument(Arguments, Planned.Argument);
    if (!Entry || !isMappedForThisLaunchAlone(Arguments, *Entry, Device))
      continue;

    auto *Base = static_cast<std::byte *>(Arguments.Bases[*Entry]);
    auto *Begin = static_cast<std::byte *>(Arguments.Begins[*Entry]);
    int64_t Size = Arguments.Sizes[*Entry];
    bool IsCarried =
        Planned.CarriedBytes != 0 && Planned.Use != abi::ArgumentUse::Bins &&
        Range(Begin, Size)
            .contains({Base + Planned.CarriedOffset, Planned.CarriedBytes});
    if (Planned.Use == abi::ArgumentUse::Input ||
        (Planned.Use == abi::ArgumentUse::ResultReadByAll && !IsCarried))
      continue;

    // The copy keeps the alignment of the original.
    size_t Offset =
        TotalBytes +
        ((reinterpret_cast<uintptr_t>(Begin) - TotalBytes) % CacheLine);
    TotalBytes = Offset + Size;
    Results[Count++] = {
        &Planned, IsCarried ? uint64_t{abi::FirstResultCarried} << I : 0,
        *Entry,   Base,
        Begin,    static_cast<size_t>(Size),
        Offset};
  }
}

uint64_t PinnedResults::stage(Buffer &Pinned, MapEntries &Entries,
                              std::span<uint64_t> CarriedWords) {
  if (Count == 0)
    return 0;
  Staged = Pinned.reserve(TotalBytes + CacheLine);
  Staged += -reinterpret_cast<uintptr_t>(Staged) % CacheLine;

  uint64_t Flags = 0;
  for (const Result &Each : std::span(Results).first(Count)) {
    std::byte *Copy = Staged + Each.Offset;
    std::memcpy(Copy, Each.Begin, Each.Size);
    Entries.setCopy(Each.Entry, Copy);
    if (Each.CarriedFlag != 0)
      std::memcpy(&CarriedWords[Each.Plan->FirstWord],
                  Each.Base + Each.Plan->CarriedOffset,
                  Each.Plan->CarriedBytes);
    Flags |= Each.CarriedFlag;
  }
  return Flags;
}

void PinnedResults::copyBack() const {
  for (const Result &Each : std::span(Results).first(Count))
    std::memcpy(Each.Begin, Staged + Each.Offset, Each.Size);
}

} // namespace xteam::host
