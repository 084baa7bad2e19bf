! A reduction on each directive that takes one, combined, split and nested.
! FUSED: 10
include 'smoke.inc'

program directives
  use smoke
  implicit none
  integer, parameter :: n = 1500, want = 5 + n * (n + 1) / 2
  integer :: s, i, j, row, teams, none

  s = 5
  !$omp target teams loop reduction(+: s)
  do i = 1, n
    s = s + i
  end do
  call check(s == want, 'teams loop')

  s = 5
  !$omp target teams distribute reduction(+: s)
  do i = 1, n
    s = s + i
  end do
  call check(s == want, 'teams distribute')

  s = 5
  !$omp target parallel do reduction(+: s) map(tofrom: s)
  do i = 1, n
    s = s + i
  end do
  call check(s == want, 'parallel do')

  s = 5
  !$omp target teams reduction(+: s)
  !$omp distribute parallel do reduction(+: s)
  do i = 1, n
    s = s + i
  end do
  !$omp end target teams
  call check(s == want, 'split')

  s = 5
  !$omp target teams distribute parallel do simd reduction(+: s)
  do i = 1, n
    s = s + i
  end do
  call check(s == want, 'simd')

  s = 5
  !$omp target teams distribute reduction(+: s) private(row)
  do j = 0, 9
    row = 0
    !$omp parallel do reduction(+: row)
    do i = 1, n / 10
      row = row + i + j * (n / 10)
    end do
    s = s + row
  end do
  call check(s == want, 'nested')

  s = 5
  !$omp target teams distribute reduction(+: s)
  do j = 0, 9
    !$omp parallel do reduction(+: s)
    do i = 1, n / 10
      s = s + i + j * (n / 10)
    end do
  end do
  call check(s == want, 'nested, one item')

  do teams = 1, 1201, 600
    s = 5
    !$omp target teams distribute parallel do reduction(+: s) num_teams(teams) thread_limit(33)
    do i = 1, n
      s = s + i
    end do
    call check(s == want, 'num_teams and thread_limit')
  end do

  s = 5
  none = command_argument_count()
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, none
    s = s + i
  end do
  call check(s == 5, 'no iterations')

  s = 5
  !$omp target parallel do map(tofrom: s)
  do i = 1, n
    !$omp critical
    s = s + i
    !$omp end critical
  end do
  call check(s == want, 'critical')
  call finish()
end program
