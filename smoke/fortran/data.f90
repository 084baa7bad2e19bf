! Reductions over explicit-shape, assumed-shape and allocatable arrays.
! FUSED: 4
include 'smoke.inc'

program data
  use smoke
  implicit none
  integer, parameter :: n = 5003, side = 47
  real(8), allocatable :: a(:), grid(:, :)
  real(8) :: total, residual
  integer :: i, j

  allocate (a(n), grid(0:side, 0:side))
  a = [(mod(i, 13) - 4, i = 1, n)]
  grid = reshape([(mod(i * i, 17), i = 1, size(grid))], shape(grid))

  call check(explicit_shape(n, a) == sum(a), 'explicit shape')
  call check(assumed_shape(a, a) == sum(a * a), 'assumed shape')

  total = 7
  !$omp target data map(to: a)
  !$omp target teams distribute parallel do reduction(+: total)
  do i = n, 1, -3
    total = total + a(i)
  end do
  !$omp end target data
  call check(total == 7 + sum(a(n:1:-3)), 'allocatable')

  residual = 0
  !$omp target teams distribute parallel do collapse(2) reduction(+: residual) map(to: grid)
  do j = 1, side - 1
    do i = 1, side - 1
      residual = residual + (grid(i - 1, j) + grid(i, j + 1) - 2 * grid(i, j))**2
    end do
  end do
  call check(residual == sum((grid(:side - 2, 1:side - 1) + grid(1:side - 1, 2:) &
                              - 2 * grid(1:side - 1, 1:side - 1))**2), 'collapse')
  call finish()
contains
  real(8) function explicit_shape(length, x) result(s)
    integer, intent(in) :: length
    real(8), intent(in) :: x(length)
    integer :: k
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) map(to: x)
    do k = 1, length
      s = s + x(k)
    end do
  end function

  real(8) function assumed_shape(x, y) result(s)
    real(8), intent(in) :: x(:), y(:)
    integer(8) :: k
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) map(to: x, y)
    do k = 1, size(x, kind=8)
      s = s + x(k) * y(k)
    end do
  end function
end program
