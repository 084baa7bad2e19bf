// Local variables of device code that clang places or describes wrongly.

#ifndef XTEAM_WORKAROUNDS_AST_LOCALS_H
#define XTEAM_WORKAROUNDS_AST_LOCALS_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

void dropAllocator(clang::VarDecl *Variable);
/// The `allocate` clause gives private copies an allocator too.
void dropAllocatorsOfCopies(clang::OMPExecutableDirective &);

void omitDebugInfoOfArray(clang::VarDecl &);

} // namespace xteam::workarounds::ast

#endif
