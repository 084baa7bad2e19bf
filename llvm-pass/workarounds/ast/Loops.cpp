// What clang loses of a loop directive.

#include "kmpc/Marks.h"
#include "workarounds/ast/Changes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

/// A static schedule is monotonic anyway, but only the modifier reaches the IR.
static void spellOutMonotonic(OMPScheduleClause &Clause) {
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
static void markDistSchedule(OMPExecutableDirective &Loop) {
  for (Decl *Around = Loop.getInnermostCapturedStmt()->getCapturedDecl();;
       Around = cast<Decl>(Around->getDeclContext())) {
    Around->addAttr(OMPAssumeAttr::CreateImplicit(Around->getASTContext(),
                                                  xteam::marks::DistSchedule));
    if (!isa<CapturedDecl>(Around))
      return;
  }
}

// On a GPU, clang emits the same code for `schedule(static, 1)` or
// `dist_schedule(static)` as for no clause. A program may rely on a schedule
// only if it names one, so fusing has to know which it was.
void xteam::ast::showExplicitSchedules(OMPExecutableDirective &Directive,
                                       const ASTContext &Context) {
  if (!Context.getLangOpts().OpenMPIsTargetDevice)
    return;
  for (OMPClause *Clause : Directive.clauses()) {
    if (auto *Schedule = llvm::dyn_cast<OMPScheduleClause>(Clause))
      spellOutMonotonic(*Schedule);
    else if (llvm::isa<OMPDistScheduleClause>(Clause))
      markDistSchedule(Directive);
  }
}

// In a collapsed nest, clang gives a counter whose bounds depend on another's a
// last value that ignores this. Here the loops run with an empty body, which
// the optimiser turns into arithmetic.
void xteam::ast::computeLastCounters(OMPLoopDirective &Directive,
                                     ASTContext &Context) {
  if (!Directive.hasClausesOfKind<OMPLastprivateClause>())
    return;
  SmallVector<ForStmt *> Loops;
  OMPLoopDirective::doForAllLoops(Directive.getRawStmt()->IgnoreContainers(),
                                  /*TryImperfectlyNestedLoops=*/true,
                                  Directive.getLoopsNumber(),
                                  [&](unsigned, Stmt *Loop) {
                                    Loops.push_back(dyn_cast<ForStmt>(Loop));
                                    return false;
                                  });
  if (llvm::is_contained(Loops, nullptr))
    return;

  const SourceLocation Place = Directive.getBeginLoc();
  Stmt *Nest = new (Context) NullStmt(Place);
  for (auto [Loop, Start] : llvm::reverse(zip(Loops, Directive.inits())))
    Nest = new (Context) ForStmt(Context, Start, Loop->getCond(), nullptr,
                                 Loop->getInc(), Nest, Place, Place, Place);
  for (auto [Outer, Last] :
       zip(Directive.dependent_counters(), Directive.finals()))
    if (Outer)
      const_cast<Expr *&>(Last) = new (Context)
          StmtExpr(CompoundStmt::Create(Context, Nest, {}, Place, Place),
                   Context.VoidTy, Place, Place, /*TemplateDepth=*/0);
}
