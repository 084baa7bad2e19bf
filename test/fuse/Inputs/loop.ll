; The loop of reduction.ll, without a schedule.

define internal void @loop(ptr %out, ptr %in, i64 %n) {
  call void @distribute_for(ptr %out, ptr %in, i64 %n, i32 0)
  ret void
}
