; Makes the kernel SPMD: all threads run @team.

@kernel_exec_mode = weak protected constant i8 2
@kernel_kernel_environment = weak_odr protected constant { %settings, ptr, ptr } {
  %settings { i8 0, i8 0, i8 2, i32 1, i32 128, i32 0, i32 0, i32 4, i32 1024 },
  ptr null, ptr null }
