! An assumed-shape array's descriptor travels with the launch, with its base
! address translated, whether or not the data is on the device already.
! REQUIRES: flang
! RUN: %fc_sim --offload-arch=gfx90a -O1 %s -o %t
! RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s
! CHECK-COUNT-3: pinned=1/1 inputs=1
program descriptors
  implicit none
  integer :: values(100)
  values = 2
  if (total(values) /= 200) error stop 1
  !$omp target data map(to: values)
  values = -1
  if (total(values) /= 200) error stop 2
  if (total(values(11:30)) /= 40) error stop 3
  !$omp end target data
contains
  function total(x) result(s)
    integer, intent(in) :: x(:)
    integer :: s, i
    s = 0
    !$omp target teams distribute parallel do reduction(+:s)
    do i = 1, size(x)
      s = s + x(i)
    end do
  end function
end program
