// Forms that clang would miscompile for a GPU, and that cannot be mended.

#ifndef XTEAM_FRONTEND_REFUSALS_H
#define XTEAM_FRONTEND_REFUSALS_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::frontend {

struct Refusal {
  const clang::Expr *Item;
  /// Names the cause and a way around it.
  llvm::StringRef Message;
};

using Refusals = llvm::SmallVector<Refusal, 0>;

Refusals checkReductions(const clang::OMPExecutableDirective &);

} // namespace xteam::frontend

#endif
