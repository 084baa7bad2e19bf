// Under unified shared memory a kernel may reach a result by other ways than
// its argument, so the result stays where it is.
//
// RUN: %cc_sim --offload-arch=gfx90a -O1 %s -o %t
// RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s
// CHECK: strategy=one-team {{.*}} pinned=0/1

#pragma omp requires unified_shared_memory

int main(void) {
  long Array[2] = {1, 2}, *Hidden[] = {&Array[1]};
#pragma omp target teams distribute parallel for map(Array)                    \
    reduction(+ : Array[0 : 1])
  for (int I = 0; I < 100; ++I) {
    Array[0] += I;
    if (I == 0)
      *Hidden[0] = 7;
  }
  return Array[0] != 4951 || Array[1] != 7;
}
