// A changeable copy of the map entries of a launch.

#ifndef XTEAM_HOST_MAPENTRIES_H
#define XTEAM_HOST_MAPENTRIES_H

#include "OffloadRuntime.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

namespace xteam::host {

/// Ends the program if the record is not the one that Offload.h describes.
void checkArgumentsVersion(const KernelArguments &Launch);

struct Range {
  uintptr_t Begin;
  uintptr_t End;

  /// An empty range still points somewhere, so it counts as one byte.
  Range(const void *Address, int64_t Size)
      : Begin(reinterpret_cast<uintptr_t>(Address)),
        End(Begin + std::max<int64_t>(Size, 1)) {}

  bool overlaps(Range Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  bool contains(Range Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  /// libomptarget answers for one byte at a time, and each answer costs a
  /// hundredth of a launch.
  bool areEndsAbsentFrom(int Device) const;
};

struct MapEntry {
  void *Base;
  void *Begin;
  int64_t Size;
  int64_t Type;

  /// Whether Base is the address of a pointer to Begin's data.
  bool namesPointer() const { return Type & (MapPointerAndObject | MapAttach); }
  /// A pointer or reference in a lambda.
  bool isCapture() const { return (Type & MapLiteral) && namesPointer(); }
  /// Whether it copies to the device also what is there already.
  bool copiesAlways() const { return (Type & MapAlways) && (Type & MapTo); }
  /// Whether libomptarget looks for the address among the device's mappings.
  bool isLookedUp() const {
    return namesPointer() || !(Type & (MapLiteral | MapPrivate));
  }

  /// Whether this entry would behave differently if Other were not mapped.
  bool dependsOn(const MapEntry &Other) const;
};

class MapEntries {
public:
  /// Leaves room for NumExtra more entries.
  MapEntries(const KernelArguments &From, size_t NumExtra)
      : Count(From.NumEntries), Bases(From.Bases, Count, NumExtra),
        Begins(From.Begins, Count, NumExtra),
        Sizes(From.Sizes, Count, NumExtra), Types(From.Types, Count, NumExtra),
        Names(From.Names, Count, NumExtra),
        Mappers(From.Mappers, Count, NumExtra) {}

  size_t size() const { return Count; }

  MapEntry operator[](size_t Index) const {
    return {Bases.Data[Index], Begins.Data[Index], Sizes.Data[Index],
            Types.Data[Index]};
  }

  /// A mapper adds entries that cannot be seen from here.
  bool hasMapper() const;
  bool hasMembers(size_t Index) const;
  /// Whether some entry makes sure that the address is on the device.
  bool mapsAddress(const void *Address) const;
  size_t countArguments() const;
  std::optional<uint32_t> findArgument(uint32_t Position) const;

  void set(size_t Index, const MapEntry &Entry) {
    Bases.Data[Index] = Entry.Base;
    Begins.Data[Index] = Entry.Begin;
    Sizes.Data[Index] = Entry.Size;
    Types.Data[Index] = Entry.Type;
  }

  /// Makes an entry that is no kernel argument do nothing.
  void drop(size_t Index) { set(Index, {nullptr, nullptr, 0, MapLiteral}); }

  /// Makes an entry a kernel argument that is passed as it is.
  void setLiteral(size_t Index, uint64_t Value) {
    auto *Bits = std::bit_cast<void *>(Value);
    set(Index, {Bits, Bits, sizeof(Value), MapLiteral | MapKernelArgument});
  }

  void appendLiteral(uint64_t Value) { setLiteral(Count++, Value); }

  /// Makes an entry the kernel argument for a device copy that starts at Copy.
  void setCopy(size_t Index, const void *Copy) {
    setLiteral(Index, std::bit_cast<uint64_t>(Copy) -
                          std::bit_cast<uint64_t>(Begins.Data[Index]) +
                          std::bit_cast<uint64_t>(Bases.Data[Index]));
  }

  /// The launch with these entries, which must outlive it, for its own.
  KernelArguments placedIn(KernelArguments Launch) const {
    Launch.NumEntries = Count;
    Launch.Bases = Bases.Data;
    Launch.Begins = Begins.Data;
    Launch.Sizes = Sizes.Data;
    Launch.Types = Types.Data;
    Launch.Names = Names.Data;
    Launch.Mappers = Mappers.Data;
    return Launch;
  }

private:
  /// An array that stays off the heap for all but huge launches.
  template <typename T> struct Column {
    /// A null From stands for zeros.
    Column(const T *From, size_t Length, size_t Room) {
      if (Length + Room > Inline.size())
        Spilled.resize(Length + Room);
      Data = Spilled.empty() ? Inline.data() : Spilled.data();
      std::fill(From ? std::copy_n(From, Length, Data) : Data,
                Data + Length + Room, T());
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
