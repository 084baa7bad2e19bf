// The parts of LLVM that nearly every file of the pass plugin uses, and their
// names without the namespace.

#ifndef XTEAM_LLVM_H
#define XTEAM_LLVM_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Error.h"

namespace xteam {
using namespace llvm;
using namespace llvm::PatternMatch;

/// The instructions of one kind, collected so that the caller may change them.
template <class Kind> SmallVector<Kind *> allOf(Function &F) {
  return map_to_vector(make_filter_range(instructions(F), IsaPred<Kind>),
                       [](Instruction &I) { return cast<Kind>(&I); });
}
} // namespace xteam

#endif
