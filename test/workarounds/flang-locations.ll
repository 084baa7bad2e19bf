; With -g, flang leaves other functions' debug locations in the helpers that it
; makes for a reduction, which have no debug information of their own.

; RUN: split-file %s %t
; RUN: %if flang %{ flang -fc1 -triple nvptx64-nvidia-cuda -fopenmp \
; RUN:   -fopenmp-is-target-device -debug-info-kind=standalone -emit-llvm %t/fault.f90 -o - \
; RUN:   | FileCheck %t/fault.f90 %}
; RUN: %opt -passes=xteam-flang-locations -S %t/input.ll | FileCheck %t/input.ll

;--- fault.f90
! CHECK:      define {{.*}}reduction_func"({{[^!]*$}}
! CHECK-NOT:  {{^}}}
! CHECK:      !dbg
subroutine add_up(total)
  integer :: total, i
  !$omp target teams distribute parallel do reduction(+:total)
  do i = 1, 99
    total = total + i
  end do
end subroutine

;--- input.ll
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define void @kernel(
; CHECK-NEXT:    call void @combine(), !dbg
define void @kernel() !dbg !4 {
  call void @combine(), !dbg !5
  ret void
}

; CHECK-LABEL: define internal void @combine(
; CHECK-NEXT:    ret void{{$}}
define internal void @combine() {
  ret void, !dbg !5
}

!llvm.ident = !{!0}
!0 = !{!"flang version 22"}
!llvm.module.flags = !{!1}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!llvm.dbg.cu = !{!2}
!2 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "a.f90", directory: "")
!4 = distinct !DISubprogram(name: "kernel", file: !3, spFlags: DISPFlagDefinition, unit: !2)
!5 = !DILocation(line: 3, scope: !4)
