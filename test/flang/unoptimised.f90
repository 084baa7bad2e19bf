! At -O0, flang on its own would call its runtime for these array operations.
! RUN: %fc_sim --offload-arch=gfx1100 -O0 -g %s -o %t && %t

program main
  implicit none
  integer :: a(8), total

  !$omp target map(from: a, total)
  a = 3
  total = sum(a)
  !$omp end target
  if (total /= 24 .or. any(a /= 3)) error stop
end program
