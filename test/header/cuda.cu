// The property tests compile as CUDA.

// REQUIRES: cuda
// RUN: clang++ -O1 --offload-arch=sm_90 -Wno-unknown-cuda-version -Wall -Werror \
// RUN:   -I%xteam_build/include -c %s -o %t.o

// Without the plugin, too, no store takes part of a wider register, which ptxas
// gets wrong for doubles.
// RUN: clang++ --target=nvptx64-nvidia-cuda -march=sm_90 -O2 -nogpulib -nostdlibinc \
// RUN:   -I%xteam_build/include -S %S/Inputs/kernels.cpp -o - \
// RUN:   | FileCheck %s '--implicit-check-not=st.{{.*}}b32 {{.*}}], %%rd'
// CHECK: teamSum

#ifndef __CUDA_ARCH__
#define IS_HOST_PASS
#endif

// NOLINTNEXTLINE(bugprone-suspicious-include)
#include "properties.cpp"

#if defined(IS_HOST_PASS) && defined(__CUDA_ARCH__)
#error "the header must not make the host pass look like the device's"
#endif
