// Where the address of a reference that is not mapped escapes, clang moves the
// variable off the stack. It stores the address there in place of the value.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefixes=BOTH,CLANG
// RUN: %cxx_sim %{ir} %s | FileCheck %s --check-prefixes=BOTH,CHECK --implicit-check-not=__kmpc_alloc_shared
// BOTH:       store ptr %value.addr, ptr %tmp
// BOTH:       [[ADDRESS:%[0-9]+]] = load ptr, ptr %tmp
// CLANG-NEXT: [[MOVED:%.*]] = call {{.*}} @__kmpc_alloc_shared(
// CLANG-NEXT: store ptr [[ADDRESS]], ptr [[MOVED]]
// CLANG-NEXT: store ptr [[MOVED]], ptr [[SLOT:%[a-z0-9]+]]
// CLANG-NEXT: [[ARGUMENT:%.*]] = load ptr, ptr [[SLOT]]
// CLANG-NEXT: call void @_Z3usePi(ptr noundef [[ARGUMENT]])
// CHECK-NEXT: call void @_Z3usePi(ptr noundef [[ADDRESS]])

void use(int *);

void pass(int &value) {
#pragma omp target
  use(&value);
}
