// Clang passes a scalar that is not mapped by value, to each level of a target
// construct. This restores what OpenMP says of such variables.

#ifndef XTEAM_WORKAROUNDS_AST_CAPTURES_H
#define XTEAM_WORKAROUNDS_AST_CAPTURES_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

/// Puts one of kmpc/Marks.h on the kernel of a target construct.
void markKernel(const clang::OMPExecutableDirective &Target,
                llvm::StringRef Mark);

/// Where the address of a variable that is captured by value escapes, clang
/// moves it off the stack. It then takes a reference for its value, and loses a
/// pointer to rows of run-time length. This leaves both to the workaround for
/// temporaries.
void keepCopiesInPlace(const clang::CapturedStmt &Region);

/// Clang passes a firstprivate scalar in one word. That cuts a wider one short
/// if it is named by a reference, and gives invalid code for some bool, _BitInt
/// and complex ones. This passes those by address.
void passOddScalarsByAddress(clang::OMPExecutableDirective &,
                             clang::ASTContext &);

/// Maps the lastprivate and linear variables of a target construct, as OpenMP
/// 5.0 implies. Returns the items for which that is not possible.
llvm::SmallVector<const clang::Expr *>
mapLastValues(clang::OMPExecutableDirective &Target, clang::ASTContext &);

/// Lets threads share the one copy that `target` makes of a variable, if they
/// may talk through it. This leaves the kernel's parameters as they are.
void shareTargetCopies(clang::OMPExecutableDirective &Target,
                       clang::ASTContext &);

} // namespace xteam::workarounds::ast

#endif
