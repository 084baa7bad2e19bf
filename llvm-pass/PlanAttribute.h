// A kernel's plan travels from the device compile to the host compile as an
// attribute of the kernel, in the bitcode that the host object embeds.

#ifndef XTEAM_PLANATTRIBUTE_H
#define XTEAM_PLANATTRIBUTE_H

#include "KernelPlan.h"
#include "llvm/IR/Function.h"

#include <optional>

namespace xteam {

void attachPlan(llvm::Function &Kernel, const abi::KernelPlan &Plan);

std::optional<abi::KernelPlan> attachedPlan(const llvm::Function &Kernel);

/// A name that differs wherever the launch must. Objects that hold the same
/// template's kernel, built with different options, then keep one each.
std::string rewrittenName(llvm::StringRef Original,
                          const abi::KernelPlan &Plan);

/// What ends the name of a kernel that other units must not share, or nothing.
llvm::StringRef unitSuffix(const llvm::Function &Kernel);

/// The name that the compiler gave it, by which the host's code knows it.
llvm::StringRef originalName(const llvm::Function &Kernel);

} // namespace xteam

#endif
