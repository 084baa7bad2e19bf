// The property tests compile as CUDA.

// REQUIRES: cuda
// RUN: clang++ -O1 --offload-arch=sm_90 -Wno-unknown-cuda-version -Wall -Werror \
// RUN:   -I%xteam_build/include -c %s -o %t.o

#ifndef __CUDA_ARCH__
#define IS_HOST_PASS
#endif

// NOLINTNEXTLINE(bugprone-suspicious-include)
#include "properties.cpp"

#if defined(IS_HOST_PASS) && defined(__CUDA_ARCH__)
#error "the header must not make the host pass look like the device's"
#endif
