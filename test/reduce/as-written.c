// A kernel that numbers its own teams and threads keeps them. It needs no
// runtime state, and has no barrier but the one that the program wrote.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{@__kmpc|@omp_}}' \
// RUN:       --implicit-check-not='call void @__xteam_group_sync'

#include <omp.h>

// CHECK: @[[TILE:xteam_team_variable]] = {{.*}} addrspace(3) global [512 x i8]

// CHECK-LABEL: define {{.*}}_reverse_l
// CHECK-DAG: call i32 @__xteam_team_rank()
// CHECK-DAG: call i32 @__xteam_group_rank(i32 0)
// CHECK: store float {{.*}} addrspace(3)
// CHECK: call void @__xteam_group_sync(i32 0)
// CHECK: load float, ptr addrspace(3)
void reverse(float *x, int blocks) {
#pragma omp target teams num_teams(blocks) thread_limit(128)
  {
    float tile[128];
#pragma omp parallel
    {
      const int thread = omp_get_thread_num(), size = omp_get_num_threads();
      float *own = x + omp_get_team_num() * size;
      tile[thread] = own[thread];
#pragma omp barrier
      own[thread] = tile[size - 1 - thread];
    }
  }
}

// A region whose threads nothing tells apart is regrouped instead.
// CHECK-LABEL: define {{.*}}_regrouped_l
void regrouped(float *x, int blocks) {
#pragma omp target teams distribute parallel for num_teams(blocks)
  for (int i = 0; i < blocks * 128; ++i)
    x[i] = 0;
}

// CHECK: "xteam-plan"="shape=as-written
// CHECK: "xteam-plan"="shape=grid
