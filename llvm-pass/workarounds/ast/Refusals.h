// Forms that clang would miscompile for a GPU, and that cannot be worked
// around.

#ifndef XTEAM_WORKAROUNDS_AST_REFUSALS_H
#define XTEAM_WORKAROUNDS_AST_REFUSALS_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

struct Refusal {
  const clang::Expr *Item;
  /// Names the cause and a way around it.
  llvm::StringRef Message;
};

using Refusals = llvm::SmallVector<Refusal, 0>;

Refusals checkReductions(const clang::OMPExecutableDirective &);

} // namespace xteam::workarounds::ast

#endif
