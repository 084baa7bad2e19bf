! Extremes of infinite values, a clause that stands only on the loop, and a
! constant that is mapped as an argument.
! FUSED: 3
include 'smoke.inc'

program inherited
  use smoke
  implicit none
  real(8), parameter :: table(4) = [1, 2, 3, 4]
  real(8) :: low(100), top, tops(3), infinity
  real :: bottom
  complex :: turned
  integer :: i, count

  infinity = transfer(shiftl(2047_8, 52), infinity)
  low = -infinity
  top = -infinity
  tops = -infinity
  bottom = real(infinity)
  !$omp target teams distribute parallel do &
  !$omp reduction(max: top, tops) reduction(min: bottom)
  do i = 1, 100
    top = max(top, low(i))
    tops(2) = max(tops(2), real(i, 8))
    bottom = min(bottom, real(-low(i)))
  end do
  call check(top == -infinity .and. bottom == infinity, "scalars")
  call check(all(tops == [-infinity, 100.0_8, -infinity]), "array")

  !$omp parallel do reduction(max: top, tops) num_threads(2)
  do i = 1, 100
    top = max(top, low(i))
  end do
  call check(top == -infinity .and. tops(1) == -infinity, "on the host")

  count = 5
  turned = 0
  !$omp target teams map(count, turned, top) num_teams(8)
  !$omp distribute parallel do reduction(+: count, turned) reduction(max: top)
  do i = 1, 3000
    count = count + 1
    turned = turned + (0, 1)
    top = max(top, real(i, 8))
  end do
  !$omp end target teams
  call check(count == 3005 .and. turned == (0, 3000) .and. top == 3000, "teams")

  call check(total(table) == 10, "constant argument")
  call finish()
contains
  real(8) function total(values)
    real(8), intent(in) :: values(4)
    real(8) :: running
    integer :: j

    running = 0
    !$omp target teams distribute parallel do reduction(+: running)
    do j = 1, 4
      running = running + values(j)
    end do
    total = running
  end function
end program
