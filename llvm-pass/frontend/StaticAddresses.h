// In a target region, the name of a static variable stands for its mapped copy.
// Clang forgets this when it folds an initialiser to a constant, as for the
// hidden reference of a range-for, and uses the variable's own symbol.

#ifndef XTEAM_FRONTEND_STATICADDRESSES_H
#define XTEAM_FRONTEND_STATICADDRESSES_H

#include "Refusals.h"
#include "clang/AST/StmtOpenMP.h"

namespace xteam::frontend {

/// Keeps such addresses from being folded.
Refusals keepAddressesVariable(clang::OMPExecutableDirective &Target,
                               clang::ASTContext &);

} // namespace xteam::frontend

#endif
