! Fixed-size arrays as reduction items.
! FUSED: 2
include 'smoke.inc'

program arrays
  use smoke
  implicit none
  integer, parameter :: n = 2400
  integer :: counts(0:7), i, k
  real(8) :: highest(2, 3), total

  counts = 1; highest = -1; total = 0
  !$omp target teams distribute parallel do reduction(+: counts)
  do i = 1, n
    counts(mod(i, 8)) = counts(mod(i, 8)) + 1
  end do
  call check(all(counts == 301), 'a histogram')

  !$omp target teams distribute parallel do reduction(max: highest) reduction(+: total) private(k)
  do i = 1, n
    do k = 1, 3
      highest(1 + mod(i, 2), k) = max(highest(1 + mod(i, 2), k), real(i * k, 8))
    end do
    total = total + 1
  end do
  call check(all(highest(1, :) == [n, 2 * n, 3 * n]), 'a matrix, first row')
  call check(all(highest(2, :) == [n - 1, 2 * n - 2, 3 * n - 3]), 'a matrix, second row')
  call check(total == n, 'a scalar beside a matrix')
  call finish()
end program
