; A team that waits for an earlier iteration gets one block of iterations, which
; the chunk size -1 stands for. Each team also stays one of the hardware's.

; RUN: %with_teams | %fuse | FileCheck %s

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: [[END:%.+]] = call i64 @__xteam_chunk_start(i64 %{{[^,]+}}, i64 -1,
; CHECK: [[FIRST:%.+]] = call i64 @__xteam_chunk_start(i64 %{{[^,]+}}, i64 -1,
; CHECK: [[I:%.+]] = phi i64 [ [[FIRST]],
; CHECK: add i64 [[I]], 1{{$}}
; CHECK: icmp ult i64 [[I]], [[END]]
; CHECK: load atomic
; CHECK: "xteam-plan"="{{.*}} max-threads=1 {{.*}}"

define internal void @row(i64 %i, ptr %out, ptr %in, i64 %n) {
entry:
  %flag = getelementptr inbounds i32, ptr %out, i64 %i
  br label %wait
wait:
  %ready = load atomic i32, ptr %flag acquire, align 4
  %waits = icmp eq i32 %ready, 0
  br i1 %waits, label %wait, label %exit
exit:
  %next = getelementptr inbounds i32, ptr %flag, i64 1
  store atomic i32 1, ptr %next release, align 4
  ret void
}

declare void @body(i64, ptr, ptr, i64)
