#include "Device.h"
#include "CudaDriver.h"
#include "OffloadRuntime.h"
#include "Settings.h"
#include "TableSearch.h"

#include <atomic>
#include <cstdlib>

namespace xteam::host {

namespace {

constexpr int MaxDevices = 1024;
std::array<std::atomic<Device *>, MaxDevices> Devices;
std::mutex CreationLock;

} // namespace

/// libomptarget has no query for unified shared memory or for its own zero-copy
/// mode, but a mapped variable shows both.
static bool sharesHostMemory(int Number) {
  char Variable = 0;
  void *Begin = &Variable;
  void *Base = Begin;
  int64_t Size = sizeof(Variable);
  int64_t Type = MapReturnAddress;
  __tgt_target_data_begin_mapper(nullptr, Number, 1, &Base, &Begin, &Size,
                                 &Type, nullptr, nullptr);
  bool IsShared = Base == Begin;
  Base = Begin;
  __tgt_target_data_end_mapper(nullptr, Number, 1, &Base, &Begin, &Size, &Type,
                               nullptr, nullptr);
  return IsShared;
}

Device::Device(int Number)
    : Number(Number), SharesHostMemory(sharesHostMemory(Number)), Pool(Number) {
  std::string_view Uid = omp_get_uid_from_device(Number);
  Name = Uid.substr(0, Uid.find('-'));
  ComputeUnits = 16;
  if (std::optional<cuda::DeviceFacts> Facts = cuda::findDevice(Uid)) {
    Name = Facts->Name;
    ComputeUnits = Facts->ComputeUnits;
  }
  if (auto Found = findTable(Name, settings().TablePaths)) {
    Table = std::move(Found->Table);
    TableOrigin = std::move(Found->Origin);
  }
}

Device *Device::find(int64_t Number) {
  if (Number == DefaultDevice)
    Number = omp_get_default_device();
  if (Number < 0)
    return nullptr;
  if (Number < MaxDevices)
    if (Device *Known = Devices[Number].load(std::memory_order_acquire))
      return Known;
  if (Number >= omp_get_num_devices())
    return nullptr;
  if (Number >= MaxDevices)
    fail("device " + std::to_string(Number) + " is past the limit of " +
         std::to_string(MaxDevices) + " devices");

  std::scoped_lock Guard(CreationLock);
  if (!Devices[Number].load(std::memory_order_relaxed))
    Devices[Number].store(new Device(static_cast<int>(Number)),
                          std::memory_order_release);
  return Devices[Number].load(std::memory_order_relaxed);
}

/// Registered this early, the handler runs after the program's own destructors
/// and just before libomptarget unloads the device code, at dlclose too.
[[gnu::constructor(102)]] static void freeScratchAtExit() {
  std::atexit([] {
    for (std::atomic<Device *> &Slot : Devices)
      if (Device *Known = Slot.load(std::memory_order_acquire))
        Known->Pool.freeIdle();
  });
}

} // namespace xteam::host
