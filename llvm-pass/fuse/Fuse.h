// xteam-reduce *fuses* each kernel that has a distribute loop: it makes it one
// loop over all threads, followed by one team step and one grid step.

#ifndef XTEAM_FUSE_FUSE_H
#define XTEAM_FUSE_FUSE_H

#include "support/Pipeline.h"

namespace xteam::fuse {

void fuseKernels(Module &M, const PassContext &Context);

enum class Detail {
  /// Each kernel's loops, facts, mapping, items and plan, or its refusal.
  Decisions,
  /// The same, and its code after each stage.
  Stages,
};

/// Fuses the kernels of a copy of `M`, and prints what happens.
void printKernels(const Module &M, Detail Wanted, raw_ostream &Out);

} // namespace xteam::fuse

#endif
