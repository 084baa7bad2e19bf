! A clause that stands only on the loop reduces across teams too.

! RUN: %fc_sim --offload-arch=gfx90a -c %s -o %t.o \
! RUN:   -Rpass=xteam-reduce 2>&1 | FileCheck %s

subroutine whole(total)
  real(8) :: total
  ! CHECK: :[[@LINE+1]]:{{.*}} 8 bytes reduced in one team step and one grid step
  !$omp target teams map(total)
  !$omp distribute parallel do reduction(+: total)
  do i = 1, 1000
    total = total + i
  end do
  !$omp end target teams
end subroutine
