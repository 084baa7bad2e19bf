// A kernel in a template is named after the template's arguments. Clang numbers
// lambdas in another order for the device than for the host, which then asks
// for a kernel that the device lacks.

// DEFINE: %{ir} = --offload-arch=sm_90 -nogpulib -nogpuinc -S -emit-llvm -Xclang -disable-llvm-passes -o -
// RUN: clang -fopenmp %{ir} --offload-host-only %s > %t
// RUN: clang -fopenmp %{ir} --offload-device-only %s >> %t
// RUN: FileCheck %s --check-prefixes=BOTH,CLANG < %t
// RUN: %cxx_sim %{ir} --offload-host-only %s > %t
// RUN: %cxx_sim %{ir} --offload-device-only %s >> %t
// RUN: FileCheck %s --check-prefixes=BOTH,CHECK < %t
// BOTH:      @.offloading.entry_name{{.*}}[[NAME:_Z6launch.*_l[0-9]+]]\00
// BOTH:      target triple = "nvptx64
// CLANG-NOT: [[NAME]]
// CHECK:     define {{.*}}[[NAME]]

template <class Body> void launch(Body body) {
#pragma omp target
  body();
}

void run() {
#pragma omp target
  [] {}();
  launch([] {});
}
