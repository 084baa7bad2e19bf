; Makes the kernel generic: a main thread runs @team.

@kernel_exec_mode = weak protected constant i8 1
@kernel_kernel_environment = weak_odr protected constant { %settings, ptr, ptr } {
  %settings { i8 1, i8 0, i8 1, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 },
  ptr null, ptr null }
