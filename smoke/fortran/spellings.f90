! Reductions as Fortran programs write them: rows with clauses, nested loops,
! no teams, thread numbers, atomics, loop nests and serial sums.
! FUSED: 9
include 'smoke.inc'

program spellings
  use smoke
  implicit none
  integer, parameter :: m = 200, n = 40
  integer :: a(m, n), b(m, n), i
  real :: x(m, n)

  a = reshape([(mod(i * 7919, 101), i = 1, m * n)], [m, n])
  x = 1.0 / real(a + 1)
  call rows(a, m, n)
  call without_teams(a, m, n)
  call as_written(a, m * n)
  call atomics(a, m, n)
  call nests(a, b, m, n)
  call ordered_sums(x, m, n)
  call finish()
contains
  subroutine rows(a, m, n)
    integer, intent(in) :: m, n, a(m, n)
    integer :: s, i, j, sums(n)
    !$omp target teams distribute num_teams(n) thread_limit(64) private(s)
    do j = 1, n
      s = 0
      !$omp parallel do reduction(+: s) num_threads(64)
      do i = 1, m
        s = s + a(i, j)
      end do
      sums(j) = s
    end do
    call check(all(sums == sum(a, 1)), 'rows with clauses')

    !$omp target teams distribute parallel do private(s)
    do j = 1, n
      s = 0
      !$omp parallel do reduction(max: s)
      do i = 1, m
        s = max(s, a(i, j) + j)
      end do
      sums(j) = s - j
    end do
    call check(all(sums == maxval(a, 1)), 'a nested loop')
  end subroutine

  subroutine without_teams(a, m, n)
    integer, intent(in) :: m, n, a(m * n)
    integer :: s, i, chain(m * n), one
    s = 0
    !$omp target parallel do reduction(+: s)
    do i = 1, m * n
      s = s + a(i)
    end do
    call check(s == sum(a), 'no teams')

    !$omp target map(tofrom: s)
    s = 0
    !$omp parallel do reduction(+: s)
    do i = 1, m * n
      s = s + a(i)
    end do
    s = s / 2
    !$omp end target
    call check(s == sum(a) / 2, 'code around the loop')

    ! One thread runs the iterations in order.
    chain = 1
    one = m / m
    !$omp target parallel do num_threads(one)
    do i = 2, m * n
      chain(i) = chain(i) + chain(i - 1)
    end do
    call check(chain(m * n) == m * n, 'one thread')
  end subroutine

  subroutine as_written(a, n)
    integer, intent(in) :: n, a(n)
    integer :: s, i, me, step, part(0:63)
    s = 0
    !$omp target teams num_teams(3) thread_limit(64) map(tofrom: s) private(part)
    !$omp parallel private(i, me, step)
    me = omp_get_thread_num()
    part(me) = 0
    step = omp_get_num_teams() * omp_get_num_threads()
    do i = omp_get_team_num() * omp_get_num_threads() + me + 1, n, step
      part(me) = part(me) + a(i)
    end do
    !$omp barrier
    if (me == 0) then
      step = 0
      do i = 0, omp_get_num_threads() - 1
        step = step + part(i)
      end do
      !$omp atomic
      s = s + step
    end if
    !$omp end parallel
    !$omp end target teams
    call check(s == sum(a), 'thread numbers')
  end subroutine

  subroutine atomics(a, m, n)
    integer, intent(in) :: m, n, a(m * n)
    integer :: top, i
    real(8) :: s
    s = 1
    top = 0
    !$omp target teams distribute parallel do map(tofrom: s, top)
    do i = 1, m * n
      !$omp atomic
      s = s + a(i)
      !$omp atomic
      top = max(top, a(i))
    end do
    call check(s == sum(a) + 1 .and. top == maxval(a), 'atomics')
  end subroutine

  subroutine nests(a, b, m, n)
    integer, intent(in) :: m, n, a(m, n)
    integer, intent(out) :: b(m, n)
    integer :: s, i, j
    b = 0
    s = 0
    ! The outer loop has the contiguous index.
    !$omp target teams distribute parallel do collapse(2) reduction(+: s) &
    !$omp num_teams(2) thread_limit(64)
    do i = 2, m - 1
      do j = 2, n - 1
        b(i, j) = a(i - 1, j) + 2 * a(i + 1, j) + 3 * a(i, j - 1) - a(i, j + 1)
        s = s + b(i, j)
      end do
    end do
    call check(all(b(2:m - 1, 2:n - 1) == a(:m - 2, 2:n - 1) + 2 * a(3:, 2:n - 1) &
                   + 3 * a(2:m - 1, :n - 2) - a(2:m - 1, 3:)), 'a stencil')
    call check(s == sum(b), 'its sum')
  end subroutine

  subroutine ordered_sums(x, m, n)
    integer, intent(in) :: m, n
    real, intent(in) :: x(m, n)
    real :: s, got(n), want(n)
    integer :: i, j
    !$omp target teams distribute parallel do private(s)
    do j = 1, n
      s = 0
      do i = 1, m
        s = s + x(i, j)
      end do
      got(j) = s
    end do
    want = 0
    do i = 1, m
      want = want + x(i, :)
    end do
    call check(all(got == want), 'sums in order')
  end subroutine
end program
