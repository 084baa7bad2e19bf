// For `map(s.p[:n])`, clang gives the pointer no storage on the device, so a
// kernel that names it reads beside the members that are mapped. Of several
// members of an inner struct, it allocates only the first.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefixes=BOTH,CLANG
// RUN: %cc_sim %{ir} %s | FileCheck %s --check-prefixes=BOTH,CHECK

struct Vector {
  int size;
  int *data;
};

// A struct's block has the first size. With several members, that is computed
// from the end of the last.
// CLANG:      @.offload_sizes = {{.*}} [i64 4, i64 8, i64 20, i64 8]
// BOTH-LABEL: define {{.*}} @clear(
// CHECK:      getelementptr ptr, ptr %data{{[0-9]*}}, i32 1
// BOTH:       call i32 @__tgt_target_kernel
void clear(struct Vector *v) {
#pragma omp target map(v->size, v->data[0 : 5])
  v->data[0] = v->size;
}

struct Outer {
  struct Inner {
    int first, second;
  } inner;
};

// BOTH-LABEL: define {{.*}} @copy(
// CLANG:      getelementptr i32, ptr %first{{[0-9]*}}, i32 1
// CHECK:      getelementptr %struct.Inner, ptr %inner{{[0-9]*}}, i32 1
// BOTH:       call i32 @__tgt_target_kernel
void copy(struct Outer o) {
#pragma omp target map(o.inner.first, o.inner.second)
  o.inner.first = o.inner.second;
}
