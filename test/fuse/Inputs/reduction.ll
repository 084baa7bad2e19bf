; A team that runs @loop with a private copy of *%out, which has the type %item.
; The copies are reduced with @merge, within each team and then across teams.

define internal void @team(ptr %out, ptr %in, i64 %n) {
  %of_team = alloca %item
  %list = alloca [1 x ptr]
  call void @clear(ptr %of_team)
  call void @parallel(ptr @region, ptr %of_team, ptr %in, i64 %n)
  store ptr %of_team, ptr %list
  %answer = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr null, ptr null, i32 1024, i64 4, ptr %list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr null, ptr null, ptr null, ptr null, ptr null)
  %merges = icmp eq i32 %answer, 1
  br i1 %merges, label %merge, label %exit
merge:
  call void @merge(ptr %out, ptr %of_team)
  br label %exit
exit:
  ret void
}

define internal void @region(ptr %0, ptr %1, ptr %of_team, ptr %in, i64 %n) {
  %of_thread = alloca %item
  %list = alloca [1 x ptr]
  call void @clear(ptr %of_thread)
  call void @loop(ptr %of_thread, ptr %in, i64 %n)
  store ptr %of_thread, ptr %list
  %answer = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr null)
  %merges = icmp eq i32 %answer, 1
  br i1 %merges, label %merge, label %exit
merge:
  call void @merge(ptr %of_team, ptr %of_thread)
  br label %exit
exit:
  ret void
}

define internal void @clear(ptr %copy) {
  call void @llvm.memset(ptr %copy, i8 0, i64 ptrtoint (ptr getelementptr (%item, ptr null, i64 1) to i64), i1 false)
  ret void
}

; The pass only looks for the combiner in this helper. It knows both by name.
define internal void @_omp_reduction_shuffle_and_reduce_func(ptr %mine, ptr %theirs) {
  call void @"kernel_omp$reduction$reduction_func"(ptr %mine, ptr %theirs)
  ret void
}

define internal void @"kernel_omp$reduction$reduction_func"(ptr %mine, ptr %theirs) {
  %to = load ptr, ptr %mine
  %from = load ptr, ptr %theirs
  call void @merge(ptr %to, ptr %from)
  ret void
}

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare i32 @__kmpc_nvptx_teams_reduce_nowait_v2(ptr, ptr, i32, i64, ptr, ptr, ptr, ptr, ptr, ptr, ptr)
