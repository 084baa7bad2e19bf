// The identities and combiners that clang gives to reduction items.

#ifndef XTEAM_FRONTEND_REDUCTIONS_H
#define XTEAM_FRONTEND_REDUCTIONS_H

#include "clang/AST/StmtOpenMP.h"

namespace clang {
class Sema;
} // namespace clang

namespace xteam::frontend {

/// Starts floating-point minima and maxima from infinity.
void mendExtremes(const clang::OMPExecutableDirective &,
                  const clang::ASTContext &);

/// Mends items that are classes, arrays of bool or parts of global arrays.
void mendReductions(clang::OMPExecutableDirective &, clang::Sema &);

} // namespace xteam::frontend

#endif
