! Loops that ask which thread or team runs an iteration get the one that their
! clauses name.
! FUSED: 3
include 'smoke.inc'

program schedules
  use smoke
  implicit none
  integer, parameter :: n = 100
  integer :: owner(0:n - 1), number(0:n - 1), i, total

  number = [(i, i = 0, n - 1)]
  total = 0
  !$omp target teams distribute parallel do num_teams(2) thread_limit(4) &
  !$omp dist_schedule(static, 20) schedule(static, 3) reduction(+: total)
  do i = 0, n - 1
    owner(i) = 10 * omp_get_team_num() + omp_get_thread_num()
    total = total + i
  end do
  call check(all(owner == 10 * mod(number / 20, 2) + mod(mod(number, 20) / 3, 4)), 'two chunks')
  call check(total == sum(number), 'the sum')

  ! NOT FUSED
  !$omp target teams distribute num_teams(3) dist_schedule(static, 7)
  do i = 0, n - 1
    owner(i) = omp_get_team_num()
  end do
  call check(all(owner == mod(number / 7, 3)), 'chunks of teams')

  !$omp target teams distribute parallel do num_teams(5) dist_schedule(static)
  do i = 0, n - 1
    owner(i) = omp_get_team_num()
  end do
  call check(all(owner == number / 20), 'a block for each team')

  !$omp target parallel do num_threads(4) schedule(static)
  do i = 0, n - 1
    owner(i) = omp_get_thread_num()
  end do
  call check(all(owner == number / 25), 'a block for each thread')
  call finish()
end program
