! Flang leaves complex division on a GPU to a library that no GPU has. For NVPTX
! it cannot even pass a complex number to a library function.

! REQUIRES: flang
! DEFINE: %{device} = -fopenmp -nogpulib --offload-device-only -S -emit-llvm %s -o -
! RUN: flang --offload-arch=gfx90a %{device} | FileCheck %s --check-prefix=AMD
! AMD: call {{.*}} @__divsc3(
! RUN: not flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp -fopenmp-is-target-device \
! RUN:   -complex-range=improved -emit-llvm %s -o - 2>&1 | FileCheck %s --check-prefix=NVIDIA
! NVIDIA: not yet implemented: handle complex argument types

! RUN: xteam-flang --offload-arch=gfx90a %{device} \
! RUN:   | FileCheck %s --implicit-check-not=__divsc3
! RUN: xteam-flang --offload-arch=sm_90 %{device} \
! RUN:   | FileCheck %s --implicit-check-not=__divsc3 --implicit-check-not=@cabsf
! CHECK: target triple = "{{amdgcn|nvptx64}}
! CHECK: fdiv

subroutine ratio(a, b, length)
  !$omp declare target
  complex :: a, b
  real :: length
  length = abs(a / b)
end subroutine
