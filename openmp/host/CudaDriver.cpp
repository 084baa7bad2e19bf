#include "CudaDriver.h"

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

static PrimaryContext primaryContextOf(int Device) {
  unsigned Flags = 0;
  int IsActive = 0;
  call("cuDevicePrimaryCtxGetState", Device, &Flags, &IsActive);
  return {Device, Flags, IsActive != 0};
}

std::vector<PrimaryContext> primaryContexts() {
  std::vector<PrimaryContext> Contexts;
  for (int Device : devices())
    Contexts.push_back(primaryContextOf(Device));
  return Contexts;
}

void setPrimaryContextFlags(int Device, unsigned Flags) {
  call("cuDevicePrimaryCtxSetFlags_v2", Device, Flags);
}

bool spellsUuid(std::string_view Uid, const Uuid &Bytes) {
  // libomptarget reads the bytes as a C string: it stops at a zero among them,
  // and may otherwise run past their end.
  std::string Text = "CUDA-";
  for (unsigned char Byte : Bytes) {
    if (Byte == 0 && Uid == Text)
      return true;
    std::array<char, 3> Digits = {};
    std::snprintf(Digits.data(), Digits.size(), "%02x", Byte);
    Text += Digits.data();
  }
  return Uid.starts_with(Text);
}

std::optional<int> findDevice(std::string_view Uid) {
  for (int Device : devices())
    if (Uuid Bytes = {};
        call("cuDeviceGetUuid", Bytes.data(), Device) && spellsUuid(Uid, Bytes))
      return Device;
  return std::nullopt;
}

std::string nameOf(int Device) {
  std::array<char, 256> Name = {};
  call("cuDeviceGetName", Name.data(), int{Name.size() - 1}, Device);
  return Name.data();
}

int attributeOf(int Device, Attribute Which) {
  int Value = 0;
  call("cuDeviceGetAttribute", &Value, static_cast<int>(Which), Device);
  return Value;
}

bool spinsWhileWaiting(int Device) {
  constexpr unsigned Yield = 0x2, BlockingSync = 0x4;
  return (primaryContextOf(Device).Flags & (Yield | BlockingSync)) == 0;
}

} // namespace xteam::host::cuda
