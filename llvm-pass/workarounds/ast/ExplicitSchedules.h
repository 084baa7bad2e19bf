// On a GPU, clang emits the same code for `schedule(static, 1)` or
// `dist_schedule(static)` as for no clause. A program may rely on a schedule
// only if it names one, so fusing has to know which it was.

#ifndef XTEAM_WORKAROUNDS_AST_EXPLICITSCHEDULES_H
#define XTEAM_WORKAROUNDS_AST_EXPLICITSCHEDULES_H

#include "kmpc/Marks.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

namespace xteam::ast {

/// A static schedule is monotonic anyway, but only the modifier reaches the IR.
inline void spellOutMonotonic(clang::OMPScheduleClause &Clause) {
  using namespace clang;
  if (Clause.getScheduleKind() != OMPC_SCHEDULE_static ||
      Clause.getFirstScheduleModifier() != OMPC_SCHEDULE_MODIFIER_unknown)
    return;
  Clause = OMPScheduleClause(
      Clause.getBeginLoc(), Clause.getLParenLoc(), Clause.getScheduleKindLoc(),
      Clause.getCommaLoc(), Clause.getEndLoc(), OMPC_SCHEDULE_static,
      Clause.getChunkSize(), Clause.getPreInitStmt(),
      OMPC_SCHEDULE_MODIFIER_monotonic, Clause.getScheduleKindLoc(),
      OMPC_SCHEDULE_MODIFIER_unknown, {});
}

/// Marks each region around the loop, as only some of them become functions.
inline void markDistSchedule(clang::OMPExecutableDirective &Loop) {
  using namespace clang;
  for (Decl *Around = Loop.getInnermostCapturedStmt()->getCapturedDecl();;
       Around = cast<Decl>(Around->getDeclContext())) {
    Around->addAttr(OMPAssumeAttr::CreateImplicit(Around->getASTContext(),
                                                  marks::DistSchedule));
    if (!isa<CapturedDecl>(Around))
      return;
  }
}

inline void showExplicitSchedules(clang::OMPExecutableDirective &Directive,
                                  const clang::ASTContext &Context) {
  if (!Context.getLangOpts().OpenMPIsTargetDevice)
    return;
  for (clang::OMPClause *Clause : Directive.clauses()) {
    if (auto *Schedule = llvm::dyn_cast<clang::OMPScheduleClause>(Clause))
      spellOutMonotonic(*Schedule);
    else if (llvm::isa<clang::OMPDistScheduleClause>(Clause))
      markDistSchedule(Directive);
  }
}

} // namespace xteam::ast

#endif
