; Clang names a kernel after its function and line, and lets the link merge those
; of one name. But a template for a file's own type can be something else in each
; translation unit.

; RUN: rm -rf %t && split-file %s %t
; DEFINE: %{stock} = clang -fopenmp --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
; DEFINE:   -S -emit-llvm %t/unit.cpp
; RUN: %{stock} -DTERM=1 -o %t/1.ll && %{stock} -DTERM=2 -o %t/2.ll
; RUN: cat %t/1.ll %t/2.ll | FileCheck %s --check-prefix=FAULT
; RUN: %opt -passes=xteam-unit-names -S %t/code.ll | FileCheck %s

; Each unit runs its own kernel, fused or plain, on every target of the build.
; RUN: cd %t
; RUN: %cxx_sim --offload-arch=sm_90 -O1 -DTERM=1 -c unit.cpp -o 1.o
; RUN: %cxx_sim --offload-arch=sm_90 -O1 -DTERM=2 -c unit.cpp -o 2.o
; RUN: %cxx_sim --offload-arch=sm_90 main.cpp 1.o 2.o && ./a.out
; RUN: %cxx_sim --offload-arch=gfx90a,gfx1100 -g --xteam-plain -DTERM=1 -c unit.cpp -o 1.o
; RUN: %cxx_sim --offload-arch=gfx90a,gfx1100 -g --xteam-plain -DTERM=2 -c unit.cpp -o 2.o
; RUN: %cxx_sim --offload-arch=gfx90a,gfx1100 main.cpp 1.o 2.o && ./a.out

;--- unit.cpp
// FAULT: define weak_odr {{.*}} ptx_kernel void @[[NAME:[^(]+]](
// FAULT: define weak_odr {{.*}} ptx_kernel void @[[NAME]](
template <class Term> int sum_of(Term term) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10; ++i)
    sum += term();
  return sum;
}
namespace {
struct Body {
  int operator()() const { return TERM; }
};
} // namespace
template <int> int run();
template <> int run<TERM>() { return sum_of(Body()); }

;--- main.cpp
template <int> int run();
template <> int run<1>();
template <> int run<2>();
int main() { return run<1>() != 10 || run<2>() != 20; }

;--- code.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK: @own_1234_kernel_environment =
; CHECK: @common_kernel_environment =
@own_kernel_environment = weak_odr constant i8 0
@common_kernel_environment = weak_odr constant i8 0

; CHECK: define weak_odr ptx_kernel void @own_1234(
define weak_odr ptx_kernel void @own() "llvm.assume"="ompx_xteam_own_1234" {
  ret void
}

; CHECK: define weak_odr ptx_kernel void @common(
define weak_odr ptx_kernel void @common() {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
