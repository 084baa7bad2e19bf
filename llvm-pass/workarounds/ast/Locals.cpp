// Local variables of device code that clang places or describes wrongly.

#include "workarounds/ast/Changes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

/// With most predefined allocators, clang makes one global of all threads'
/// copies of a local variable. An ordinary local is in the same memory.
void xteam::ast::dropAllocator(VarDecl *Variable) {
  const auto *Allocate = Variable->getAttr<OMPAllocateDeclAttr>();
  if (!Allocate || !Variable->hasLocalStorage() ||
      !Variable->getASTContext().getLangOpts().OpenMPIsTargetDevice ||
      llvm::is_contained({OMPAllocateDeclAttr::OMPUserDefinedMemAlloc,
                          OMPAllocateDeclAttr::OMPConstMemAlloc,
                          OMPAllocateDeclAttr::OMPPTeamMemAlloc},
                         Allocate->getAllocatorType()))
    return;
  if (Expr *Alignment = Allocate->getAlignment())
    Variable->addAttr(AlignedAttr::CreateImplicit(Variable->getASTContext(),
                                                  true, Alignment));
  Variable->dropAttr<OMPAllocateDeclAttr>();
}

void xteam::ast::dropAllocatorsOfCopies(OMPExecutableDirective &Directive) {
  const auto Visit = [&](auto Copies) {
    for (Expr *Copy : Copies)
      if (auto *Reference = dyn_cast_or_null<DeclRefExpr>(Copy))
        dropAllocator(cast<VarDecl>(Reference->getDecl()));
  };
  for (OMPClause *Any : Directive.clauses())
    llvm::TypeSwitch<OMPClause *>(Any)
        .Case<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause>(
            [&](auto *Clause) { Visit(Clause->private_copies()); })
        .Case<OMPReductionClause, OMPLinearClause>(
            [&](auto *Clause) { Visit(Clause->privates()); });
}

void xteam::ast::omitDebugInfoOfArray(VarDecl &Variable) {
  ASTContext &Context = Variable.getASTContext();
  // Clang crashes as it describes such an array that it moved off the stack.
  if (Context.getLangOpts().OpenMPIsTargetDevice &&
      Variable.getType()->isVariableArrayType())
    Variable.addAttr(NoDebugAttr::CreateImplicit(Context));
}
