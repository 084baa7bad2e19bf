// Brings the code that a kernel calls into sight.

#ifndef XTEAM_REDUCE_SUPPORT_INLINING_H
#define XTEAM_REDUCE_SUPPORT_INLINING_H

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace xteam {

/// Variables of this size or more must not add up on the stack when their
/// functions are inlined. Smaller ones mostly become registers.
inline constexpr uint64_t LargeVariableBytes = 64;

/// Inlines what `F` calls, transitively. It leaves maths, recursion, `noinline`
/// functions, and what would take long to compile or enlarge the stack.
void inlineCallees(llvm::Function &F);

} // namespace xteam

#endif
