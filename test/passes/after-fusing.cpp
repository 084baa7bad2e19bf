// The workarounds after fusing, together, on code as clang makes it. A second
// run changes nothing.

// RUN: clang++ -fopenmp --offload-arch=gfx90a -nogpulib --offload-device-only \
// RUN:   -O1 -g -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=xteam-after-fusing -S < %t.ll > %t.once.ll
// RUN: FileCheck %s --implicit-check-not=inter_warp_copy_func \
// RUN:   --implicit-check-not=llvm.loop.vectorize.enable < %t.once.ll
// RUN: %opt -passes=xteam-after-fusing -S < %t.once.ll | diff -I preds - %t.once.ll

#include <omp.h>

struct alignas(16) Wide {
  float part[4];
};
#pragma omp declare reduction(first:Wide : omp_out.part[0] += omp_in.part[0])

// CHECK-LABEL: define {{.*}}items
// CHECK: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2({{.*}} @xteam.items.shuffle, ptr @xteam.items.gather)
void items(char (&odd)[3], Wide &wide) {
#pragma omp target parallel for simd reduction(+ : odd) reduction(first : wide)
  for (int i = 0; i < 9; ++i)
    ++odd[i % 3], ++wide.part[0];
}

// CHECK-LABEL: define {{.*}}last_of
// CHECK: call i32 @__xteam_ran_last_iteration
// CHECK: call i32 @__xteam_note_last_iteration
void last_of(int &last) {
#pragma omp target teams distribute parallel for lastprivate(last) map(last)
  for (int i = 0; i < 9; ++i)
    last = i;
}

// CHECK-LABEL: define {{.*}}locked
// CHECK: call i32 @__xteam_has_turn
// CHECK: call void @omp_set_lock
// CHECK: call void @omp_unset_lock
// CHECK: call void @__xteam_end_turn
void locked(omp_lock_t &lock, int &count) {
#pragma omp target parallel map(lock, count)
  {
    omp_set_lock(&lock);
    ++count;
    omp_unset_lock(&lock);
  }
}

// CHECK-LABEL: define {{.*}}split_loop
// CHECK: call void @__kmpc_keep_generic
// CHECK: call void @__kmpc_distribute_static_init_4({{.*}}, i32 1, i32 1)
void split_loop(int (&values)[9]) {
#pragma omp target
#pragma omp teams loop
  for (int i = 0; i < 9; ++i)
    ++values[i];
}

// The 19 bytes move as five words, with the aligned item first.
// CHECK-LABEL: define internal void @xteam.items.shuffle
// CHECK: alloca [5 x i32], align 16
// CHECK: call void @llvm.memcpy{{.*}}, ptr align 1 {{.*}}, i64 3,
// CHECK: call void @llvm.memcpy{{.*}}, ptr align 4 {{.*}}, i64 16,
// CHECK: call void @__xteam_shuffle_items({{.*}}, i32 5,
