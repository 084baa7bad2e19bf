// The passes that tie the host's launches to what became of their kernels.

#ifndef XTEAM_HOST_HOST_H
#define XTEAM_HOST_HOST_H

#include "LLVM.h"

namespace xteam::host {

/// On the device: notes on each kernel where the original items of its
/// reductions are. It reads the reduction calls, so it comes before fusing.
void noteReducedItems(Module &M);

/// Sends the launches of kernels that have a plan to the host library, and has
/// each launch claim the items that it reduces into.
void redirectLaunches(Module &M);

/// Counts the calls that may map or overwrite a Fortran descriptor behind the
/// host library's back; see __xteam_map_changes.
void countMapChanges(Module &M);

} // namespace xteam::host

#endif
