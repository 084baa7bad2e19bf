// A changeable copy of the map entries of a launch.

#ifndef XTEAM_HOST_MAPENTRIES_H
#define XTEAM_HOST_MAPENTRIES_H

#include "OffloadRuntime.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace xteam::host {

class MapEntries {
public:
  /// Leaves room for NumExtra more entries.
  MapEntries(const KernelArguments &From, size_t NumExtra)
      : Count(From.NumEntries + NumExtra),
        Bases(From.Bases, From.NumEntries, Count),
        Begins(From.Begins, From.NumEntries, Count),
        Sizes(From.Sizes, From.NumEntries, Count),
        Types(From.Types, From.NumEntries, Count),
        Names(From.Names, From.NumEntries, From.Names ? Count : 0),
        Mappers(From.Mappers, From.NumEntries, From.Mappers ? Count : 0) {}

  /// Makes an entry a kernel argument that is passed as it is.
  void setLiteral(size_t Index, uint64_t Value) {
    Bases.Data[Index] = Begins.Data[Index] = std::bit_cast<void *>(Value);
    Sizes.Data[Index] = sizeof(Value);
    Types.Data[Index] = MapLiteral | MapKernelArgument;
  }

  /// Makes an entry the kernel argument for a device copy that starts at Copy.
  void setCopy(size_t Index, const void *Copy) {
    setLiteral(Index, std::bit_cast<uint64_t>(Copy) -
                          std::bit_cast<uint64_t>(Begins.Data[Index]) +
                          std::bit_cast<uint64_t>(Bases.Data[Index]));
  }

  void storeIn(KernelArguments &To) const {
    To.NumEntries = Count;
    To.Bases = Bases.Data;
    To.Begins = Begins.Data;
    To.Sizes = Sizes.Data;
    To.Types = Types.Data;
    To.Names = Names.Data;
    To.Mappers = Mappers.Data;
  }

private:
  /// An array that stays off the heap for all but huge launches.
  template <typename T> struct Column {
    Column(const T *From, size_t NumCopied, size_t Length) {
      if (Length == 0)
        return;
      if (Length > Inline.size())
        Spilled.resize(Length);
      Data = Spilled.empty() ? Inline.data() : Spilled.data();
      std::fill(std::copy_n(From, NumCopied, Data), Data + Length, T());
    }
    Column(const Column &) = delete;
    Column &operator=(const Column &) = delete;

    T *Data = nullptr;
    std::vector<T> Spilled;
    std::array<T, 64> Inline;
  };

  size_t Count;
  Column<void *> Bases, Begins;
  Column<int64_t> Sizes, Types;
  Column<void *> Names, Mappers;
};

} // namespace xteam::host

#endif
