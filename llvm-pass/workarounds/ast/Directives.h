// Reading and editing OpenMP directives after semantic analysis has built them.

#ifndef XTEAM_WORKAROUNDS_AST_DIRECTIVES_H
#define XTEAM_WORKAROUNDS_AST_DIRECTIVES_H

#include "clang/AST/StmtOpenMP.h"

namespace xteam::ast {

using Component = clang::OMPClauseMappableExprCommon::MappableComponent;

/// The steps of a map item, from the whole expression down to its variable.
using Components =
    clang::OMPClauseMappableExprCommon::MappableExprComponentList;

/// The canonical variable, if `Item` is just its name.
clang::VarDecl *variableOf(const clang::Stmt *Item);

template <class Clause>
const Clause *findListing(const clang::OMPExecutableDirective &Directive,
                          const clang::VarDecl *Variable) {
  for (const Clause *Listing : Directive.getClausesOfKind<Clause>())
    for (const clang::Expr *Item : Listing->varlist())
      if (variableOf(Item->IgnoreParenImpCasts()) == Variable)
        return Listing;
  return nullptr;
}

/// As a whole, or as the base of a section or member.
bool isMapped(const clang::OMPExecutableDirective &Target,
              const clang::VarDecl *Variable);

bool isTarget(const clang::OMPExecutableDirective &);

/// The code of a target construct that becomes its kernel.
clang::CapturedStmt &regionOf(const clang::OMPExecutableDirective &Target);

/// The regions of a construct that become functions, outermost first. The task
/// around a target construct is not among them.
llvm::SmallVector<clang::CapturedStmt *>
outlinedLevels(const clang::OMPExecutableDirective &);

const clang::CapturedStmt::Capture *findCapture(const clang::CapturedStmt &,
                                                const clang::VarDecl *);

/// What runs as part of `S`. A captured statement's children omit its body.
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt &S);

/// The bounds, steps and other expressions that clang derived from a construct.
llvm::MutableArrayRef<clang::Stmt *> helpersOf(clang::OMPExecutableDirective &);

/// Names a variable of the OpenMP region that holds the expression, or one that
/// the region captures.
clang::DeclRefExpr *referInRegion(clang::VarDecl &Variable);

void setClauses(clang::OMPExecutableDirective &,
                llvm::ArrayRef<clang::OMPClause *>, clang::ASTContext &);

void addClause(clang::OMPExecutableDirective &, clang::OMPClause *,
               clang::ASTContext &);

/// Adds an implicit map. `Variable` is null for a member of `this`.
void addMap(clang::OMPExecutableDirective &, clang::ValueDecl *Variable,
            const Components &Item, clang::OpenMPMapClauseKind,
            clang::ASTContext &);

/// In `Outermost` and the other levels of its directive that are inside it.
void captureByReference(clang::Stmt *Outermost, const clang::VarDecl *Variable,
                        clang::ASTContext &);

/// Makes `Variable` stand for the lvalue `Source` in one level of a construct.
/// A new statement takes the place of `Level`.
void addCapture(clang::OMPExecutableDirective &, clang::CapturedStmt &Level,
                clang::VarDecl &Variable, clang::Expr *Source);

} // namespace xteam::ast

#endif
