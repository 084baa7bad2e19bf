// In the body of a `target data` construct, clang forgets the captures of the
// lambda around it, and uses a new global variable for each.

// DEFINE: %{ir} = --offload-arch=sm_90 --offload-host-only -nogpulib -nogpuinc \
// DEFINE:   -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -
// RUN: clang -fopenmp %{ir} %s | FileCheck %s --check-prefix=CLANG
// RUN: %cxx_sim %{ir} %s | FileCheck %s --implicit-check-not=E5count
// CLANG: store i32 7, ptr @{{.*}}E5count
// CHECK: [[FIELD:%.*]] = getelementptr {{.*}} %this{{.*}}, i32 0, i32 1
// CHECK: [[COUNT:%.*]] = load ptr, ptr [[FIELD]]
// CHECK: store i32 7, ptr [[COUNT]]

int set(int *data) {
  int count = 0;
  [data, &count] {
#pragma omp target data map(data[0 : 4])
    count = 7;
  }();
  return count;
}
