// Local variables of device code that clang places or describes wrongly.

#ifndef XTEAM_FRONTEND_LOCALS_H
#define XTEAM_FRONTEND_LOCALS_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::frontend {

void mendLocal(clang::VarDecl &);

/// The `allocate` clause gives private copies an allocator too.
void mendPrivateCopies(clang::OMPExecutableDirective &);

} // namespace xteam::frontend

#endif
