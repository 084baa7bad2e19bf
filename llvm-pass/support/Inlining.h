// Brings the code that a kernel calls into sight.

#ifndef XTEAM_SUPPORT_INLINING_H
#define XTEAM_SUPPORT_INLINING_H

#include "LLVM.h"

namespace xteam {

/// Inlines what `F` calls, transitively. It leaves maths, recursion, `noinline`
/// functions, and what would take long to compile or enlarge the stack.
void inlineCallees(Function &F);

} // namespace xteam

#endif
