// The link does not copy a large record's combiner to each level of the tree,
// which would take it minutes to optimise.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cxx_sim --offload-arch=sm_90 -O2 %s -Xoffload-linker --save-temps -save-temps
// RUN: llvm-dis -o - %t/*.opt.bc | FileCheck %s
// RUN: %t/a.out
// CHECK: call {{.*}} @{{.*}}combine

enum { Length = 32, Rows = 100 };

struct Vector {
  double Parts[5] = {};
  Vector &operator+=(const Vector &Other) {
    for (int I = 0; I < 5; ++I)
      Parts[I] += Other.Parts[I];
    return *this;
  }
  Vector operator+(const Vector &Other) const { return Vector(*this) += Other; }
};

int main() {
  Vector Sums[Length];
#pragma omp target teams distribute parallel for reduction(+ : Sums)
  for (int Row = 0; Row < Rows; ++Row)
    for (int I = 0; I < Length; ++I)
      Sums[I] += Vector{{1, 2, 3, 4, static_cast<double>(I)}};
  for (int I = 0; I < Length; ++I)
    if (Sums[I].Parts[0] != Rows || Sums[I].Parts[4] != Rows * I)
      return 1;
}
