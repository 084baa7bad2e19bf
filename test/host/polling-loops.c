// The host polls for the end of a loop without a reduction only under
// XTEAM_WAIT=poll, or once the program has launched 1,000 such loops.
//
// RUN: %cc_sim --offload-arch=sm_90 -O1 %s -o %t
// RUN: XTEAM_TRACE=1 %t 1002 2>&1 | grep -o 'wait=[a-z]*' | uniq -c | FileCheck %s
// RUN: XTEAM_TRACE=1 XTEAM_WAIT=poll %t 1 2>&1 | FileCheck %s --check-prefix=POLL

// CHECK: 1000 wait=driver
// CHECK-NEXT: {{ }}2 wait=poll
// POLL: wait=poll

#include <omp.h>
#include <stdlib.h>

int main(int Count, char **Words) {
  int *Out = omp_target_alloc(sizeof(int), 0);
  for (long Left = strtol(Words[Count - 1], NULL, 10); Left != 0; --Left) {
#pragma omp target teams distribute parallel for is_device_ptr(Out)            \
    thread_limit(1)
    for (int I = 0; I < 1; ++I)
      Out[I] = I;
  }
}
