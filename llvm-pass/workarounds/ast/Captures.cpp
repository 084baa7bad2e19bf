// Clang passes a scalar that is not mapped by value, to each level of a target
// construct. This restores what OpenMP says of such variables.

#include "kmpc/Marks.h"
#include "workarounds/ast/Changes.h"
#include "workarounds/ast/Directives.h"
#include "workarounds/ast/Sharing.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"

using namespace clang;
using namespace llvm::omp;
using namespace xteam::ast;

/// Without it, a level of the construct would copy what it gets by reference.
static void dropFirstprivate(OMPExecutableDirective &Target,
                             const VarDecl *Variable, ASTContext &Context) {
  const auto *Old = findListing<OMPFirstprivateClause>(Target, Variable);
  if (!Old)
    return;
  SmallVector<Expr *> Items, Copies, Sources;
  for (auto [Item, Copy, Source] :
       zip(Old->varlist(), Old->private_copies(), Old->inits()))
    if (variableOf(Item->IgnoreParenImpCasts()) != Variable) {
      Items.push_back(const_cast<Expr *>(Item));
      Copies.push_back(const_cast<Expr *>(Copy));
      Sources.push_back(const_cast<Expr *>(Source));
    }
  SmallVector<OMPClause *> Clauses(Target.clauses());
  *find(Clauses, Old) = OMPFirstprivateClause::Create(
      Context, Old->getBeginLoc(), Old->getLParenLoc(), Old->getEndLoc(), Items,
      Copies, Sources, const_cast<Stmt *>(Old->getPreInitStmt()));
  setClauses(Target, Clauses, Context);
}

void xteam::ast::markKernel(const OMPExecutableDirective &Target,
                            StringRef Mark) {
  CapturedDecl &Kernel = *regionOf(Target).getCapturedDecl();
  Kernel.addAttr(OMPAssumeAttr::CreateImplicit(Kernel.getASTContext(), Mark));
}

void xteam::ast::keepCopiesInPlace(const CapturedStmt &Region) {
  for (auto [Capture, Field] :
       zip(Region.captures(), Region.getCapturedRecordDecl()->fields()))
    if (Capture.capturesVariableByCopy() &&
        (Capture.getCapturedVar()->getType()->isReferenceType() ||
         Field->getType()->isVariablyModifiedType()))
      Field->dropAttr<OMPCaptureKindAttr>();
}

/// Whether clang gets this scalar wrong when it passes it in one word.
static bool breaksInWord(const VarDecl &Variable) {
  const ASTContext &Context = Variable.getASTContext();
  const QualType Type = Variable.getType().getNonReferenceType();
  if (Type->isAnyComplexType())
    return true;
  return Variable.getType()->isReferenceType() && Type->isScalarType() &&
         (Type->hasBooleanRepresentation() || Type->isBitIntType() ||
          Context.getTypeSize(Type) > Context.getTypeSize(Context.VoidPtrTy));
}

void xteam::ast::passOddScalarsByAddress(OMPExecutableDirective &Directive,
                                         ASTContext &Context) {
  for (const auto *Clause : Directive.getClausesOfKind<OMPFirstprivateClause>())
    for (const Expr *Item : Clause->varlist())
      if (const VarDecl *Variable = variableOf(Item);
          Variable && breaksInWord(*Variable))
        captureByReference(Directive.getAssociatedStmt(), Variable, Context);
}

SmallVector<const Expr *>
xteam::ast::mapLastValues(OMPExecutableDirective &Target, ASTContext &Context) {
  if (Context.getLangOpts().OpenMP < 50)
    return {};
  SmallVector<Expr *> Items;
  for (OMPClause *Clause : Target.clauses())
    if (auto *Last = dyn_cast<OMPLastprivateClause>(Clause))
      append_range(Items, Last->varlist());
    else if (auto *Linear = dyn_cast<OMPLinearClause>(Clause))
      // A pointer must start at its device address, and so end at one.
      copy_if(Linear->varlist(), std::back_inserter(Items),
              [](Expr *Item) { return !Item->getType()->isPointerType(); });

  SmallVector<const Expr *> Lost;
  for (Expr *Item : Items) {
    VarDecl *Variable = variableOf(Item);
    const CapturedStmt::Capture *Capture =
        findCapture(regionOf(Target), Variable);
    if (!Capture)
      continue;
    const bool IsFirst = findListing<OMPFirstprivateClause>(Target, Variable);
    if (isMapped(Target, Variable) ||
        (IsFirst && Item->getType()->isPointerType())) {
      if (Capture->capturesVariableByCopy())
        Lost.push_back(Item);
    } else if (IsFirst || Capture->capturesVariableByCopy()) {
      captureByReference(Target.getAssociatedStmt(), Variable, Context);
      addMap(Target, Variable,
             {Component(Item, Variable, /*IsNonContiguous=*/false)},
             OMPC_MAP_tofrom, Context);
    }
  }
  return Lost;
}

/// Whether a clause gives each thread its own copy.
static bool isPrivatised(const OMPExecutableDirective &Directive,
                         const VarDecl *Variable) {
  const auto *First = findListing<OMPFirstprivateClause>(Directive, Variable);
  const auto *Default = Directive.getSingleClause<OMPDefaultClause>();
  const auto *Loop = dyn_cast<OMPLoopDirective>(&Directive);
  if (findListing<OMPReductionClause>(Directive, Variable))
    return true;
  if (!Loop && !isOpenMPParallelDirective(Directive.getDirectiveKind()))
    return false;
  return (First && !First->isImplicit()) ||
         (Default && (Default->getDefaultKind() == OMP_DEFAULT_firstprivate ||
                      Default->getDefaultKind() == OMP_DEFAULT_private)) ||
         findListing<OMPPrivateClause>(Directive, Variable) ||
         findListing<OMPLastprivateClause>(Directive, Variable) ||
         findListing<OMPLinearClause>(Directive, Variable) ||
         (Loop && any_of(Loop->counters(), [&](const Expr *Counter) {
            return variableOf(Counter) == Variable;
          }));
}

/// The host needs the firstprivate clause, which has libomptarget copy the
/// variable for the launch. But when the region runs on the host, each level
/// copies it again. Clang emits no code to declare a captured expression, so
/// with one as the private copy, all levels use what the first of them
/// captures.
static void shareOneCopyOnHost(OMPExecutableDirective &Target,
                               const OMPFirstprivateClause &Clause,
                               VarDecl &Variable, ASTContext &Context) {
  const QualType Type = Variable.getType().getNonReferenceType();
  const size_t Levels = outlinedLevels(Target).size();
  if (Levels < 2 || Type->isArrayType())
    return;
  for (auto [Item, Copy] : zip(Clause.varlist(), Clause.private_copies())) {
    VarDecl *Old = variableOf(Copy);
    if (variableOf(Item) != &Variable || isa<OMPCapturedExprDecl>(Old))
      continue;
    auto *Shared = OMPCapturedExprDecl::Create(
        Context, Old->getDeclContext(), Old->getIdentifier(), Old->getType(),
        Old->getLocation());
    // The task of a `nowait` construct still makes a copy from this.
    Shared->setInit(Old->getInit());
    const_cast<DeclRefExpr *>(cast<DeclRefExpr>(Copy))->setDecl(Shared);

    Expr *Value = ImplicitCastExpr::Create(
        Context, Type.getUnqualifiedType(), CK_LValueToRValue,
        referInRegion(Variable), nullptr, VK_PRValue, {});
    Expr *Source = new (Context) CompoundLiteralExpr(
        Old->getLocation(), Context.getTrivialTypeSourceInfo(Type), Type,
        VK_LValue, Value, /*fileScope=*/false);
    for (size_t Level = 1; Level < Levels; ++Level) {
      addCapture(Target, *outlinedLevels(Target)[Level], *Shared, Source);
      Source = referInRegion(*Shared);
    }
  }
}

/// Has the levels of a construct use the copy that its `target` made.
static void passTargetCopy(OMPExecutableDirective &Target,
                           const CapturedStmt::Capture &Capture,
                           ASTContext &Context) {
  VarDecl *Variable = Capture.getCapturedVar()->getCanonicalDecl();
  const auto *First = findListing<OMPFirstprivateClause>(Target, Variable);
  const bool IsCombined = Target.getDirectiveKind() != OMPD_target;
  if (IsCombined && First && !First->isImplicit())
    return;
  if (Capture.capturesVariableByCopy() && IsCombined) {
    captureByReference(regionOf(Target).getCapturedStmt(), Variable, Context);
    dropFirstprivate(Target, Variable, Context);
  } else if (Capture.capturesVariable() &&
             Variable->getType().getNonReferenceType().isTriviallyCopyableType(
                 Context)) {
    if (Context.getLangOpts().OpenMPIsTargetDevice)
      dropFirstprivate(Target, Variable, Context);
    else if (First)
      shareOneCopyOnHost(Target, *First, *Variable, Context);
  }
}

void xteam::ast::shareTargetCopies(OMPExecutableDirective &Target,
                                   ASTContext &Context) {
  const SmallVector<const OMPExecutableDirective *> Nest = findNest(Target);
  CapturedDecl &Kernel = *regionOf(Target).getCapturedDecl();
  bool Talks = false;
  for (const Decl *Written : findOrderedWrites(Nest)) {
    const auto *Variable = dyn_cast<VarDecl>(Written);
    if (!Variable || Kernel.Encloses(Variable->getDeclContext()) ||
        any_of(Nest, [&](const OMPExecutableDirective *Directive) {
          return isPrivatised(*Directive, Variable);
        }))
      continue;
    const CapturedStmt::Capture *Capture =
        findCapture(regionOf(Target), Variable);
    if (Capture ? Capture->capturesVariable() && isMapped(Target, Variable)
                : none_of(Nest, [&](const OMPExecutableDirective *Directive) {
                    return findListing<OMPPrivateClause>(*Directive, Variable);
                  }))
      continue;
    Talks = true;
    if (Capture)
      passTargetCopy(Target, *Capture, Context);
  }
  if (Talks && Context.getLangOpts().OpenMPIsTargetDevice)
    markKernel(Target, marks::ThreadsTalk);
}
