! A reduction across teams, around a do that runs one distribute loop many times.
! FUSED: 1
include 'smoke.inc'

program repeated_loops
  use smoke
  implicit none
  integer :: i, pass, counts(3)
  integer(8) :: total

  total = 5
  !$omp target teams reduction(+: total)
  do pass = 1, 6
    !$omp distribute parallel do reduction(+: total)
    do i = 1, 1000
      total = total + i
    end do
  end do
  !$omp end target teams
  call check(total == 5 + 6 * 500500, 'teams and threads')

  counts = 0
  ! NOT FUSED
  !$omp target teams reduction(+: counts)
  do pass = 1, 6
    !$omp distribute
    do i = 1, 300
      counts(mod(i, 3) + 1) = counts(mod(i, 3) + 1) + 1
    end do
  end do
  !$omp end target teams
  call check(all(counts == 600), 'teams alone')
  call finish()
end program
