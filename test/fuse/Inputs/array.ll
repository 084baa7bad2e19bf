; Makes the item of reduction.ll an array of sums. The test defines its type.

define internal void @merge(ptr %to, ptr %from) {
entry:
  %end = getelementptr %item, ptr %to, i64 1
  br label %loop
loop:
  %left = phi ptr [ %to, %entry ], [ %next_left, %loop ]
  %right = phi ptr [ %from, %entry ], [ %next_right, %loop ]
  %value = load i32, ptr %right
  call void @add(ptr %left, i32 %value)
  %next_left = getelementptr i32, ptr %left, i64 1
  %next_right = getelementptr i32, ptr %right, i64 1
  %done = icmp eq ptr %next_left, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
