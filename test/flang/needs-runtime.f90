! RUN: not %fc_sim --offload-arch=gfx90a -O2 %s -o %t 2>&1 | FileCheck %s
! CHECK: error: the device code in '{{.*}}main_l9' needs _FortranAModReal8 from the Fortran runtime

program main
  implicit none
  real(8) :: x

  read *, x
  !$omp target map(tofrom: x)
  x = mod(x, 0.3d0)
  !$omp end target
  print *, x
end program
