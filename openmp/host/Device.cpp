#include "Device.h"
#include "CudaDriver.h"
#include "DeviceProbe.h"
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

Device::Device(int Number)
    : Number(Number), SharesHostMemory(sharesHostMemory(Number)), Pool(Number) {
  // Enough to exercise the grid step where the size is not known.
  constexpr uint32_t AssumedThreads = 8 * MaxTeamSize;
  abi::ProbeResult Probed = runProbeKernel(Number);
  Lanes = Probed.Lanes;
  ResidentThreads =
      Probed.ResidentWaves != 0 ? Probed.ResidentWaves * Lanes : AssumedThreads;

  std::string_view Uid = omp_get_uid_from_device(Number);
  Name = cuda::deviceName(Uid).value_or(
      std::string(Uid.substr(0, Uid.find('-'))) + " with " +
      std::to_string(ResidentThreads) + " threads in waves of " +
      std::to_string(Lanes));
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
