// Turns a kernel's arithmetic into formulas that the host can evaluate.

#ifndef XTEAM_SUPPORT_FORMULAS_H
#define XTEAM_SUPPORT_FORMULAS_H

#include "Formula.h"
#include "LLVM.h"

namespace xteam {

/// For a guess at `V` where `Index`, if any, is zero. Overflows are ignored.
/// Empty unless the kernel computes `V` from its variables in a few steps.
abi::Formula estimateOf(Value *V, const Value *Index = nullptr);

/// Empty unless `V`, of 32 bits, is a constant or one of the variables.
abi::Formula exactFormulaOf(Value *V);

} // namespace xteam

#endif
