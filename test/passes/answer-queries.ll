; The runtime's queries become true only in functions that can reach a routine of
; the kind in question. State that no function needs any more is removed.

; RUN: %opt -passes=xteam-answer-queries -S %s \
; RUN:   | FileCheck %s --implicit-check-not=@state --implicit-check-not=@__kmpc_may

target triple = "nvptx64-nvidia-cuda"

@state = internal addrspace(3) global i32 undef

; CHECK-LABEL: define void @asks_level(
; CHECK-NEXT: call void @answers(i1 true, i1 false)
define void @asks_level() {
  %level = call i1 @__kmpc_may_ask_level()
  %settings = call i1 @__kmpc_may_use_settings()
  call void @answers(i1 %level, i1 %settings)
  call void @callee()
  ret void
}

define void @callee() {
  call i32 @omp_get_level()
  ret void
}

; CHECK-LABEL: define void @uses_settings(
; CHECK-NEXT: call void @answers(i1 false, i1 true)
define void @uses_settings() {
  %level = call i1 @__kmpc_may_ask_level()
  %settings = call i1 @__kmpc_may_use_settings()
  call void @answers(i1 %level, i1 %settings)
  call void @omp_set_num_threads(i32 4)
  ret void
}

; CHECK-LABEL: define void @needs_no_state(
define void @needs_no_state() {
  %level = call i1 @__kmpc_may_ask_level()
  br i1 %level, label %keep, label %done
keep:
  store i32 1, ptr addrspace(3) @state
  br label %done
done:
  ret void
}

declare i1 @__kmpc_may_ask_level()
declare i1 @__kmpc_may_use_settings()
declare void @answers(i1, i1)
declare i32 @omp_get_level()
declare void @omp_set_num_threads(i32)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
