#include "HeldMappings.h"

namespace xteam::host {

static bool isMapping(const MapEntry &Entry) {
  return !(Entry.Type & (MapLiteral | MapPrivate));
}

static bool isCheapToHold(const MapEntry &Entry, int Device) {
  if (!isMapping(Entry))
    return !(Entry.Type & MapPrivate) && !Entry.isCapture();
  if (Entry.Type & MapAlways)
    return false;
  // These follow other entries.
  if ((Entry.Type & MapAttach) ||
      (abi::parentOrdinal(Entry.Type) != 0 && !Entry.namesPointer()))
    return true;
  return Entry.Size != 0 && omp_target_is_present(Entry.Begin, Device);
}

bool HeldMappings::isCheap(const MapEntries &Entries, int Device) {
  for (size_t I = 0; I < Entries.size(); ++I)
    if (!isCheapToHold(Entries[I], Device))
      return false;
  return true;
}

HeldMappings::HeldMappings(const void *Location, MapEntries &Entries,
                           int Device)
    : Location(Location), Device(Device) {
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Entry = Entries[I];
    if (!isMapping(Entry))
      continue;
    if (!Held)
      Held.emplace(Entries.placedIn({}), 0);
    if (Entry.Type & MapKernelArgument)
      Entry.Type |= MapReturnAddress;
    Held->set(I, Entry);
  }
  if (!Held)
    return;

  call(__tgt_target_data_begin_mapper);
  for (size_t I = 0; I < Entries.size(); ++I) {
    MapEntry Entry = Entries[I];
    if (!isMapping(Entry))
      continue;
    if (!(Entry.Type & MapKernelArgument))
      Entries.drop(I);
    // A bare pointer stays for the launch to look up, now that all is mapped.
    else if (Entry.Size != 0 || Entry.namesPointer())
      Entries.setLiteral(I, reinterpret_cast<uintptr_t>((*Held)[I].Base));
  }
}

HeldMappings::~HeldMappings() {
  if (Held)
    call(__tgt_target_data_end_mapper);
}

void HeldMappings::call(decltype(__tgt_target_data_end_mapper) &Function) {
  KernelArguments Map = Held->placedIn({});
  Function(Location, Device, static_cast<int32_t>(Map.NumEntries), Map.Bases,
           Map.Begins, Map.Sizes, Map.Types, Map.Names, Map.Mappers);
}

} // namespace xteam::host
