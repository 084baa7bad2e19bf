// A target construct with `nowait` or `depend` becomes a task, which holds
// copies of its firstprivate items. See also ../host/TaskCopies.cpp.

#ifndef XTEAM_WORKAROUNDS_AST_TARGETTASKS_H
#define XTEAM_WORKAROUNDS_AST_TARGETTASKS_H

#include "workarounds/ast/Refusals.h"
#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

/// Clang leaves no room for an array of run-time length, and copies it over the
/// task's other contents. This runs the construct at once instead, after the
/// tasks that it depends on.
Refusals avoidTaskWithVariableArray(clang::OMPExecutableDirective &Target,
                                    clang::ASTContext &);

/// On the host, the region assumes that an array is aligned like the original.
/// The task aligns its copy so only if an attribute says it.
void alignTaskCopies(const clang::OMPExecutableDirective &Target,
                     clang::ASTContext &);

/// Maps the `in_reduction` items that lie behind a pointer, of which clang maps
/// nothing.
void mapTaskReductionItems(clang::OMPExecutableDirective &Target,
                           clang::ASTContext &);

} // namespace xteam::workarounds::ast

#endif
