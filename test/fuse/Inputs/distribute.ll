; A team that runs `distribute` around @row, as flang emits it.

define internal void @team(ptr %out, ptr %in, i64 %n) {
  %variables = alloca %variables
  call void @pack(ptr %variables, ptr %out, ptr %in, i64 %n)
  %trips = trunc i64 %n to i32
  call void @__kmpc_distribute_static_loop_4u(ptr null, ptr @call_row, ptr %variables, i32 %trips, i32 0, i8 0)
  ret void
}

define internal void @call_row(i32 %index, ptr %variables) {
  %i = zext i32 %index to i64
  %out = load ptr, ptr %variables
  %second = getelementptr ptr, ptr %variables, i64 1
  %in = load ptr, ptr %second
  %third = getelementptr ptr, ptr %variables, i64 2
  %word = load ptr, ptr %third
  %n = ptrtoint ptr %word to i64
  call void @row(i64 %i, ptr %out, ptr %in, i64 %n)
  ret void
}

declare void @__kmpc_distribute_static_loop_4u(ptr, ptr, ptr, i32, i32, i8)
