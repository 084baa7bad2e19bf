// In a target region, the name of a static variable stands for its mapped copy.
// Clang forgets this when it folds an initialiser to a constant, as for the
// hidden reference of a range-for, and uses the variable's own symbol.

#ifndef XTEAM_WORKAROUNDS_AST_STATICADDRESSES_H
#define XTEAM_WORKAROUNDS_AST_STATICADDRESSES_H

#include "workarounds/ast/Refusals.h"
#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

/// Keeps such addresses from being folded.
Refusals keepAddressesVariable(clang::OMPExecutableDirective &Target,
                               clang::ASTContext &);

} // namespace xteam::workarounds::ast

#endif
