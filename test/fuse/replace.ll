; The fused kernel takes the original's place under a new name, with more
; parameters and its plan. It is SPMD, although the original was not.

; RUN: %with_main_thread | %fuse \
; RUN:   | FileCheck %s --implicit-check-not='@kernel{{[(]|_kernel}}'

; CHECK: @entry = constant ptr @[[NAME:kernel_xteam_[0-9a-f]+]]
; CHECK: @[[NAME]]_kernel_environment = {{.*}} %settings { i8 0, i8 0, i8 2, i32 1, i32 1024,
; CHECK: define weak_odr ptx_kernel void @[[NAME]](ptr %launch, ptr %out, ptr %in, i64 %n,
; CHECK-SAME: %zeroed, {{.*}} %slots, ptr %mailbox, i64 %flags) [[ATTRIBUTES:#[0-9]+]]
; CHECK: attributes [[ATTRIBUTES]] = {{.*}} "xteam-plan"="shape=grid {{.*}} max-threads=1024 {{.*}} variables=3{{[ "]}}

@entry = constant ptr @kernel

define internal void @team(ptr %out, ptr %in, i64 %n) {
  call void @parallel(ptr @region, ptr %out, ptr %in, i64 %n)
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 0)
  ret void
}

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = call i32 @element(ptr %in, i64 %i)
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %value, ptr %to
  ret void
}
