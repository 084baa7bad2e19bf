; A scalar that the kernel only reads may come as an argument of the launch. The
; result takes the first carried word, and this input the second.

; RUN: %with_sum | %fuse | FileCheck %s
; RUN: %with_sum | env XTEAM_DISABLE=carry-inputs %fuse \
; RUN:   | FileCheck %s --check-prefix=OFF \
; RUN:       --implicit-check-not='{{carried1|=input}}'

; CHECK: define {{.*}} @kernel_xteam_{{.*}}, i64 %carried1)
; CHECK: [[CARRIED:%.+]] = trunc i64 %carried1 to i32
; CHECK: phi i32 {{.*}}[ [[CARRIED]],
; CHECK: "xteam-plan"="{{.*}} argument=input,1,0,4,1,

; OFF: define {{.*}} @kernel_xteam_
; OFF: load i32, ptr %in

define internal void @body(i64 %i, ptr %out, ptr %in, i64 %n) {
  %value = load i32, ptr %in
  %index = trunc i64 %i to i32
  %product = mul i32 %value, %index
  call void @add(ptr %out, i32 %product)
  ret void
}
