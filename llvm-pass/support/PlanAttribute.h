// What the device's compile tells the host's about a kernel. It travels in the
// kernel's attributes and name, in the bitcode that the host object embeds.

#ifndef XTEAM_SUPPORT_PLANATTRIBUTE_H
#define XTEAM_SUPPORT_PLANATTRIBUTE_H

#include "KernelPlan.h"
#include "LLVM.h"
#include "ReducedItems.h"

namespace xteam {

/// `shape=grid team-bytes=8 ...`, without the fields that are zero.
std::string toText(const abi::KernelPlan &Plan);

void attachPlan(Function &Kernel, const abi::KernelPlan &Plan);
std::optional<abi::KernelPlan> attachedPlan(const Function &Kernel);
bool isFused(const Function &Kernel);

/// Zero for a kernel that reduces into nothing mapped.
abi::ReducedItems reducedItems(const Function &Kernel);
void addReducedItems(Function &Kernel, abi::ReducedItems Items);

/// A name that differs wherever the launch must. Objects that hold the same
/// template's kernel, built with different options, then keep one each.
std::string fusedName(StringRef Original, const abi::KernelPlan &Plan);

/// What ends the name of a kernel that other units must not share, or nothing.
StringRef unitSuffix(const Function &Kernel);

/// The name that the compiler gave it, by which the host's code knows it.
StringRef originalName(const Function &Kernel);

} // namespace xteam

#endif
