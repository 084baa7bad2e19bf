// Clang passes a scalar that is not mapped by value to each thread of a
// combined construct, though the threads share the copy that `target` makes.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s
// CLANG: define {{.*}}_omp_outlined({{.*}}i64 noundef %next
// CLANG: atomicrmw add ptr %next.addr,
// CHECK: define {{.*}}_omp_outlined({{.*}}dereferenceable(4) %next
// CHECK: [[SHARED:%.*]] = load ptr, ptr %next.addr
// CHECK: atomicrmw add ptr [[SHARED]],

void draw(int *out, int next) {
#pragma omp target parallel map(out[0 : 1024])
  {
    int ticket;
#pragma omp atomic capture
    ticket = next++;
    out[ticket] = 1;
  }
}
