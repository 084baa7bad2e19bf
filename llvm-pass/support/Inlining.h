// Brings the code that a kernel calls into sight.

#ifndef XTEAM_SUPPORT_INLINING_H
#define XTEAM_SUPPORT_INLINING_H

namespace llvm {
class Function;
} // namespace llvm

namespace xteam {

/// Inlines what `F` calls, transitively. It leaves maths, recursion, `noinline`
/// functions, and what would take long to compile or enlarge the stack.
void inlineCallees(llvm::Function &F);

} // namespace xteam

#endif
