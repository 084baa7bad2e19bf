! Host threads launch reductions into the same variables.
! FUSED: 1
include 'smoke.inc'

program overlap
  use smoke
  implicit none
  integer, parameter :: launches = 24, n = 600
  integer :: launch, total, bins(3)

  total = 0; bins = 0
  !$omp parallel do num_threads(6)
  do launch = 1, launches
    call add(total, bins)
  end do
  call check(total == launches * n, 'a scalar')
  call check(all(bins == launches * n / 3), 'an array')
  call finish()
contains
  subroutine add(total, bins)
    integer :: total, bins(3), i
    !$omp target teams distribute parallel do reduction(+:total, bins)
    do i = 1, n
      total = total + 1
      bins(mod(i, 3) + 1) = bins(mod(i, 3) + 1) + 1
    end do
  end subroutine
end program
