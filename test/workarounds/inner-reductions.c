// Where only a construct inside `teams` has the reduction clause, clang lets
// each team add its result to the shared variable without a lock or an atomic.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG \
// RUN:   --implicit-check-not=teams_reduce --implicit-check-not=atomicrmw \
// RUN:   --implicit-check-not=cmpxchg --implicit-check-not=__kmpc_critical
// RUN: %cc_sim %{ir} %s | FileCheck %s
// CLANG: call i32 @__kmpc_nvptx_parallel_reduce
// CHECK: call i32 @__kmpc_nvptx_teams_reduce

int count(void) {
  int sum = 0;
#pragma omp target teams map(sum)
#pragma omp distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 99; ++i)
    ++sum;
  return sum;
}
