// The runtime is built for no GPU. In a linked image its wave step is straight
// code, with one shuffle for each level of the tree.

// RUN: rm -rf %t && mkdir -p %t && cd %t
// RUN: xteam-clang -O2 -fopenmp -fopenmp-extensions --offload-arch=sm_90,gfx90a,gfx1100 -fopenmp-target-jit --no-offloadlib \
// RUN:   --cuda-feature=+ptx86 -Wl,--device-compiler=nvptx64-nvidia-cuda=--cuda-feature=+ptx86 %s
// RUN: llvm-offload-binary a.out --image=arch=sm_90,file=sm_90 --image=arch=gfx90a,file=gfx90a --image=arch=gfx1100,file=gfx1100
// DEFINE: %{check} = FileCheck %s --implicit-check-not='call {{.*(shfl|bpermute|warpsize|wavefrontsize)}}'
// RUN: llvm-dis sm_90 -o - | %{check} --check-prefix=FIVE
// RUN: llvm-dis gfx1100 -o - | %{check} --check-prefix=FIVE
// RUN: llvm-dis gfx90a -o - | %{check} --check-prefix=SIX

// FIVE-COUNT-5: call {{.*}}@llvm.{{nvvm.shfl|amdgcn.ds.bpermute}}
// SIX-COUNT-6: call {{.*}}@llvm.amdgcn.ds.bpermute

#include <ompx.h>
#include <xteam/entry_points.h>

int main(void) {
  float Sum = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(256) map(Sum)
  {
#if defined(__NVPTX__) || defined(__AMDGPU__)
    __kmpc_iteamr_f(1, &Sum, __kmpc_rfun_sum_f, __kmpc_rfun_sum_lds_f, 0,
                    ompx_thread_id_x());
#endif
  }
  return Sum != 256;
}
