; A kernel that runs @team, and a function for each construct that a test may
; use there. All hand on the same variables: %out, %in and the trip count %n.

target triple = "nvptx64-nvidia-cuda"

%variables = type { ptr, ptr, ptr }
%settings = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }

define weak_odr ptx_kernel void @kernel(ptr %launch, ptr %out, ptr %in, i64 %n) "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @kernel_kernel_environment, ptr %launch)
  %runs = icmp eq i32 %thread, -1
  br i1 %runs, label %run, label %exit
run:
  call void @team(ptr %out, ptr %in, i64 %n)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define internal void @pack(ptr %variables, ptr %out, ptr %in, i64 %n) {
  store ptr %out, ptr %variables
  %second = getelementptr ptr, ptr %variables, i64 1
  store ptr %in, ptr %second
  %third = getelementptr ptr, ptr %variables, i64 2
  %word = inttoptr i64 %n to ptr
  store ptr %word, ptr %third
  ret void
}

; `parallel`. The region takes two unused pointers before the variables.
define internal void @parallel(ptr %region, ptr %out, ptr %in, i64 %n) {
  %variables = alloca [3 x ptr]
  call void @pack(ptr %variables, ptr %out, ptr %in, i64 %n)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr %region, ptr null, ptr %variables, i64 3, i32 0)
  ret void
}

; `distribute parallel for` around @body, as flang emits it. A chunk size of
; zero stands for no `schedule` clause.
define internal void @distribute_for(ptr %out, ptr %in, i64 %n, i32 %chunk) {
  %variables = alloca %variables
  call void @pack(ptr %variables, ptr %out, ptr %in, i64 %n)
  %trips = trunc i64 %n to i32
  call void @__kmpc_distribute_for_static_loop_4u(ptr null, ptr @call_body, ptr %variables, i32 %trips, i32 0, i32 0, i32 %chunk, i8 0)
  ret void
}

; `for` around @body.
define internal void @for(ptr %out, ptr %in, i64 %n) {
  %variables = alloca %variables
  call void @pack(ptr %variables, ptr %out, ptr %in, i64 %n)
  %trips = trunc i64 %n to i32
  call void @__kmpc_for_static_loop_4u(ptr null, ptr @call_body, ptr %variables, i32 %trips, i32 0, i32 0, i8 0)
  ret void
}

define internal void @call_body(i32 %index, ptr %variables) {
  %i = zext i32 %index to i64
  %out = load ptr, ptr %variables
  %second = getelementptr ptr, ptr %variables, i64 1
  %in = load ptr, ptr %second
  %third = getelementptr ptr, ptr %variables, i64 2
  %word = load ptr, ptr %third
  %n = ptrtoint ptr %word to i64
  call void @body(i64 %i, ptr %out, ptr %in, i64 %n)
  ret void
}

; *%to += %value
define internal void @add(ptr %to, i32 %value) {
  %old = load i32, ptr %to
  %new = add i32 %old, %value
  store i32 %new, ptr %to
  ret void
}

; %array[%i]
define internal i32 @element(ptr %array, i64 %i) {
  %address = getelementptr inbounds i32, ptr %array, i64 %i
  %value = load i32, ptr %address
  ret i32 %value
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @__kmpc_distribute_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i32, i8)
declare void @__kmpc_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i8)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}

