#include "Devices.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <array>

using namespace llvm;

namespace xteam::driver {

/// Values of CUdevice_attribute.
enum CudaAttribute {
  WarpSize = 10,
  Multiprocessors = 16,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
};

std::vector<Gpu> nvidiaGpus() {
  auto Driver = sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  auto Succeeds = [&](const char *Name, auto... Arguments) {
    auto *Function = reinterpret_cast<int (*)(decltype(Arguments)...)>(
        Driver.getAddressOfSymbol(Name));
    return Function && Function(Arguments...) == 0;
  };

  std::vector<Gpu> Gpus;
  if (!Succeeds("cuInit", 0U))
    return Gpus;
  int Device = 0;
  for (int Number = 0; Succeeds("cuDeviceGet", &Device, Number); ++Number) {
    auto Attribute = [&](CudaAttribute Which) {
      int Value = 0;
      Succeeds("cuDeviceGetAttribute", &Value, Which, Device);
      return Value;
    };
    std::array<char, 256> Name{};
    Succeeds("cuDeviceGetName", Name.data(), int{Name.size() - 1}, Device);
    Gpus.push_back({Name.data(),
                    "sm_" + itostr(Attribute(CapabilityMajor)) +
                        itostr(Attribute(CapabilityMinor)),
                    Attribute(WarpSize), Attribute(Multiprocessors)});
  }
  return Gpus;
}

/// Each line of the file is a name and a number.
static StringMap<int> readProperties(const Twine &File) {
  StringMap<int> Properties;
  if (auto Text = MemoryBuffer::getFileAsStream(File))
    for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
      auto [Name, Value] = Line.split(' ');
      to_integer(Value, Properties[Name], 10);
    }
  return Properties;
}

std::vector<Gpu> amdGpus(StringRef Nodes) {
  std::vector<Gpu> Gpus;
  for (int Number = 0; sys::fs::exists(Nodes + "/" + Twine(Number)); ++Number) {
    const StringMap<int> Node =
        readProperties(Nodes + "/" + Twine(Number) + "/properties");
    // Two decimal digits each for major, minor and stepping; zero for a CPU.
    const int Version = Node.lookup("gfx_target_version");
    const int SimdsPerUnit = Node.lookup("simd_per_cu");
    if (!Version || !SimdsPerUnit)
      continue;
    Gpus.push_back({"AMD GPU",
                    "gfx" + itostr(Version / 10000) +
                        itostr(Version / 100 % 100) +
                        utohexstr(Version % 100, /*LowerCase=*/true),
                    Node.lookup("wave_front_size"),
                    Node.lookup("simd_count") / SimdsPerUnit});
  }
  return Gpus;
}

} // namespace xteam::driver
