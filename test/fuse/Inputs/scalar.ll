; Makes the item of reduction.ll a sum of integers.

%item = type { i32 }

define internal void @merge(ptr %to, ptr %from) {
  %value = load i32, ptr %from
  call void @add(ptr %to, i32 %value)
  ret void
}
