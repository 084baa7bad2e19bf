// A target construct with `nowait` or `depend` becomes a task, which holds
// copies of its firstprivate items. See also ../host/TaskCopies.cpp.

#include "workarounds/ast/Changes.h"
#include "workarounds/ast/Directives.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"

using namespace clang;
using namespace xteam::ast;

static const Expr *findVariableArray(const OMPExecutableDirective &Target) {
  for (const auto *Clause : Target.getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *Item : Clause->varlist())
      if (Item->getType()->isArrayType() &&
          Item->getType()->isVariablyModifiedType())
        return Item;
  return nullptr;
}

/// An empty clause that only carries a declaration, which clang emits before
/// the launch: `int unnamed = ({ taskwait depend(...); 0; })`.
static OMPClause *waitFirst(ArrayRef<OMPClause *> Dependences,
                            DeclContext &Scope, SourceLocation Place,
                            ASTContext &Context) {
  Stmt *const Steps[] = {
      OMPTaskwaitDirective::Create(Context, Place, Place, Dependences),
      IntegerLiteral::Create(Context, llvm::APInt(32, 0), Context.IntTy,
                             Place)};
  auto *Carrier = OMPCapturedExprDecl::Create(
      Context, &Scope, &Context.Idents.get(".wait"), Context.IntTy, Place);
  Carrier->setInit(new (Context) StmtExpr(
      CompoundStmt::Create(Context, Steps, {}, Place, Place), Context.IntTy,
      Place, Place, /*TemplateDepth=*/0));
  return OMPFirstprivateClause::Create(
      Context, {}, {}, {}, {}, {}, {},
      new (Context) DeclStmt(DeclGroupRef(Carrier), Place, Place));
}

Refusals xteam::ast::avoidTaskWithVariableArray(OMPExecutableDirective &Target,
                                                ASTContext &Context) {
  const Expr *Array = findVariableArray(Target);
  if (!Array)
    return {};
  if (Target.hasClausesOfKind<OMPInReductionClause>() ||
      (Target.hasClausesOfKind<OMPThreadLimitClause>() &&
       needsTaskBasedThreadLimit(Target.getDirectiveKind())))
    return {{Array, "clang 22 cannot make an array of run-time length "
                    "firstprivate beside 'in_reduction', or 'thread_limit' "
                    "without 'teams'; map it instead"}};

  SmallVector<OMPClause *> Kept, Dependences;
  for (OMPClause *Clause : Target.clauses())
    if (!isa<OMPNowaitClause>(Clause))
      (isa<OMPDependClause>(Clause) ? Dependences : Kept).push_back(Clause);
  if (!Dependences.empty())
    Kept.push_back(waitFirst(Dependences, *regionOf(Target).getCapturedDecl(),
                             Target.getBeginLoc(), Context));
  setClauses(Target, Kept, Context);
  return {};
}

void xteam::ast::alignTaskCopies(const OMPExecutableDirective &Target,
                                 ASTContext &Context) {
  for (const auto *Clause : Target.getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *Item : Clause->varlist()) {
      VarDecl *Array = variableOf(Item);
      if (!Array || !Array->getType()->isConstantArrayType())
        continue;
      const CharUnits Assumed = Context.getDeclAlign(Array);
      if (Assumed > Context.getTypeAlignInChars(Array->getType()))
        Array->addAttr(AlignedAttr::CreateImplicit(
            Context, true,
            IntegerLiteral::Create(Context,
                                   llvm::APInt(32, Assumed.getQuantity()),
                                   Context.IntTy, Item->getExprLoc())));
    }
}

void xteam::ast::mapTaskReductionItems(OMPExecutableDirective &Target,
                                       ASTContext &Context) {
  SmallVector<Expr *> Items;
  for (OMPClause *Any : Target.clauses())
    if (auto *Clause = dyn_cast<OMPInReductionClause>(Any))
      append_range(Items, Clause->varlist());
  for (Expr *Item : Items) {
    Expr *Base = nullptr;
    if (auto *Section = dyn_cast<ArraySectionExpr>(Item))
      Base = Section->getBase()->IgnoreParenImpCasts();
    else if (auto *Element = dyn_cast<ArraySubscriptExpr>(Item))
      Base = Element->getBase()->IgnoreParenImpCasts();
    VarDecl *Pointer = Base ? variableOf(Base) : nullptr;
    if (Pointer && Base->getType()->isPointerType() &&
        !isMapped(Target, Pointer))
      addMap(Target, Pointer,
             {Component(Item, nullptr, /*IsNonContiguous=*/false),
              Component(Base, Pointer, /*IsNonContiguous=*/false)},
             OMPC_MAP_tofrom, Context);
  }
}
