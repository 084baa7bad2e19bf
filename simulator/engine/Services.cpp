// The services that a GPU's driver or the host gives to kernels.

#include "Machine.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <string_view>

namespace xteam::sim {

/// Arguments lie one after another, aligned as the vendor's calls have them.
template <class Type> static Type nextArgument(const char *&Cursor) {
  if (Current->launch().Code.Maker == Vendor::NVIDIA)
    Cursor += -reinterpret_cast<uintptr_t>(Cursor) % sizeof(Type);
  Type Value;
  std::memcpy(&Value, Cursor, sizeof(Type));
  Cursor += sizeof(Type);
  return Value;
}

/// Prints one conversion, such as "%-*ld".
static void printConversion(std::string Conversion, const char *&Cursor) {
  for (size_t Star; (Star = Conversion.find('*')) != std::string::npos;)
    Conversion.replace(Star, 1, std::to_string(nextArgument<int>(Cursor)));
  const auto Has = [&](const char *Letters) {
    return Conversion.find_first_of(Letters) != std::string::npos;
  };
  if (Conversion.back() == '%')
    std::putchar('%');
  else if (Has("aAeEfFgG"))
    std::printf(Conversion.c_str(), nextArgument<double>(Cursor));
  else if (Conversion.back() == 's')
    std::printf(Conversion.c_str(),
                storageOf(nextArgument<const char *>(Cursor)));
  else if (Has("pljzt"))
    std::printf(Conversion.c_str(), nextArgument<uint64_t>(Cursor));
  else
    std::printf(Conversion.c_str(), nextArgument<int>(Cursor));
}

/// Returns the number of arguments, as CUDA's printf does.
static int print(const char *Format, const char *Cursor) {
  if (!Format)
    return -1;
  Cursor = storageOf(Cursor);
  int Count = 0;
  flockfile(stdout);
  for (std::string_view Rest = storageOf(Format); !Rest.empty();) {
    const size_t End = Rest.front() == '%'
                           ? Rest.find_first_of("%cdiouxXaAeEfFgGsp", 1)
                           : std::string_view::npos;
    if (End == std::string_view::npos) {
      std::putchar(Rest.front());
      Rest.remove_prefix(1);
      continue;
    }
    printConversion(std::string(Rest.substr(0, End + 1)), Cursor);
    Count += Rest[End] != '%';
    Rest.remove_prefix(End + 1);
  }
  funlockfile(stdout);
  return Count;
}

SIM_EXPORT("nvptx64.vprintf", int, (const char *Format, const char *List)) {
  return print(Format, List);
}

SIM_EXPORT("amdgcn.printf", int, (const char *Format, const char *List)) {
  return print(Format, List);
}

SIM_EXPORT("sim.__assertfail", void,
           (const char *Condition, const char *File, uint32_t Line,
            const char *Function)) {
  fault(*Current, std::string(File) + ":" + std::to_string(Line) + ": " +
                      Function + ": Assertion `" + Condition + "` failed.");
}

static std::atomic<uint64_t> HeapBytesInUse;

static uint64_t heapBytesOf(void *Allocated) {
  const Block *OnDevice = blockNear(Allocated);
  return OnDevice ? OnDevice->Bytes : malloc_usable_size(Allocated);
}

SIM_EXPORT("nvptx64.malloc", void *, (size_t Bytes)) {
  if (Bytes > settings().HeapBytes ||
      HeapBytesInUse + Bytes > settings().HeapBytes)
    return nullptr;
  void *Allocated = allocateOnDevice(Bytes, Current->Device);
  HeapBytesInUse += heapBytesOf(Allocated);
  return Allocated;
}

SIM_EXPORT("nvptx64.free", void, (void *Allocated)) {
  HeapBytesInUse -= heapBytesOf(Allocated);
  freeAnywhere(Allocated);
}

} // namespace xteam::sim
