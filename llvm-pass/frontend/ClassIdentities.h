// Without a `declare reduction`, clang starts the private copies of a class
// from its default constructor for every operator. A product of std::complex is
// then zero.

#ifndef XTEAM_FRONTEND_CLASSIDENTITIES_H
#define XTEAM_FRONTEND_CLASSIDENTITIES_H

#include "clang/AST/OpenMPClause.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"

namespace xteam::frontend {

/// Starts them from OpenMP's identity, if the class converts from a number.
inline void giveClassesIdentities(clang::OMPReductionClause &Clause,
                                  clang::Sema &Actions) {
  using namespace clang;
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

} // namespace xteam::frontend

#endif
