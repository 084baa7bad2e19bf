// Tells a variable through which threads talk from a temporary that a program
// forgot to make private. Such a program has a race, but works as long as each
// thread keeps the copy that clang gives it.

#ifndef XTEAM_WORKAROUNDS_AST_SHARING_H
#define XTEAM_WORKAROUNDS_AST_SHARING_H

#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace xteam::ast {

/// A target construct, and those directly inside it that only spread its body
/// over teams and threads.
llvm::SmallVector<const clang::OMPExecutableDirective *>
findNest(const clang::OMPExecutableDirective &Target);

/// Adds the variables that `S` uses for more than their values.
void findWrites(const clang::Stmt &S,
                llvm::SmallPtrSetImpl<const clang::Decl *> &Written);

/// The variables that one thread may write for another to read, without a race.
llvm::SmallPtrSet<const clang::Decl *, 8>
findOrderedWrites(llvm::ArrayRef<const clang::OMPExecutableDirective *> Nest);

} // namespace xteam::ast

#endif
