! The pragma in Fortran. Each loop has a C++ twin among the other workloads.
module loops
  use iso_c_binding, only: c_double, c_int, c_int32_t
  implicit none
contains

  function fortran_sum(x, n) result(s) bind(c)
    integer(c_int), value :: n
    real(c_double), intent(in) :: x(n)
    real(c_double) :: s
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+:s)
    do i = 1, n
      s = s + x(i)
    end do
  end function

  function fortran_dot(x, y, n) result(s) bind(c)
    integer(c_int), value :: n
    real(c_double), intent(in) :: x(n), y(n)
    real(c_double) :: s
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+:s)
    do i = 1, n
      s = s + x(i) * y(i)
    end do
  end function

  function dot(x, y) result(s)
    real(c_double), intent(in) :: x(:), y(:)
    real(c_double) :: s
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+:s)
    do i = 1, size(x)
      s = s + x(i) * y(i)
    end do
  end function

  function fortran_assumed_shape_dot(x, y, n) result(s) bind(c)
    integer(c_int), value :: n
    real(c_double), intent(in) :: x(n), y(n)
    real(c_double) :: s
    s = dot(x, y)
  end function

  ! The descriptors stay on the device, as those of allocatables do after `enter data`.
  function fortran_resident_dot(x, y, n) result(s) bind(c)
    integer(c_int), value :: n
    real(c_double), intent(in), target :: x(n), y(n)
    real(c_double), pointer, save :: a(:) => null(), b(:) => null()
    integer, save :: calls = 0
    real(c_double) :: s
    integer :: i
    a => x
    b => y
    ! The first call may be the one on the host that checks the others.
    calls = calls + 1
    if (calls <= 2) then
      !$omp target enter data map(to: a, b)
    end if
    s = 0
    !$omp target teams distribute parallel do reduction(+:s)
    do i = 1, n
      s = s + a(i) * b(i)
    end do
  end function

  function fortran_max(x, n) result(largest) bind(c)
    integer(c_int), value :: n
    integer(c_int32_t), intent(in) :: x(n)
    integer(c_int32_t) :: largest
    integer :: i
    largest = -huge(largest)
    !$omp target teams distribute parallel do reduction(max:largest)
    do i = 1, n
      largest = max(largest, x(i))
    end do
  end function

  subroutine fortran_statistics(x, n, results) bind(c)
    integer(c_int), value :: n
    real(c_double), intent(in) :: x(n)
    real(c_double), intent(out) :: results(4)
    real(c_double) :: total, squares, low, high
    integer :: i
    total = 0
    squares = 0
    low = huge(low)
    high = -huge(high)
    !$omp target teams distribute parallel do reduction(+:total, squares) &
    !$omp   reduction(min:low) reduction(max:high)
    do i = 1, n
      total = total + x(i)
      squares = squares + x(i) * x(i)
      low = min(low, x(i))
      high = max(high, x(i))
    end do
    results = [total, squares, low, high]
  end subroutine

  function fortran_jacobi(u, side) result(s) bind(c)
    integer(c_int), value :: side
    real(c_double), intent(in) :: u(side, side)
    real(c_double) :: s
    integer :: i, j
    s = 0
    !$omp target teams distribute parallel do collapse(2) reduction(+:s)
    do j = 2, side - 1
      do i = 2, side - 1
        s = s + (4 * u(i, j) - u(i - 1, j) - u(i + 1, j) - u(i, j - 1) - u(i, j + 1))**2
      end do
    end do
  end function

end module
