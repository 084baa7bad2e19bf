! flang has no maths library of its own for NVPTX, and none for complex division.
! RUN: %fc_sim --offload-arch=sm_90 -O2 %s -o %t && %t
! RUN: %fc_sim --offload-arch=gfx90a -O0 %s -o %t && %t
! RUN: %if cuda %{ xteam-flang -fopenmp --offload-arch=sm_90 -O2 -g %s -o %t %}
! RUN: %if rocm %{ xteam-flang -fopenmp --offload-arch=gfx942 -O2 -g %s -o %t %}

program main
  implicit none
  integer, parameter :: n = 200
  real(8) :: on_device, on_host
  integer :: i

  on_device = 0
  !$omp target teams distribute parallel do reduction(+:on_device)
  do i = 1, n
    on_device = on_device + term(i / real(n, 8), mod(i, 5))
  end do
  on_host = sum([(term(i / real(n, 8), mod(i, 5)), i = 1, n)])
  if (abs(on_device - on_host) > 1d-6 * on_host) error stop

contains

  real(8) function term(x, k)
    !$omp declare target
    real(8), value :: x
    integer, value :: k
    complex(8) :: z
    z = cmplx(x, 2, 8)
    term = exp(x) + sin(x) + log(x + 1) + x**1.5d0 + x**k + atan2(x, 2d0) &
      + tanh(x) + erf(x) + gamma(x + 1) + cos(real(x)) + erfc(real(x)) &
      + abs(z / (z + x)) + aimag(exp(z))
  end function
end program
