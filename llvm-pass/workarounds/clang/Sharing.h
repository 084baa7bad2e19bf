// Lets the threads of an SPMD kernel use one copy of some local variables.

#ifndef XTEAM_WORKAROUNDS_CLANG_SHARING_H
#define XTEAM_WORKAROUNDS_CLANG_SHARING_H

#include "LLVM.h"

namespace xteam::workarounds {

/// The size of the local variable that `Address` points into. One of run-time
/// length counts as too large to share.
uint64_t bytesAt(const Use &Address);

/// For the length of a call that all threads make, points `Addresses` at a copy
/// of the first thread's variables in shared memory. If that is too small, the
/// team gets one thread instead.
void shareDuring(CallInst &Call, ArrayRef<Use *> Addresses);

} // namespace xteam::workarounds

#endif
