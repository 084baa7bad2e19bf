// A kernel in a template is named after the template's arguments. Clang numbers
// a function's lambdas as it needs their names, in another order for the device
// than for the host. The host then launches the wrong kernel, or finds none.

#ifndef XTEAM_WORKAROUNDS_AST_LAMBDANAMES_H
#define XTEAM_WORKAROUNDS_AST_LAMBDANAMES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

namespace xteam::ast {

/// Numbers them by their lines, which conditional code cannot upset either.
class LambdaNamer : public clang::ASTMutationListener {
  void CompletedTagDefinition(const clang::TagDecl *Type) override {
    auto *Lambda = llvm::dyn_cast<clang::CXXRecordDecl>(
        const_cast<clang::TagDecl *>(Type));
    if (!Lambda || !Lambda->isLambda() || Lambda->getLambdaManglingNumber())
      return;
    clang::CXXRecordDecl::LambdaNumbering Name = Lambda->getLambdaNumbering();
    Name.HasKnownInternalLinkage = true;
    Name.ManglingNumber =
        Lambda->getASTContext().getSourceManager().getPresumedLineNumber(
            Lambda->getLocation()) *
        NumbersForLine;
    const clang::DeclContext *Scope =
        Lambda->getDeclContext()->getRedeclContext();
    while (llvm::isa<clang::CapturedDecl>(Scope))
      Scope = Scope->getParent();
    do
      ++Name.ManglingNumber;
    while (!Taken.insert({Scope->getPrimaryContext(), Name.ManglingNumber})
                .second);
    Lambda->setLambdaNumbering(Name);
  }

  static constexpr unsigned NumbersForLine = 10;
  llvm::DenseSet<std::pair<const clang::DeclContext *, unsigned>> Taken;
};

} // namespace xteam::ast

#endif
