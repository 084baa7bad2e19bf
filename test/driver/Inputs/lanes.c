#include <stdio.h>

int __kmpc_get_warp_size(void);
#pragma omp declare target(__kmpc_get_warp_size)

int main(void) {
  int Lanes = 0;
  long Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    reduction(max : Lanes)
  for (int I = 0; I < 1000; ++I) {
    Sum += I;
#if defined(__NVPTX__) || defined(__AMDGPU__)
    Lanes = __kmpc_get_warp_size();
#endif
  }
  printf("lanes %d sum %ld\n", Lanes, Sum);
}
