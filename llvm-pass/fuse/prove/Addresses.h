// Is an object's address observable? It is through any use but a load or store:
// a comparison, a cast to an integer, a call.

#ifndef XTEAM_FUSE_PROVE_ADDRESSES_H
#define XTEAM_FUSE_PROVE_ADDRESSES_H

#include "support/Accesses.h"

namespace xteam::fuse {

/// All accesses of `Object`, if no code can tell where it lies, and none of
/// them is atomic or volatile. The object may then be anywhere, or be a copy.
std::optional<SmallVector<Access>> plainAccessesOf(Value &Object);

/// Whether the address of one of `Variables` goes where other threads can read
/// it. They could not reach this thread's stack.
bool publishesAddress(Function &F, ArrayRef<WeakVH> Variables);

} // namespace xteam::fuse

#endif
