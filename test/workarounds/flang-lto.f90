! Flang has no -foffload-lto, and hands NVPTX code to ptxas even with -flto. So
! the link gets no bitcode to optimise together with the device runtime.

! REQUIRES: flang
! RUN: not flang -### -c -fopenmp -foffload-lto %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=OPTION
! OPTION: unknown argument: '-foffload-lto'

! RUN: flang -### -c -fopenmp --offload-arch=sm_90 -nogpulib -flto %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=FAULT
! FAULT: "-triple" "nvptx64-nvidia-cuda" "-S"
! FAULT: ptxas"

! RUN: %fc_sim --offload-arch=sm_90 -c %s -o %t.o
! RUN: llvm-objdump --offloading %t.o | FileCheck %s
! CHECK:      kind llvm ir
! CHECK-NEXT: arch sm_90

subroutine clear(x)
  !$omp declare target
  integer :: x
  x = 0
end subroutine
