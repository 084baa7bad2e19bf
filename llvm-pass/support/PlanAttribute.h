// What the device's compile tells the host's about a kernel. It travels in the
// kernel's attributes and name, in the bitcode that the host object embeds.

#ifndef XTEAM_SUPPORT_PLANATTRIBUTE_H
#define XTEAM_SUPPORT_PLANATTRIBUTE_H

#include "KernelPlan.h"
#include "ReducedItems.h"
#include "llvm/IR/Function.h"

namespace xteam {

/// `shape=grid team-bytes=8 ...`, without the fields that are zero.
std::string toText(const abi::KernelPlan &Plan);

void attachPlan(llvm::Function &Kernel, const abi::KernelPlan &Plan);
std::optional<abi::KernelPlan> attachedPlan(const llvm::Function &Kernel);
bool isFused(const llvm::Function &Kernel);

/// Zero for a kernel that reduces into nothing mapped.
abi::ReducedItems reducedItems(const llvm::Function &Kernel);
void addReducedItems(llvm::Function &Kernel, abi::ReducedItems Items);

/// A name that differs wherever the launch must. Objects that hold the same
/// template's kernel, built with different options, then keep one each.
std::string fusedName(llvm::StringRef Original, const abi::KernelPlan &Plan);

/// What ends the name of a kernel that other units must not share, or nothing.
llvm::StringRef unitSuffix(const llvm::Function &Kernel);

/// The name that the compiler gave it, by which the host's code knows it.
llvm::StringRef originalName(const llvm::Function &Kernel);

} // namespace xteam

#endif
