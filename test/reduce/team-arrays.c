// An array of a team that its threads write lives in shared memory, with a copy
// for each group that takes a row. One that they only read does not.

// RUN: %cc_sim --offload-arch=gfx90a --offload-device-only -O1 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=@__kmpc

// CHECK: @xteam_team_variable = {{.*}} addrspace(3) global [2048 x i8]
// CHECK-NOT: @xteam_team_variable{{.*}} = {{.*}} global

// CHECK-LABEL: define {{.*}}_written_l
// CHECK: store {{.*}} addrspace(3)
// CHECK: call void @__xteam_group_sync(
// CHECK: load {{.*}} addrspace(3)
void written(int *x, int rows) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; ++row) {
    int copy[64];
#pragma omp parallel for
    for (int j = 0; j < 64; ++j)
      copy[j] = x[row * 64 + j];
#pragma omp parallel for
    for (int j = 0; j < 64; ++j)
      x[row * 64 + j] = copy[63 - j];
  }
}

// CHECK-LABEL: define {{.*}}_only_read_l
// CHECK-NOT: addrspace(3)
// CHECK: ret void
void only_read(int *x, int rows) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; ++row) {
    const int pair[2] = {row, -row};
#pragma omp parallel for
    for (int j = 0; j < 64; ++j)
      x[row * 64 + j] = pair[j % 2];
  }
}
