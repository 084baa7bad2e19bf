// Stops a kernel, and says why.

#include "support/Device.h"

extern "C" {

#ifdef __NVPTX__
/// NVIDIA's driver prints this even though the kernel dies.
void __assertfail(const char *Message, const char *File, uint32_t Line,
                  const char *Function, size_t CharacterSize);
#else
struct Failure {
  const char *Message, *File, *Function;
  uint32_t Line;
};

/// AMD's driver reports only that a kernel trapped. A debugger finds why here.
[[gnu::used]] Failure __xteam_failure;

/// The optimiser must leave its callers alone, so that the body can be
/// replaced.
[[gnu::used, gnu::weak]] void __assertfail(const char *Message,
                                           const char *File, uint32_t Line,
                                           const char *Function, size_t) {
  __xteam_failure = {Message, File, Function, Line};
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_SYSTEM);
}
#endif

} // extern "C"

[[gnu::noinline]] void xteam::device::fail(const char *Message,
                                           const char *File, uint32_t Line,
                                           const char *Function) {
  __assertfail(Message, File, Line, Function, 1);
  __builtin_trap();
}

/// The table of an abstract class names this.
extern "C" void __cxa_pure_virtual() {
  xteam::device::fail("a pure virtual function was called");
}
