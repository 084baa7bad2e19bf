! A descriptor that is on the device travels with the launch too, as long as
! flang's copy of it would change nothing there.
! REQUIRES: flang
! RUN: %fc_sim --offload-arch=gfx90a -O1 -fopenmp-version=52 %s -o %t
! RUN: XTEAM_TRACE=1 %t 2>&1 | FileCheck %s
program resident_descriptors
  implicit none
  integer, target :: values(100)
  integer, pointer :: view(:)
  values = 2
  view => values
  !$omp target enter data map(to: view)

  ! CHECK:      inputs=0
  ! CHECK-NEXT: inputs=1
  if (total() /= 200) error stop 1
  if (total() /= 200) error stop 2

  ! CHECK-NEXT: inputs=0
  ! CHECK-NEXT: inputs=1
  view => values(11:30)
  if (total() /= 40) error stop 3
  if (total() /= 40) error stop 4

  ! Another construct changes the device's copy, and the host's changes back.
  ! CHECK-NEXT: inputs=0
  view => values
  !$omp target map(view)
  view(11) = 3
  !$omp end target
  view => values(11:30)
  if (total() /= 41) error stop 5

  ! This copies the descriptor back.
  !$omp target update from(view)
  if (size(view) /= 20 .or. view(1) /= 3) error stop 6
contains
  integer function total()
    integer :: i, s
    s = 0
    !$omp target teams distribute parallel do reduction(+:s) map(present, alloc: view)
    do i = 1, size(view)
      s = s + view(i)
    end do
    total = s
  end function
end program
