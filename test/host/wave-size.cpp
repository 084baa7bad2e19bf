// The host query answers for the code that runs, also in a program that has no
// target region of its own.
//
// DEFINE: %{run} = %s -o %t && %t | FileCheck %s
// RUN: %cxx_sim --offload-arch=sm_90 %{run} -DLANES=32
// RUN: %cxx_sim --offload-arch=gfx90a %{run} -DLANES=64
// RUN: %cxx_sim --offload-arch=gfx1100 %{run} -DLANES=32
// RUN: %cxx_sim --offload-arch=gfx1100 -mwavefrontsize64 %{run} -DLANES=64
// RUN: echo '#include <xteam/device.h>' \
// RUN:   | xteam-clang -std=c99 -pedantic -Werror -fopenmp -fsyntax-only -x c -

#include <cstdio>
#include <omp.h>
#include <xteam/device.h>

int main() {
  int Host = omp_get_initial_device();
  // CHECK: first [[LANES]] last [[LANES]] host 1 bad -1 -1
  std::printf("first %d last %u host %d bad %d %d\n", xteam_wave_size(0),
              xteam::wave_size(Host - 1), xteam_wave_size(Host),
              xteam_wave_size(Host + 1), xteam_wave_size(-1));
  // CHECK: there is no device 100000
  try {
    xteam::wave_size(100000);
  } catch (const std::out_of_range &Error) {
    std::puts(Error.what());
  }
}
