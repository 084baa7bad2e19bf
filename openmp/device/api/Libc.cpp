// Failures: the runtime's own, `assert`, and the `error` directive.

#include "support/Device.h"

using namespace xteam::device;

extern "C" {

#ifdef __NVPTX__
/// NVIDIA's driver prints this even though the kernel dies.
void __assertfail(const char *Message, const char *File, uint32_t Line,
                  const char *Function, size_t CharacterSize);
#endif

[[noreturn]] void __assert_fail([[maybe_unused]] const char *Condition,
                                [[maybe_unused]] const char *File,
                                [[maybe_unused]] uint32_t Line,
                                [[maybe_unused]] const char *Function) {
#ifdef __NVPTX__
  __assertfail(Condition, File, Line, Function, 1);
#endif
  __builtin_trap();
}

} // extern "C"

[[gnu::noinline]] void xteam::device::fail(const char *Message) {
  __assert_fail(Message, "xteam", 0, "the device runtime");
}
