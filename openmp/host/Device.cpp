#include "Device.h"
#include "CudaDriver.h"
#include "DeviceProbe.h"
#include "OffloadRuntime.h"
#include "Settings.h"

#include <atomic>
#include <cstdlib>
#include <unistd.h>

namespace xteam::host {

namespace {

constexpr int MaxDevices = 1024;
std::array<std::atomic<Device *>, MaxDevices> Devices;
std::mutex CreationLock;

} // namespace

static const Device *findByName(std::string_view Name) {
  for (const Device *Known : Devices)
    if (Known && Known->Name == Name)
      return Known;
  return nullptr;
}

Device::Device(int Number)
    : Number(Number), SharesHostMemory(sharesHostMemory(Number)), Pool(Number) {
  abi::ProbeResult Probed = runProbeKernel(Number);
  Lanes = Probed.Lanes;

  std::string_view Uid = omp_get_uid_from_device(Number);
  if (std::optional<int> Nvidia = cuda::findDevice(Uid)) {
    Name = cuda::nameOf(*Nvidia);
    Limits.ComputeUnits = std::max<uint32_t>(
        cuda::attributeOf(*Nvidia, cuda::Multiprocessors), 1);
    Limits.SharedBytes = cuda::attributeOf(*Nvidia, cuda::MostSharedBytes);
    MayPoll = cuda::spinsWhileWaiting(*Nvidia);
  } else {
    // As on AMD devices, where a compute unit holds 32 waves or a few more. A
    // device that does not say still gets enough teams for a grid step.
    Limits.ComputeUnits = std::max<uint64_t>(Probed.ResidentWaves / 32, 4);
    Limits.SharedBytes = 64 << 10;
    Name = std::string(Uid.substr(0, Uid.find('-'))) + " with " +
           std::to_string(Limits.ComputeUnits) +
           " compute units and waves of " + std::to_string(Lanes);
    // libomptarget's AMD plugin spins by itself.
    MayPoll = !Uid.starts_with("AMDGPU");
  }
  if (settings().Wait != WaitMode::Auto)
    MayPoll = settings().Wait == WaitMode::Poll;
  MayPoll &= RunningKernel::canStart();
  // Devices of one kind search once, and so warn once.
  const Device *Twin = findByName(Name);
  Tuned = Twin ? Twin->Tuned : findTable(Name, settings().TablePaths);
}

Device *Device::find(int64_t Number) {
  if (Number == abi::DefaultDevice)
    Number = omp_get_default_device();
  if (Number < 0)
    return nullptr;
  if (Number < MaxDevices)
    if (Device *Known = Devices[Number].load(std::memory_order_acquire))
      return Known;
  if (Number >= countDevices())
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
  static const pid_t Owner = getpid();
  std::atexit([] {
    // A forked child has no right to its parent's devices.
    if (getpid() != Owner)
      return;
    for (std::atomic<Device *> &Slot : Devices)
      if (Device *Known = Slot.load(std::memory_order_acquire))
        Known->Pool.freeUnused();
  });
}

} // namespace xteam::host
