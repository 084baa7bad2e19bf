// The faults in what clang makes of a reduction clause.

#include "workarounds/ast/Changes.h"
#include "workarounds/ast/Directives.h"

#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace xteam::ast;

/// Without a `declare reduction`, clang starts the private copies of a class
/// from its default constructor for every operator. A product of std::complex
/// is then zero. This starts them from OpenMP's identity, if the class converts
/// from a number.
void xteam::ast::giveClassesIdentities(OMPReductionClause &Clause,
                                       Sema &Actions) {
  const OverloadedOperatorKind Operator =
      Clause.getNameInfo().getName().getCXXOverloadedOperator();
  if (!llvm::is_contained({OO_Star, OO_AmpAmp, OO_Amp}, Operator))
    return;
  for (auto [Copy, Operand, Combiner] :
       zip(Clause.privates(), Clause.rhs_exprs(), Clause.reduction_ops())) {
    if (!Operand || !Operand->getType()->isRecordType())
      continue;
    const auto *Call = dyn_cast<CallExpr>(Combiner);
    if (Call && isa<OpaqueValueExpr>(Call->getCallee()))
      continue;
    Expr *Identity = IntegerLiteral::Create(
        Actions.Context, llvm::APInt(32, Operator == OO_Amp ? -1 : 1, true),
        Actions.Context.IntTy, Operand->getExprLoc());
    if (Actions
            .TryImplicitConversion(Identity, Operand->getType(), false,
                                   Sema::AllowedExplicit::None, false, false,
                                   false)
            .isFailure())
      continue;
    // An array's copy takes the initialiser of one element.
    auto *Element = cast<VarDecl>(cast<DeclRefExpr>(Operand)->getDecl());
    Element->setInit(nullptr);
    Actions.AddInitializerToDecl(Element, Identity, /*DirectInit=*/false);
    auto *Private = cast<VarDecl>(cast<DeclRefExpr>(Copy)->getDecl());
    Private->setInit(Element->getInit());
    Private->setInitStyle(Element->getInitStyle());
  }
}

/// Clang starts the private copies of `min` and `max` from the largest finite
/// number, which then wins over infinite values.
template <class Clause>
static void replaceLargest(const OMPExecutableDirective &Directive,
                           const ASTContext &Context) {
  for (const Clause *Reduction : Directive.getClausesOfKind<Clause>())
    for (const Expr *Operand : Reduction->rhs_exprs()) {
      // The private copy has the same initialiser. That of a `declare
      // reduction` is no literal.
      VarDecl *Element = variableOf(Operand);
      Expr *Start = Element ? Element->getInit() : nullptr;
      auto *Literal =
          Start ? dyn_cast<FloatingLiteral>(Start->IgnoreImplicit()) : nullptr;
      if (Literal && Literal->getValue().isLargest())
        Literal->setValue(
            Context, llvm::APFloat::getInf(Literal->getSemantics(),
                                           Literal->getValue().isNegative()));
    }
}

void xteam::ast::startExtremesAtInfinity(
    const OMPExecutableDirective &Directive, const ASTContext &Context) {
  // An infinity would be poison.
  if (Context.getLangOpts().NoHonorInfs)
    return;
  replaceLargest<OMPReductionClause>(Directive, Context);
  replaceLargest<OMPTaskReductionClause>(Directive, Context);
  replaceLargest<OMPInReductionClause>(Directive, Context);
}

/// For an array of bool, the host's code has an invalid atomic, and the device
/// compile cannot read it. In parentheses, the operator gets a lock instead.
void xteam::ast::hideBoolArrayOperators(OMPReductionClause &Clause,
                                        ASTContext &Context) {
  for (auto [Copy, Operator] : zip(Clause.privates(), Clause.reduction_ops()))
    if (Copy && Copy->getType()->isArrayType() &&
        Context.getBaseElementType(Copy->getType())->isBooleanType() &&
        isa_and_nonnull<BinaryOperator>(Operator))
      Operator = new (Context)
          ParenExpr(Operator->getBeginLoc(), Operator->getEndLoc(), Operator);
}

/// A copy of the section or element `Item` whose base is what `Region`
/// captured. An implicit map may share the original.
static Expr *withCapturedBase(Expr *Item, const CapturedStmt &Region,
                              ASTContext &Context) {
  if (VarDecl *Base = variableOf(Item))
    return Base->hasGlobalStorage() && findCapture(Region, Base)
               ? referInRegion(*Base)
               : Item;
  if (auto *Brackets = dyn_cast<ParenExpr>(Item))
    return withCapturedBase(Brackets->getSubExpr(), Region, Context);
  if (auto *Cast = dyn_cast<ImplicitCastExpr>(Item); Cast && Cast->path_empty())
    return ImplicitCastExpr::Create(
        Context, Cast->getType(), Cast->getCastKind(),
        withCapturedBase(Cast->getSubExpr(), Region, Context), nullptr,
        Cast->getValueKind(), {});
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(Item))
    return new (Context) ArraySubscriptExpr(
        withCapturedBase(Element->getBase(), Region, Context),
        Element->getIdx(), Element->getType(), VK_LValue, OK_Ordinary,
        Element->getRBracketLoc());
  if (auto *Section = dyn_cast<ArraySectionExpr>(Item))
    return new (Context) ArraySectionExpr(
        withCapturedBase(Section->getBase(), Region, Context),
        Section->getLowerBound(), Section->getLength(), Section->getStride(),
        Section->getType(), VK_LValue, OK_Ordinary, Section->getColonLocFirst(),
        Section->getColonLocSecond(), Section->getRBracketLoc());
  return Item;
}

/// For a part of a global array, clang names the global itself where its mapped
/// or private copy is meant, and then crashes.
void xteam::ast::reduceIntoCaptures(const OMPExecutableDirective &Directive,
                                    OMPReductionClause &Clause,
                                    ASTContext &Context) {
  const SmallVector<CapturedStmt *> Levels = outlinedLevels(Directive);
  if (Levels.empty() || isOpenMPTaskingDirective(Directive.getDirectiveKind()))
    return;
  for (Expr *&Item : Clause.varlist())
    if (isa<ArraySectionExpr, ArraySubscriptExpr>(Item))
      Item = withCapturedBase(Item, *Levels.front(), Context);
}

Refusals xteam::ast::checkReductions(const OMPExecutableDirective &Directive) {
  Refusals Found;
  for (const auto *Clause : Directive.getClausesOfKind<OMPReductionClause>()) {
    for (auto [Item, Copy] : zip(Clause->varlist(), Clause->privates()))
      if (Copy && Copy->getType()->isVariablyModifiedType())
        Found.push_back(
            {Item, "a reduction item on a GPU cannot have a run-time length; "
                   "reduce a section of constant length that is long enough (a "
                   "whole array, if it has several dimensions), or update the "
                   "elements with '#pragma omp atomic'"});
    // The threads would pass their values through one thread's stack.
    if (isOpenMPWorksharingDirective(Directive.getDirectiveKind()) &&
        Clause->getModifier() == OMPC_REDUCTION_inscan &&
        !Clause->varlist_empty())
      Found.push_back({*Clause->varlist_begin(),
                       "clang 22 cannot share a scan among the threads of a "
                       "GPU; use 'simd' in place of 'for'"});
  }
  return Found;
}
