// In a collapsed nest, clang gives a counter whose bounds depend on another's a
// last value that ignores this.

#ifndef XTEAM_WORKAROUNDS_AST_LASTCOUNTERS_H
#define XTEAM_WORKAROUNDS_AST_LASTCOUNTERS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenMP.h"

namespace xteam::ast {

/// Finds the value by running the loops with an empty body, which the optimiser
/// turns into arithmetic.
inline void computeLastCounters(clang::OMPLoopDirective &Directive,
                                clang::ASTContext &Context) {
  using namespace clang;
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

} // namespace xteam::ast

#endif
