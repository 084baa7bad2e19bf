// What the linked device code holds when kernels are left as clang made them.

// DEFINE: %{link} = rm -rf %t && mkdir %t && cd %t && xteam-clang -fopenmp \
// DEFINE:   --xteam-sim --xteam-plain %s -Xoffload-linker --save-temps -save-temps
// DEFINE: %{code} = llvm-dis -o - %t/*.opt.bc

// An SPMD kernel calls nothing by pointer, and pays for no other construct.
// RUN: %{link} --offload-arch=gfx90a -O2
// RUN: %{code} | FileCheck %s --check-prefix=SPMD \
// RUN:   --implicit-check-not='call {{[^@]*}} %{{[0-9]+}}(' \
// RUN:   --implicit-check-not='{{wavefrontsize\(|Cells|postedWork|dispatches|threadSettings|deepLevels}}'
// RUN: %{link} --offload-arch=gfx1100 -O0
// RUN: %{code} | FileCheck %s --check-prefix=SPMD \
// RUN:   --implicit-check-not='call {{[^@]*}} %{{[0-9]+}}(' \
// RUN:   --implicit-check-not='{{wavefrontsize\(|threadSettings|deepLevels}}'
// SPMD: define {{.*}} @__omp_offloading_{{.*}}_main_

// OpenMPOpt makes one generic kernel SPMD, and gives the other its worker loop.
// RUN: %{link} --offload-arch=gfx90a -O2 -DGENERIC -Rpass=openmp-opt 2>&1 \
// RUN:   -Xoffload-linker -mllvm=-pass-remarks=openmp-opt | FileCheck %s --check-prefix=GENERIC
// RUN: %t/a.out
// GENERIC-DAG: Transformed generic-mode kernel to SPMD-mode
// GENERIC-DAG: Rewriting generic-mode kernel with a customized state machine

#include <omp.h>

int main(void) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; ++i)
    sum += 1;

#ifdef GENERIC
#pragma omp target teams distribute reduction(+ : sum)
  for (int row = 0; row < 10; ++row)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; ++i)
      sum += 1;

#pragma omp target map(sum)
  {
    omp_set_num_threads(50);
#pragma omp parallel reduction(+ : sum)
    sum += 20;
  }
  return sum != 3000;
#endif
}
