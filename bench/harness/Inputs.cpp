#include "Inputs.h"

#include <algorithm>
#include <omp.h>
#include <type_traits>

RunOnHost::RunOnHost() : FormerDevice(omp_get_default_device()) {
  omp_set_default_device(omp_get_initial_device());
}

RunOnHost::~RunOnHost() { omp_set_default_device(FormerDevice); }

/// Covers the band of the sparse matrix, the unaligned loop's offset, and a row
/// that is longer than the smallest size.
constexpr long Padding = 4096;

/// Well-mixed bits for element I of one of the arrays.
static uint64_t noise(uint64_t I, uint64_t Array) {
  uint64_t Bits = (I + (Array << 40U) + 1) * 0x9e3779b97f4a7c15;
  Bits = (Bits ^ (Bits >> 32U)) * 0xd6e8feb86659fd93;
  return Bits ^ (Bits >> 32U);
}

/// Uniform in [-1, 1).
static double uniform(uint64_t Bits) { return ((Bits >> 11U) * 0x1p-52) - 1; }

constexpr auto One = [](long) { return 1; };

template <typename T, typename Generator>
static void fill(T *Array, long Count, Generator Value) {
#pragma omp target teams distribute parallel for
  for (long I = 0; I < Count; ++I)
    Array[I] = Value(I);
}

Inputs::Inputs(long Elements, long NumFloats, long HostElements) {
  auto Make = [&](auto Array, long Count, long PerElement, auto Value) {
    using T = std::remove_reference_t<decltype(*(Mapped.*Array))>;
    Count = std::max(Count, Elements * PerElement) + Padding;
    // Most of the host's pages stay untouched.
    T *Host = new T[Count];
#pragma omp target enter data map(alloc : Host[0 : Count])
    Mapped.*Array = Host;
    OnDevice.*Array =
        static_cast<T *>(omp_get_mapped_ptr(Host, omp_get_default_device()));
    fill(Host, Count, Value);
    RunOnHost Scope;
    fill(Host, std::min(Count, (HostElements * PerElement) + Padding), Value);
  };

  Make(&Data::X, 0, 2, [](long I) { return uniform(noise(I, 0)); });
  Make(&Data::Y, 0, 2, [](long I) { return uniform(noise(I, 1)); });
  Make(&Data::Z, 0, 2, One);
  Make(&Data::FloatsOut, 0, 1, One);
  Make(&Data::Floats, NumFloats, 3,
       [](long I) { return (static_cast<int>(noise(I, 2) % 16) - 7.5F) / 4; });
  Make(&Data::Ints, 0, 1, [](long I) { return noise(I, 3); });
  Make(&Data::Shorts, 0, 1, [](long I) { return noise(I, 4); });
  Make(&Data::Bytes, 0, 1, [](long I) { return noise(I, 5); });
  Make(&Data::EqualBytes, 0, 1, [](long) { return 42; });
  Make(&Data::RowStarts, 0, 1, [](long I) { return I * NonzerosPerRow; });
  // Four bands, each four wide.
  Make(&Data::Columns, 0, 1, [](long I) {
    return (I / NonzerosPerRow) + (I % 4) + (I % NonzerosPerRow / 4 * 1000);
  });
}

template <typename T>
static void addToDigest(const T *Array, long Count, Digest &Sums) {
  double Weighted = 0, Squares = 0;
#pragma omp target teams distribute parallel for reduction(+ : Weighted,       \
                                                               Squares)
  for (long I = 0; I < Count; ++I) {
    // Elements that still have their first value add nothing.
    double Change = Array[I] - 1.0;
    Weighted += uniform(noise(I, 6)) * Change;
    Squares += Change * Change;
  }
  Sums.Weighted += Weighted;
  Sums.Squares += Squares;
}

Digest Inputs::digestStores(long N, const std::function<void()> &Loop) const {
  long NumDoubles = (2 * N) + Padding, NumFloats = N + Padding;
  fill(Mapped.Z, NumDoubles, One);
  fill(Mapped.FloatsOut, NumFloats, One);
  Loop();
  Digest Sums;
  addToDigest(Mapped.Z, NumDoubles, Sums);
  addToDigest(Mapped.FloatsOut, NumFloats, Sums);
  return Sums;
}
