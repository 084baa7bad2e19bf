#include "CudaDriver.h"

#include <array>
#include <cstdio>
#include <dlfcn.h>

namespace xteam::host::cuda {

/// Returns whether the driver is loaded and the call succeeded.
template <typename... Types>
static bool call(const char *Function, Types... Arguments) {
  void *Driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!Driver)
    return false;
  auto *Callee = reinterpret_cast<int (*)(Types...)>(dlsym(Driver, Function));
  bool Succeeded = Callee && Callee(Arguments...) == 0;
  dlclose(Driver);
  return Succeeded;
}

static std::vector<int> devices() {
  int Count = 0;
  if (!call("cuDeviceGetCount", &Count))
    return {};
  std::vector<int> Devices(Count);
  for (int I = 0; I < Count; ++I)
    call("cuDeviceGet", &Devices[I], I);
  return Devices;
}

std::vector<PrimaryContext> primaryContexts() {
  std::vector<PrimaryContext> Contexts;
  for (int Device : devices()) {
    unsigned Flags = 0;
    int IsActive = 0;
    call("cuDevicePrimaryCtxGetState", Device, &Flags, &IsActive);
    Contexts.push_back({Device, Flags, IsActive != 0});
  }
  return Contexts;
}

void setPrimaryContextFlags(int Device, unsigned Flags) {
  call("cuDevicePrimaryCtxSetFlags_v2", Device, Flags);
}

/// The UUID as libomptarget spells it.
static std::string uuidOf(int Device) {
  std::array<unsigned char, 16> Bytes = {};
  call("cuDeviceGetUuid", Bytes.data(), Device);
  std::string Text;
  for (unsigned char Byte : Bytes) {
    std::array<char, 3> Digits = {};
    std::snprintf(Digits.data(), Digits.size(), "%02x", Byte);
    Text += Digits.data();
  }
  return Text;
}

std::optional<std::string> deviceName(std::string_view Uid) {
  std::array<char, 256> Name = {};
  for (int Device : devices())
    if (Uid.ends_with(uuidOf(Device)) &&
        call("cuDeviceGetName", Name.data(), int{Name.size() - 1}, Device))
      return Name.data();
  return std::nullopt;
}

} // namespace xteam::host::cuda
