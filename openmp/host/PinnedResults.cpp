#include "PinnedResults.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace xteam::host {

namespace {

/// Past this, the copy engines beat a kernel's own accesses to host memory.
constexpr int64_t MaxPinnedBytes = 1 << 20;
constexpr size_t CacheLine = 64;

} // namespace

static bool isPlainToFrom(int64_t Type) {
  // These change nothing for a variable that is not on the device yet.
  constexpr int64_t Harmless = MapAlways | MapImplicit | MapClose | MapHold;
  return (Type & ~Harmless) == (MapTo | MapFrom | MapKernelArgument);
}

/// Whether the launch would map the entry, with nothing but its kernel argument
/// referring to the device copy.
static bool isMappedOnItsOwn(const MapEntries &Entries, uint32_t Index) {
  MapEntry Entry = Entries[Index];
  int64_t Size = Entry.Size;
  if (!isPlainToFrom(Entry.Type) || Size <= 0 || Size > MaxPinnedBytes ||
      Entries.hasMembers(Index))
    return false;
  for (uint32_t Other = 0; Other < Entries.size(); ++Other)
    if (Other != Index && Entries[Other].dependsOn(Entry))
      return false;
  return Entry.Begin != nullptr;
}

/// Whether the bytes that the kernel updates have no copy on the device. An
/// implicit map of a variable settles for a part that was mapped earlier, so
/// that needs their place, unless they are all of it.
static bool isAbsent(const MapEntry &Entry, std::optional<Range> Updated,
                     const abi::KernelPlan &Plan, int Device) {
  if (!Updated && (Entry.Type & MapImplicit) &&
      Entry.Size > int64_t{Plan.AccumulatorBytes})
    return false;
  return Updated.value_or(Range(Entry.Begin, Entry.Size))
      .areEndsAbsentFrom(Device);
}

void PinnedResults::find(const abi::KernelPlan &Plan, const MapEntries &Entries,
                         int Device, bool KeepsOrder) {
  for (uint32_t I = 0; I < Plan.NumArguments; ++I) {
    const abi::ArgumentPlan &Planned = Plan.Arguments[I];
    if (Planned.Use == abi::ArgumentUse::Input)
      continue;
    ++NumPlanned;
    NumBinArrays += Planned.Use == abi::ArgumentUse::Bins;
    std::optional<uint32_t> Entry = Entries.findArgument(Planned.Position);
    if (!Entry || !isMappedOnItsOwn(Entries, *Entry))
      continue;

    auto *Base = static_cast<std::byte *>(Entries[*Entry].Base);
    auto *Begin = static_cast<std::byte *>(Entries[*Entry].Begin);
    int64_t Size = Entries[*Entry].Size;
    Range Carried(Base + Planned.CarriedOffset, Planned.CarriedBytes);
    bool IsBins = Planned.Use == abi::ArgumentUse::Bins;
    bool IsCarried = Planned.CarriedBytes != 0 && !IsBins &&
                     Range(Begin, Size).contains(Carried);
    std::optional<Range> Updated;
    if (IsCarried)
      Updated = Carried;
    else if (IsBins && Size == Planned.CarriedBytes)
      Updated = Range(Begin, Size);
    const bool IsAtomic = Planned.Use == abi::ArgumentUse::AtomicTotal;
    if ((IsAtomic && KeepsOrder) ||
        ((IsAtomic || Planned.Use == abi::ArgumentUse::ResultReadByAll) &&
         !IsCarried) ||
        !isAbsent(Entries[*Entry], Updated, Plan, Device))
      continue;
    // Another thread's launch may be using the rest of the variable. The two
    // must then share one device copy, or each copies back stale bytes.
    if (Size > std::max(Plan.AccumulatorBytes, Planned.CarriedBytes))
      continue;

    // The copy keeps the alignment of the original.
    size_t Offset =
        TotalBytes +
        ((reinterpret_cast<uintptr_t>(Begin) - TotalBytes) % CacheLine);
    TotalBytes = Offset + Size;
    Results[Count++] = {
        &Planned, IsCarried ? uint64_t{abi::FirstArgumentCarried} << I : 0,
        *Entry,   Base,
        Begin,    static_cast<size_t>(Size),
        Offset};
  }
}

bool PinnedResults::Result::isBins() const {
  return Plan->Use == abi::ArgumentUse::Bins;
}

bool PinnedResults::binsStartAtZero() const {
  auto IsZeroBins = [](const Result &Each) {
    return Each.isBins() && Each.Size == Each.Plan->CarriedBytes &&
           Each.Begin[0] == std::byte() &&
           std::memcmp(Each.Begin, Each.Begin + 1, Each.Size - 1) == 0;
  };
  return NumBinArrays != 0 &&
         std::count_if(Results.begin(), Results.begin() + Count, IsZeroBins) ==
             NumBinArrays;
}

uint64_t PinnedResults::stage(Buffer &Pinned, MapEntries &Entries,
                              std::span<uint64_t> CarriedWords) {
  if (Count == 0)
    return 0;
  Staged = Pinned.reserve(TotalBytes + CacheLine);
  Staged += -reinterpret_cast<uintptr_t>(Staged) % CacheLine;

  bool SkipsBins = binsStartAtZero();
  uint64_t Flags = SkipsBins ? uint64_t{abi::BinsStartAtZero} : 0;
  for (const Result &Each : std::span(Results).first(Count)) {
    std::byte *Copy = Staged + Each.Offset;
    if (!SkipsBins || !Each.isBins())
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

bool PinnedResults::areAllCarried() const {
  return Count == NumPlanned &&
         std::all_of(Results.begin(), Results.begin() + Count,
                     [](const Result &Each) { return Each.CarriedFlag != 0; });
}

void PinnedResults::takeFromMail(std::span<const uint64_t> Mailbox) const {
  std::array<uint32_t, 2 * abi::MaxCarriedWords> Halves;
  std::copy(Mailbox.begin(), Mailbox.end(), Halves.begin());
  for (const Result &Each : std::span(Results).first(Count))
    std::memcpy(Each.Base + Each.Plan->CarriedOffset,
                &Halves[2 * Each.Plan->FirstWord], Each.Plan->CarriedBytes);
}

void PinnedResults::copyBack() const {
  for (const Result &Each : std::span(Results).first(Count))
    std::memcpy(Each.Begin, Staged + Each.Offset, Each.Size);
}

} // namespace xteam::host
