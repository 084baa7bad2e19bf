// What the linked code of fused kernels holds, at the lowest level and above.

// DEFINE: %{link} = rm -rf %t && mkdir %t && cd %t && \
// DEFINE:   %cc_sim %s -Xoffload-linker --save-temps -save-temps
// DEFINE: %{check} = llvm-dis -o - %t/*.opt.bc | llvm-extract -S -rfunc=_xteam_ --recursive | \
// DEFINE:   FileCheck %s --implicit-check-not='call {{[^@]*}} %{{[0-9]+}}(' \
// DEFINE:   --implicit-check-not='{{warpsize|wavefrontsize\(|get_warp_size|@__kmpc_|alloca}}'
// RUN: %{link} --offload-arch=sm_90 -O2 && %{check} && ./a.out
// RUN: %{link} --offload-arch=gfx90a -O2 && %{check} && ./a.out
// A scratch variable that all kernels shared would make the link quadratic.
// RUN: llvm-dis -o - %t/*.opt.bc | grep '^@xteam_scratch'
// RUN: %{link} --offload-arch=gfx1100 -O0 && %{check} && ./a.out

// CHECK: define {{.*}}_main_l{{[0-9]+}}_xteam_

int main(int count, char **arguments) {
  const int side = 30 * count;
  double sum = 0;
  int largest = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : sum) reduction(max : largest)
  for (int row = 0; row < side; ++row)
    for (int column = 0; column < side; ++column) {
      sum += row;
      largest = column > largest ? column : largest;
    }
  return sum != 30 * 435 || largest != 29;
}
