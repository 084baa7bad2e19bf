! At -O0, flang leaves array operations in device code to the Fortran runtime,
! which LLVM's packages lack for GPUs.

! REQUIRES: flang
! DEFINE: %{device} = --offload-arch=gfx90a -nogpulib --offload-device-only -O0 -S -emit-llvm
! RUN: flang -fopenmp %{device} %s -o - | FileCheck %s --check-prefix=FAULT
! FAULT: call {{.*}} @_FortranASum

! RUN: xteam-flang -fopenmp %{device} %s -o - \
! RUN:   | FileCheck %s --implicit-check-not=_FortranA
! CHECK: target triple = "amdgcn
! CHECK: fadd

subroutine add_up(values, total)
  !$omp declare target
  real :: values(9), total
  total = sum(values)
end subroutine
