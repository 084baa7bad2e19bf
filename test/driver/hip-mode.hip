// HIP mode gets the plugin and the headers, and nothing of OpenMP.
// DEFINE: %{hip} = xteam-clang++ -Werror --offload-arch=gfx1100 -nogpulib -nogpuinc --offload-device-only -O0 -S -emit-llvm %s -o -
// RUN: %{hip} | FileCheck %s -DLANES=32
// RUN: %{hip} -mwavefrontsize64 | FileCheck %s -DLANES=64

#if defined(_OPENMP) || !__has_include(<xteam/entry_points.h>)
#error "wrong options for HIP mode"
#endif

// CHECK: ret i32 [[LANES]]
__attribute__((device)) unsigned lanes() {
  return __builtin_amdgcn_wavefrontsize();
}
