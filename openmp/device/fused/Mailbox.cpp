// Tells the host that a kernel's work is done, a few microseconds before the
// driver would. The mailbox is pinned host memory, which the host polls.

#include "Group.h"
#include "KernelPlan.h"
#include "xteam/detail/grid.hpp"

using namespace xteam;

namespace {

XTEAM_DEVICE void post(uint64_t *Word, uint64_t Value) {
  __scoped_atomic_store_n(Word, Value, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
}

} // namespace

/// For the thread that has seen all writes of the kernel.
FUSED_ENTRY void __xteam_signal_end(uint64_t *Mailbox) {
  if (!Mailbox)
    return;
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_SYSTEM);
  post(Mailbox, 1);
}

/// For a kernel without a grid step. Every thread must call.
FUSED_ENTRY void __xteam_signal_when_all_end(uint64_t *Mailbox,
                                             uint32_t *Arrived,
                                             uint32_t Parts) {
  using namespace fused;
  if (Mailbox && isLastThread(Arrived, gridOfRows(Parts).size))
    __xteam_signal_end(Mailbox);
}

/// Each half shows its own arrival, so they need no order.
FUSED_ENTRY void __xteam_mail_word(uint64_t *Mailbox, uint32_t Index,
                                   uint64_t Word) {
  post(Mailbox + 2 * Index, abi::MailboxMark | (Word & UINT32_MAX));
  post(Mailbox + 2 * Index + 1, abi::MailboxMark | Word >> 32);
}
