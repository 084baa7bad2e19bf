// A reduction inside `teams` combines each team's result into the shared
// variable without a lock. If `teams` lacks the clause, that is a race. But
// other compilers give the whole result, and programs rely on it.

#ifndef XTEAM_WORKAROUNDS_AST_TEAMSREDUCTIONS_H
#define XTEAM_WORKAROUNDS_AST_TEAMSREDUCTIONS_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::workarounds::ast {

/// Repeats on `teams` the reductions of the constructs inside it, where the
/// program could not tell that from a lucky outcome of the race. `Function` is
/// the body of the function that holds the construct.
void repeatReductionsOnTeams(clang::OMPExecutableDirective &Teams,
                             const clang::Stmt *Function, clang::ASTContext &);

} // namespace xteam::workarounds::ast

#endif
