; The threads of a team update a histogram in shared memory, in place of a
; private copy each.

; RUN: %with_array | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='alloca [256 x i32]'
; RUN: %with_array | env XTEAM_DISABLE=bins %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF \
; RUN:       --implicit-check-not=@__xteam_bin_update

; CHECK: define {{.*}} @kernel_xteam_
; CHECK: call void @__xteam_bin_update({{.*}}ptr addrspace(3) @xteam_bins
; CHECK: "xteam-plan"="{{.*}} bin-bytes=1024

; OFF: define {{.*}} @kernel_xteam_
; OFF: alloca [256 x i32]
; OFF: "xteam-plan"="{{.*}} team-bytes=1024

%item = type [256 x i32]

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %key = call i32 @element(ptr %in, i64 %i)
  %count = getelementptr inbounds i32, ptr %out, i32 %key
  call void @add(ptr %count, i32 1)
  ret void
}
