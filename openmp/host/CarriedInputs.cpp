#include "CarriedInputs.h"

#include <cstring>

namespace xteam::host {

/// These change nothing for an object that is absent and only read.
static constexpr int64_t Harmless =
    MapTo | MapFrom | MapAlways | MapImplicit | MapClose | MapHold;

static Range carriedRange(const MapEntry &Object,
                          const abi::ArgumentPlan &Plan) {
  return {static_cast<std::byte *>(Object.Base) + Plan.CarriedOffset,
          Plan.CarriedBytes};
}

/// Whether Other is a member of the object at Index, or attaches a pointer in
/// it.
static bool belongsTo(const MapEntries &Entries, size_t Other, size_t Index) {
  MapEntry Part = Entries[Other], Object = Entries[Index];
  return abi::parentOrdinal(Part.Type) == Index + 1 ||
         (Part.Type == MapAttach && !(Object.Type & MapPrivate) &&
          Range(Object.Begin, Object.Size).contains({Part.Base, Part.Size}));
}

/// Whether the entry maps what a pointer inside an object points to.
static bool mapsPointee(const MapEntry &Part) {
  return (Part.Type & MapPointerAndObject) && !Part.isCapture() &&
         Part.Size != 0;
}

static bool willBePresent(const MapEntries &Entries, const void *Address,
                          int Device) {
  return Entries.mapsAddress(Address) || omp_target_is_present(Address, Device);
}

/// Whether carry and translatePointers do for this part what libomptarget
/// would.
static bool isSimplePart(const MapEntries &Entries, const MapEntry &Part,
                         const MapEntry &Object, Range Carried, bool IsCurrent,
                         int Device) {
  int64_t Kind = Part.Type & ~(MapMemberOf | Harmless |
                               (IsCurrent ? MapPresent : Harmless));
  Range Whole(Object.Begin, Object.Size);
  if (Kind == 0)
    return Whole.contains({Part.Begin, Part.Size});
  if (Kind != MapAttach && (Kind & ~MapLiteral) != MapPointerAndObject)
    return false;

  Range Pointer(Part.Base, sizeof(void *));
  if (!Whole.contains(Pointer) ||
      (Carried.overlaps(Pointer) && !Carried.contains(Pointer)) ||
      Whole.overlaps({Part.Begin, mapsPointee(Part) ? Part.Size : 0}))
    return false;
  return !Part.Begin || willBePresent(Entries, Part.Begin, Device);
}

/// Whether no part of the object that the kernel reads is on the device. An
/// implicit map of an object settles for a part that was mapped earlier.
static bool isAbsent(const MapEntry &Object, const abi::ArgumentPlan &Plan,
                     int Device) {
  Range Carried = carriedRange(Object, Plan);
  for (uintptr_t Read = Carried.Begin + Plan.ReadSpacing;
       Plan.ReadSpacing != 0 && Read < Carried.End; Read += Plan.ReadSpacing)
    if (omp_target_is_present(reinterpret_cast<void *>(Read), Device))
      return false;
  // The carried bytes start and end with something that the kernel reads.
  return Carried.areEndsAbsentFrom(Device);
}

static bool canCarry(const MapEntries &Entries, size_t Index,
                     const abi::ArgumentPlan &Plan, bool IsCurrent,
                     int Device) {
  MapEntry Object = Entries[Index];
  Range Carried = carriedRange(Object, Plan);
  bool IsPrivate = Object.Type & MapPrivate;
  if ((Object.Type & ~(Harmless | MapPrivate)) != MapKernelArgument ||
      !Object.Begin || Object.Size <= 0 ||
      !Range(Object.Begin, Object.Size).contains(Carried))
    return false;

  uint32_t NumPointers = 0;
  for (size_t Other = 0; Other < Entries.size(); ++Other) {
    MapEntry Entry = Entries[Other];
    if (belongsTo(Entries, Other, Index)) {
      NumPointers += Entry.namesPointer() && Carried.overlaps({Entry.Base, 1});
      if (!isSimplePart(Entries, Entry, Object, Carried, IsCurrent, Device))
        return false;
    } else if (Other != Index && !IsPrivate && Entry.dependsOn(Object)) {
      return false;
    }
  }
  // More would mean that some pointer is named twice.
  return NumPointers <= Plan.CarriedBytes / sizeof(void *) &&
         (IsPrivate || IsCurrent || isAbsent(Object, Plan, Device));
}

void CarriedInputs::find(const abi::KernelPlan &Plan, const MapEntries &Entries,
                         Device &Target) {
  for (uint32_t I = 0; I < Plan.NumArguments; ++I) {
    const abi::ArgumentPlan &Planned = Plan.Arguments[I];
    if (Planned.Use != abi::ArgumentUse::Input || Planned.CarriedBytes == 0)
      continue;
    std::optional<uint32_t> Entry = Entries.findArgument(Planned.Position);
    if (!Entry)
      continue;
    auto Fits = [&](bool IsCurrent) {
      return canCarry(Entries, *Entry, Planned, IsCurrent, Target.Number);
    };
    // The state takes lookups, which an absent object can do without.
    const bool IsAbsent = Fits(false);
    auto State = IsAbsent ? std::nullopt
                          : CopyState::after(Entries, *Entry, Target.Number);
    if (IsAbsent ||
        (State && Target.Descriptors.contains(*State) && Fits(true)))
      Inputs[Count++] = {&Planned, uint64_t{abi::FirstArgumentCarried} << I,
                         *Entry};
    else if (State)
      Refreshed.push_back(*State);
  }

  // libomptarget can translate the captures of a lambda only if it maps all the
  // rest too, so one lambda that stays keeps everything.
  for (size_t I = 0; I < Entries.size(); ++I)
    if (Entries[I].isCapture() &&
        std::none_of(Inputs.begin(), Inputs.begin() + Count, [&](Input &Each) {
          return belongsTo(Entries, I, Each.Entry);
        }))
      Count = 0;
}

uint64_t CarriedInputs::carry(MapEntries &Entries, std::span<uint64_t> Words) {
  uint64_t Flags = 0;
  for (const Input &Each : std::span(Inputs).first(Count)) {
    Range Carried = carriedRange(Entries[Each.Entry], *Each.Plan);
    auto *Copy = reinterpret_cast<std::byte *>(&Words[Each.Plan->FirstWord]);
    std::memcpy(Copy, reinterpret_cast<void *>(Carried.Begin),
                Each.Plan->CarriedBytes);
    Flags |= Each.CarriedFlag;

    for (size_t I = 0; I < Entries.size(); ++I) {
      if (!belongsTo(Entries, I, Each.Entry))
        continue;
      MapEntry Part = Entries[I];
      if (Range Slot(Part.Base, sizeof(void *));
          Part.namesPointer() && Part.Begin && Carried.contains(Slot))
        Pointers[NumPointers++] = {Copy + (Slot.Begin - Carried.Begin),
                                   Part.Begin};
      if (mapsPointee(Part))
        Entries.set(I, {*static_cast<void **>(Part.Base), Part.Begin, Part.Size,
                        Part.Type & (Harmless | MapPresent)});
      else
        Entries.drop(I);
    }
    Entries.setLiteral(Each.Entry, 0);
  }
  return Flags;
}

void CarriedInputs::noteCopies(const MapEntries &Entries,
                               Device &Target) const {
  bool Copies = false, AllAreKnown = true;
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Entry = Entries[I];
    if (!Entry.copiesAlways() || Entry.Size == 0)
      continue;
    Copies = true;
    AllAreKnown &= std::ranges::any_of(Refreshed, [&](const CopyState &State) {
      return Range(State.Host, State.Size).contains({Entry.Begin, Entry.Size});
    });
  }
  if (Copies)
    Target.Descriptors.update(AllAreKnown ? std::span(Refreshed)
                                          : std::span<const CopyState>());
}

void CarriedInputs::translatePointers(int Device) const {
  for (const Pointer &Each : std::span(Pointers).first(NumPointers))
    if (void *Copy = omp_get_mapped_ptr(Each.Pointee, Device)) {
      uintptr_t Value = 0;
      std::memcpy(&Value, Each.Carried, sizeof(Value));
      Value += reinterpret_cast<uintptr_t>(Copy) -
               reinterpret_cast<uintptr_t>(Each.Pointee);
      std::memcpy(Each.Carried, &Value, sizeof(Value));
    }
}

} // namespace xteam::host
