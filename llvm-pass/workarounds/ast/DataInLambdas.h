// In the body of a `target data` construct, clang forgets the captures of the
// lambda around it, and uses a new global variable for each.

#ifndef XTEAM_WORKAROUNDS_AST_DATAINLAMBDAS_H
#define XTEAM_WORKAROUNDS_AST_DATAINLAMBDAS_H

#include "clang/AST/DeclCXX.h"

namespace xteam::workarounds::ast {

/// Puts each such construct in a `scope nowait`. That does nothing, but clang
/// looks up the captures as it enters.
void keepCapturesInDataRegions(clang::CXXMethodDecl &CallOperator);

} // namespace xteam::workarounds::ast

#endif
