// A changeable copy of the map entries of a launch.

#ifndef XTEAM_HOST_MAPENTRIES_H
#define XTEAM_HOST_MAPENTRIES_H

#include "OffloadRuntime.h"

#include <bit>
#include <memory_resource>
#include <vector>

namespace xteam::host {

class MapEntries {
public:
  /// Leaves room for NumExtra more entries.
  MapEntries(const KernelArguments &From, size_t NumExtra)
      : HasNames(From.Names != nullptr), HasMappers(From.Mappers != nullptr) {
    auto Copy = [&](auto &To, const auto *Column) {
      To.reserve(From.NumEntries + NumExtra);
      if (Column)
        To.assign(Column, Column + From.NumEntries);
      To.resize(From.NumEntries + NumExtra);
    };
    Copy(Bases, From.Bases);
    Copy(Begins, From.Begins);
    Copy(Sizes, From.Sizes);
    Copy(Types, From.Types);
    Copy(Names, From.Names);
    Copy(Mappers, From.Mappers);
  }

  /// Makes an entry a kernel argument that is passed as it is.
  void setLiteral(size_t Index, uint64_t Value) {
    Bases[Index] = Begins[Index] = std::bit_cast<void *>(Value);
    Sizes[Index] = sizeof(Value);
    Types[Index] = MapLiteral | MapKernelArgument;
  }

  void storeIn(KernelArguments &To) {
    To.NumEntries = Bases.size();
    To.Bases = Bases.data();
    To.Begins = Begins.data();
    To.Sizes = Sizes.data();
    To.Types = Types.data();
    To.Names = HasNames ? Names.data() : nullptr;
    To.Mappers = HasMappers ? Mappers.data() : nullptr;
  }

private:
  bool HasNames;
  bool HasMappers;
  /// Keeps launches of up to 128 entries off the heap.
  std::array<std::byte, 6 * 128 * sizeof(void *)> Storage;
  std::pmr::monotonic_buffer_resource Arena{Storage.data(), Storage.size()};
  std::pmr::vector<void *> Bases{&Arena};
  std::pmr::vector<void *> Begins{&Arena};
  std::pmr::vector<int64_t> Sizes{&Arena};
  std::pmr::vector<int64_t> Types{&Arena};
  std::pmr::vector<void *> Names{&Arena};
  std::pmr::vector<void *> Mappers{&Arena};
};

} // namespace xteam::host

#endif
