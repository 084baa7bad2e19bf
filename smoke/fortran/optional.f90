! A kernel can tell a present optional argument by its address.
! FUSED: 1
include 'smoke.inc'

program optional_argument
  use smoke
  implicit none

  call check(total(1000, 3d0) == 3000, 'a present argument')
  call finish()
contains
  function total(n, scale) result(s)
    integer, intent(in) :: n
    real(8), intent(in), optional :: scale
    real(8) :: s
    integer :: i
    s = 0
    !$omp target teams distribute parallel do reduction(+: s) map(to: scale)
    do i = 1, n
      if (present(scale)) then
        s = s + scale
      else
        s = s + 1
      end if
    end do
  end function
end program
