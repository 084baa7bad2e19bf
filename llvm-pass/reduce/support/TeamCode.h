// The code of a kernel outside its parallel regions, and its variables.

#ifndef XTEAM_REDUCE_SUPPORT_TEAMCODE_H
#define XTEAM_REDUCE_SUPPORT_TEAMCODE_H

#include "llvm/IR/Instructions.h"

namespace xteam {

/// The kernel and the functions that clang outlined from it for `teams` and for
/// debug information, each before the one that it calls.
llvm::SmallVector<llvm::Function *> findTeamCode(llvm::Function &Kernel);

/// Whether `I` makes a variable, on the stack or where others can reach it.
bool isVariable(const llvm::Instruction &I);

/// The variables of that code through which threads talk. If all threads run
/// the code, each has its own, which is wrong. Of those off the stack, only the
/// ones that teams may talk through count.
llvm::SmallVector<llvm::Value *> findTalkedThrough(llvm::Function &Kernel);

} // namespace xteam

#endif
