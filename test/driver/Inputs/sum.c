#include <omp.h>

/// The sum of 0 to Count - 1, or -1 if the loop did not run on a device.
long sumBelow(int Count) {
  long Sum = 0;
  int OnHost = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum, OnHost)
  for (int I = 0; I < Count; ++I) {
    Sum += I;
    OnHost += omp_is_initial_device();
  }
  return OnHost ? -1 : Sum;
}
