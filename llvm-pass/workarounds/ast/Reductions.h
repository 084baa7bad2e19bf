// The identities and combiners that clang gives to reduction items.

#ifndef XTEAM_WORKAROUNDS_AST_REDUCTIONS_H
#define XTEAM_WORKAROUNDS_AST_REDUCTIONS_H

#include "clang/AST/StmtOpenMP.h"

namespace clang {
class Sema;
} // namespace clang

namespace xteam::workarounds::ast {

/// Starts floating-point minima and maxima from infinity.
void startExtremesAtInfinity(const clang::OMPExecutableDirective &,
                             const clang::ASTContext &);

void giveClassesIdentities(clang::OMPReductionClause &, clang::Sema &);
void hideBoolArrayOperators(clang::OMPReductionClause &, clang::ASTContext &);
void reduceIntoCaptures(const clang::OMPExecutableDirective &,
                        clang::OMPReductionClause &, clang::ASTContext &);

} // namespace xteam::workarounds::ast

#endif
