// Sums a series on all devices of the process at once, each taking a share.

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const long N = 100000;
  int Devices = omp_get_num_devices();
  if (Devices == 0) {
    fputs("error: there is no offload device\n", stderr);
    return 1;
  }

  long *Sums = calloc(Devices, sizeof(long));
  for (int Device = 0; Device < Devices; ++Device) {
    long Begin = N * Device / Devices, End = N * (Device + 1) / Devices;
    long *Sum = &Sums[Device];
#pragma omp target teams distribute parallel for device(Device)                \
    nowait reduction(+ : Sum[0 : 1])
    for (long I = Begin; I < End; ++I)
      Sum[0] += I * I;
  }
#pragma omp taskwait

  long Total = 0;
  for (int Device = 0; Device < Devices; ++Device) {
    printf("device %d: %ld\n", Device, Sums[Device]);
    Total += Sums[Device];
  }
  free(Sums);
  long Expected = (N - 1) * N * (2 * N - 1) / 6;
  printf("total %ld, expected %ld\n", Total, Expected);
  return Total != Expected;
}
