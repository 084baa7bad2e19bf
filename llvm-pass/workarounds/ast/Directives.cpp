#include "workarounds/ast/Directives.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace {

/// Only subclasses of a directive can reach or allocate its parts.
struct Editor : OMPExecutableDirective {
  Editor()
      : OMPExecutableDirective(NoStmtClass, llvm::omp::OMPD_unknown, {}, {}) {}

  static OMPChildren *&storageOf(OMPExecutableDirective &Directive) {
    return Directive.*&Editor::Data;
  }

  static OMPChildren *withClauses(OMPChildren &Old,
                                  ArrayRef<OMPClause *> Clauses,
                                  ASTContext &Context) {
    Stmt *Body = Old.hasAssociatedStmt() ? Old.getAssociatedStmt() : nullptr;
    OMPChildren *New =
        createDirective<Editor>(Context, Clauses, Body, Old.getNumChildren())
            ->Data;
    copy(Old.getChildren(), New->getChildren().begin());
    return New;
  }
};

} // namespace

namespace xteam::ast {

VarDecl *variableOf(const Stmt *Item) {
  const auto *Reference = dyn_cast_or_null<DeclRefExpr>(Item);
  auto *Variable =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  return Variable ? const_cast<VarDecl *>(Variable->getCanonicalDecl())
                  : nullptr;
}

bool isMapped(const OMPExecutableDirective &Target, const VarDecl *Variable) {
  return findListing<OMPIsDevicePtrClause>(Target, Variable) ||
         findListing<OMPHasDeviceAddrClause>(Target, Variable) ||
         any_of(Target.getClausesOfKind<OMPMapClause>(),
                [&](const OMPMapClause *Map) {
                  return is_contained(Map->all_decls(), Variable);
                });
}

bool isTarget(const OMPExecutableDirective &Directive) {
  return isOpenMPTargetExecutionDirective(Directive.getDirectiveKind());
}

CapturedStmt &regionOf(const OMPExecutableDirective &Target) {
  return const_cast<CapturedStmt &>(
      *Target.getCapturedStmt(llvm::omp::OMPD_target));
}

SmallVector<CapturedStmt *>
outlinedLevels(const OMPExecutableDirective &Directive) {
  SmallVector<CapturedStmt *> Levels;
  if (!Directive.hasAssociatedStmt() ||
      !isa<CapturedStmt>(Directive.getAssociatedStmt()))
    return Levels;
  SmallVector<OpenMPDirectiveKind> Kinds;
  getOpenMPCaptureRegions(Kinds, Directive.getDirectiveKind());
  for (const OpenMPDirectiveKind Kind : Kinds)
    if (Kind != llvm::omp::OMPD_unknown &&
        (Kind != llvm::omp::OMPD_task || !isTarget(Directive)))
      Levels.push_back(
          const_cast<CapturedStmt *>(Directive.getCapturedStmt(Kind)));
  return Levels;
}

const CapturedStmt::Capture *findCapture(const CapturedStmt &Region,
                                         const VarDecl *Variable) {
  for (const auto &Capture : Region.captures())
    if ((Capture.capturesVariable() || Capture.capturesVariableByCopy()) &&
        Capture.getCapturedVar()->getCanonicalDecl() == Variable)
      return &Capture;
  return nullptr;
}

SmallVector<const Stmt *> partsOf(const Stmt &S) {
  if (const auto *Captured = dyn_cast<CapturedStmt>(&S))
    return {Captured->getCapturedStmt()};
  return to_vector_of<const Stmt *>(make_filter_range(
      S.children(), [](const Stmt *Child) { return Child != nullptr; }));
}

MutableArrayRef<Stmt *> helpersOf(OMPExecutableDirective &Directive) {
  OMPChildren *Parts = Editor::storageOf(Directive);
  return Parts ? Parts->getChildren() : MutableArrayRef<Stmt *>();
}

DeclRefExpr *referInRegion(VarDecl &Variable) {
  return DeclRefExpr::Create(
      Variable.getASTContext(), {}, {}, &Variable,
      /*RefersToEnclosingVariableOrCapture=*/true, Variable.getLocation(),
      Variable.getType().getNonReferenceType(), VK_LValue);
}

void setClauses(OMPExecutableDirective &Directive,
                ArrayRef<OMPClause *> Clauses, ASTContext &Context) {
  OMPChildren *&Parts = Editor::storageOf(Directive);
  Parts = Editor::withClauses(*Parts, Clauses, Context);
}

void addClause(OMPExecutableDirective &Directive, OMPClause *Clause,
               ASTContext &Context) {
  SmallVector<OMPClause *> Clauses(Directive.clauses());
  Clauses.push_back(Clause);
  setClauses(Directive, Clauses, Context);
}

void addMap(OMPExecutableDirective &Directive, ValueDecl *Variable,
            const Components &Item, OpenMPMapClauseKind Kind,
            ASTContext &Context) {
  const SmallVector<OpenMPMapModifierKind> NoModifiers(
      NumberOfOMPMapClauseModifiers, OMPC_MAP_MODIFIER_unknown);
  const SmallVector<SourceLocation> Nowhere(NumberOfOMPMapClauseModifiers);
  Expr *NoMapper = nullptr;
  addClause(Directive,
            OMPMapClause::Create(
                Context, {}, Item.front().getAssociatedExpression(), Variable,
                Item, NoMapper, nullptr, NoModifiers, Nowhere, {}, {}, Kind,
                /*TypeIsImplicit=*/true, {}),
            Context);
}

void captureByReference(Stmt *Outermost, const VarDecl *Variable,
                        ASTContext &Context) {
  for (auto *Level = dyn_cast<CapturedStmt>(Outermost); Level;
       Level = dyn_cast<CapturedStmt>(Level->getCapturedStmt()))
    for (auto [Capture, Field] :
         zip(Level->captures(), Level->getCapturedRecordDecl()->fields())) {
      if (!Capture.capturesVariableByCopy() ||
          Capture.getCapturedVar()->getCanonicalDecl() != Variable)
        continue;
      Capture = {Capture.getLocation(), CapturedStmt::VCK_ByRef,
                 Capture.getCapturedVar()};
      Field->setType(Context.getLValueReferenceType(Field->getType()));
      Expr *&Source = Level->capture_init_begin()[Field->getFieldIndex()];
      Source = Source->IgnoreImpCasts();
    }
}

void addCapture(OMPExecutableDirective &Directive, CapturedStmt &Level,
                VarDecl &Variable, Expr *Source) {
  ASTContext &Context = Variable.getASTContext();
  const SourceLocation Place = Level.getBeginLoc();
  auto *Record = const_cast<RecordDecl *>(Level.getCapturedRecordDecl());
  FieldDecl *Field = FieldDecl::Create(
      Context, Record, Place, Place, nullptr,
      Context.getLValueReferenceType(Source->getType()), nullptr, nullptr,
      /*Mutable=*/false, ICIS_NoInit);
  Field->setImplicit();
  Field->setAccess(AS_private);
  Record->addDecl(Field);

  SmallVector<CapturedStmt::Capture> Captures(Level.captures());
  Captures.emplace_back(Place, CapturedStmt::VCK_ByRef, &Variable);
  SmallVector<Expr *> Sources(Level.capture_inits());
  Sources.push_back(Source);
  CapturedStmt *New = CapturedStmt::Create(
      Context, Level.getCapturedStmt(), Level.getCapturedRegionKind(), Captures,
      Sources, Level.getCapturedDecl(), Record);

  auto *Outer = cast<CapturedStmt>(Directive.getAssociatedStmt());
  if (Outer == &Level)
    return Editor::storageOf(Directive)->setAssociatedStmt(New);
  while (Outer->getCapturedStmt() != &Level)
    Outer = cast<CapturedStmt>(Outer->getCapturedStmt());
  // A captured statement keeps its body behind the sources of its captures.
  *reinterpret_cast<Stmt **>(Outer->capture_init_end()) = New;
  Outer->getCapturedDecl()->setBody(New);
}

} // namespace xteam::ast
