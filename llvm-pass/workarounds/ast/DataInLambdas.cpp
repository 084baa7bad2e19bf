// In the body of a `target data` construct, clang forgets the captures of the
// lambda around it, and uses a new global variable for each.

#include "workarounds/ast/Changes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

static Stmt *inScope(OMPTargetDataDirective &Data, CXXRecordDecl &Closure) {
  ASTContext &Context = Closure.getASTContext();
  const SourceLocation Where = Data.getBeginLoc();
  SmallVector<CapturedStmt::Capture> Captures;
  for (const LambdaCapture &Capture : Closure.captures())
    if (Capture.capturesVariable())
      if (auto *Variable = dyn_cast<VarDecl>(Capture.getCapturedVar()))
        Captures.emplace_back(Where, CapturedStmt::VCK_ByRef,
                              Variable->getCanonicalDecl());
  // A region that is not outlined has no record to fill.
  const SmallVector<Expr *> NoInitialisers(Captures.size());
  CapturedStmt &Region = *Data.getInnermostCapturedStmt();
  OMPClause *NoWait = new (Context) OMPNowaitClause(nullptr, Where, {}, Where);
  return OMPScopeDirective::Create(
      Context, Where, Data.getEndLoc(), NoWait,
      CapturedStmt::Create(
          Context, &Data, CR_OpenMP, Captures, NoInitialisers,
          Region.getCapturedDecl(),
          const_cast<RecordDecl *>(Region.getCapturedRecordDecl())));
}

/// Any other construct has looked up the captures for those inside it.
static void wrapDataRegions(Stmt &Parent, CXXRecordDecl &Closure) {
  for (Stmt *&Child : Parent.children()) {
    if (auto *Data = dyn_cast_or_null<OMPTargetDataDirective>(Child))
      Child = inScope(*Data, Closure);
    else if (Child && !isa<OMPExecutableDirective, LambdaExpr>(Child))
      wrapDataRegions(*Child, Closure);
  }
}

void xteam::ast::keepCapturesInDataRegions(CXXMethodDecl &CallOperator) {
  if (Stmt *Body = CallOperator.getBody())
    wrapDataRegions(*Body, *CallOperator.getParent());
}
