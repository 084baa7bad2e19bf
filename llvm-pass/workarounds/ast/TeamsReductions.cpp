// A reduction inside `teams` combines each team's result into the shared
// variable without a lock. If `teams` lacks the clause, that is a race. But
// other compilers give the whole result, and programs rely on it.

#include "workarounds/ast/Changes.h"
#include "workarounds/ast/Directives.h"
#include "workarounds/ast/Sharing.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace xteam::ast;

namespace {

/// A variable, or else a constant.
using Offset = std::pair<const VarDecl *, int64_t>;

/// An item in a reduction clause inside `teams`.
struct InnerItem {
  const OMPReductionClause *Clause;
  unsigned Index;
  /// For a member of `this`, this is a reference that the clause declares.
  VarDecl *Base = nullptr;
  /// The subscripts and lower bounds, or nothing if one is more complex.
  std::optional<SmallVector<Offset, 2>> Offsets = SmallVector<Offset, 2>();
  const OMPExecutableDirective *Construct = nullptr;
  bool IsConditional = false, IsInParallel = false;

  template <class Range> Expr *of(Range List) const {
    return const_cast<Expr *>(*std::next(List.begin(), Index));
  }
  Expr *item() const { return of(Clause->varlist()); }
  VarDecl &copy() const { return *variableOf(of(Clause->privates())); }
};

/// How the code of a team uses its variables.
class TeamUses {
public:
  explicit TeamUses(ASTContext &Context) : Context(Context) {}
  void search(const Stmt &S);

  /// Keyed by variable, or by member of `this`.
  llvm::MapVector<const Decl *, SmallVector<InnerItem, 1>> Reduced;
  /// What is named outside the constructs that reduce it.
  llvm::SmallPtrSet<const Decl *, 16> Named;
  /// Code outside those constructs may reach memory under another name.
  bool IsIndirect = false;

private:
  void searchConstruct(const OMPExecutableDirective &Construct);

  ASTContext &Context;
  SmallVector<const Decl *> Private;
  bool IsConditional = false, IsInParallel = false, MaySkip = false;
};

} // namespace

static InnerItem describe(const OMPReductionClause &Clause, unsigned Index,
                          ASTContext &Context) {
  InnerItem Found{&Clause, Index};
  const Expr *Part = Found.item()->IgnoreParenImpCasts();
  while (isa<ArraySectionExpr, ArraySubscriptExpr>(Part)) {
    const auto *Section = dyn_cast<ArraySectionExpr>(Part);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
    const Expr *Start = Section ? Section->getLowerBound() : Element->getIdx();
    Offset Known = {nullptr, 0};
    if (Expr::EvalResult Value; Start && Start->EvaluateAsInt(Value, Context))
      Known.second = Value.Val.getInt().getExtValue();
    else if (Start)
      Known.first = variableOf(Start->IgnoreParenImpCasts());
    if (Start && !Known.first && !Start->isEvaluatable(Context))
      Found.Offsets.reset();
    if (Found.Offsets)
      Found.Offsets->push_back(Known);
    Part = (Section ? Section->getBase() : Element->getBase())
               ->IgnoreParenImpCasts();
  }
  Found.Base = variableOf(Part);
  return Found;
}

/// The variable, or the member for which clang declared it.
static const Decl *originOf(const VarDecl &Variable) {
  if (isa<OMPCapturedExprDecl>(Variable) && Variable.hasInit())
    if (const auto *Member =
            dyn_cast<MemberExpr>(Variable.getInit()->IgnoreParens()))
      return Member->getMemberDecl();
  return &Variable;
}

static bool mayAlias(const Stmt &S) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return !Call->getBuiltinCallee();
  if (const auto *Operator = dyn_cast<UnaryOperator>(&S))
    return Operator->getOpcode() == UO_Deref;
  if (const VarDecl *Variable = variableOf(&S))
    return Variable->getType()->isReferenceType() ||
           (Variable->hasGlobalStorage() &&
            !Variable->getType().isConstQualified());
  return isa<ArraySubscriptExpr, MemberExpr, CXXConstructExpr, AtomicExpr>(S);
}

void TeamUses::searchConstruct(const OMPExecutableDirective &Construct) {
  const size_t Outer = Private.size();
  for (const OMPClause *Clause : Construct.clauses())
    if (!isa<OMPReductionClause, OMPSharedClause>(Clause))
      for (const Stmt *Operand : Clause->children())
        if (Operand)
          search(*Operand);
  for (const auto *Clause : Construct.getClausesOfKind<OMPReductionClause>())
    for (unsigned Index = 0; Index < Clause->varlist_size(); ++Index) {
      InnerItem Item = describe(*Clause, Index, Context);
      Item.IsConditional = IsConditional || MaySkip;
      Item.IsInParallel = IsInParallel;
      Item.Construct = &Construct;
      // The subscripts may name other items.
      if (!Item.Offsets)
        search(*Item.item());
      if (!Item.Base || is_contained(Private, originOf(*Item.Base)))
        continue;
      Private.push_back(originOf(*Item.Base));
      Reduced[Private.back()].push_back(Item);
    }
  const llvm::SaveAndRestore Restore(
      IsInParallel, IsInParallel || !outlinedLevels(Construct).empty());
  if (Construct.hasAssociatedStmt())
    search(*Construct.getRawStmt());
  Private.resize(Outer);
}

void TeamUses::search(const Stmt &S) {
  if (const auto *Construct = dyn_cast<OMPExecutableDirective>(&S))
    return searchConstruct(*Construct);
  const VarDecl *Variable = variableOf(&S);
  const Decl *Name = Variable ? originOf(*Variable) : nullptr;
  if (const auto *Member = dyn_cast<MemberExpr>(&S))
    Name = Member->getMemberDecl();
  if (Name && !is_contained(Private, Name))
    Named.insert(Name);
  // Clang moves the expression of a clause such as `num_threads` here.
  if (isa_and_nonnull<OMPCapturedExprDecl>(Name) && Variable->hasInit())
    search(*Variable->getInit());
  IsIndirect |= Private.empty() && mayAlias(S);

  const llvm::SaveAndRestore Restore(
      IsConditional, IsConditional || isa<IfStmt, SwitchStmt, WhileStmt>(S));
  for (const Stmt *Part : partsOf(S))
    search(*Part);
  // Whatever follows may be skipped.
  MaySkip |= Private.empty() && isa<ContinueStmt, GotoStmt, BreakStmt>(S);
}

/// Whether `S` does more than read and assign `Variable` or its elements.
static bool leaksAddress(const Stmt &S, const VarDecl *Variable) {
  const Expr *Accessed = nullptr;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    Accessed = Cast->getSubExpr();
  if (const auto *Operator = dyn_cast<BinaryOperator>(&S);
      Operator && Operator->isAssignmentOp())
    Accessed = Operator->getLHS();
  if (const auto *Operator = dyn_cast<UnaryOperator>(&S);
      Operator && Operator->isIncrementDecrementOp())
    Accessed = Operator->getSubExpr();
  while (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Accessed))
    Accessed = Element->getBase()->IgnoreParenImpCasts();
  const bool IsPlain =
      Accessed && variableOf(Accessed->IgnoreParens()) == Variable;
  return variableOf(&S) == Variable ||
         any_of(drop_begin(partsOf(S), IsPlain), [&](const Stmt *Part) {
           return leaksAddress(*Part, Variable);
         });
}

static bool hasOneName(const VarDecl &Variable, const Stmt *Function) {
  return Function && Variable.hasLocalStorage() &&
         !Variable.getType()->isReferenceType() &&
         !leaksAddress(*Function, &Variable);
}

static CapturedStmt &teamsLevel(const OMPExecutableDirective &Teams) {
  return const_cast<CapturedStmt &>(
      *Teams.getCapturedStmt(llvm::omp::OMPD_teams));
}

static bool isOnDevice(const VarDecl &Variable) {
  return OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&Variable)
      .has_value();
}

static bool isThroughPointer(const InnerItem &Item) {
  return !Item.Offsets->empty() &&
         Item.Base->getType().getNonReferenceType()->isPointerType();
}

/// Whether the program may have arranged for just one team to reduce the item.
/// It then has no race, and that team may read the result.
static bool mayHaveOneTeam(const OMPExecutableDirective &Teams,
                           ASTContext &Context) {
  Expr::EvalResult Count;
  if (const auto *Clause = Teams.getSingleClause<OMPNumTeamsClause>())
    if (!Clause->getNumTeams().front()->EvaluateAsInt(Count, Context) ||
        Count.Val.getInt() == 1)
      return true;
  const auto *Loop = dyn_cast<OMPLoopDirective>(&Teams);
  if (!Loop)
    Loop = dyn_cast_or_null<OMPLoopDirective>(
        Teams.getRawStmt()->IgnoreContainers());
  return Loop && Loop->getNumIterations() &&
         Loop->getNumIterations()->EvaluateAsInt(Count, Context) &&
         Count.Val.getInt() == 1;
}

/// Whether the subscripts have one value in all teams, from start to end. A
/// condition may be what keeps a variable one in bounds.
static bool hasFixedOffsets(const OMPExecutableDirective &Teams,
                            const InnerItem &Item, const Stmt *Function) {
  return Item.Offsets && all_of(*Item.Offsets, [&](const Offset &Start) {
           const VarDecl *Variable = Start.first;
           if (!Variable)
             return true;
           llvm::SmallPtrSet<const Decl *, 8> Written;
           findWrites(*Teams.getRawStmt(), Written);
           return !Written.contains(Variable) && !Item.IsConditional &&
                  hasOneName(*Variable, Function) &&
                  findCapture(teamsLevel(Teams), Variable);
         });
}

/// Whether the construct of `Item` starts in the function of `teams` itself, so
/// that it can use a capture that is added there.
static bool isInTeamsLevel(const OMPExecutableDirective &Teams,
                           const InnerItem &Item) {
  return !Item.IsInParallel &&
         !isOpenMPParallelDirective(Teams.getDirectiveKind()) &&
         !isOpenMPGenericLoopDirective(Teams.getDirectiveKind());
}

/// Whether all teams reduce into one object.
static bool isSharedByTeams(const OMPExecutableDirective &Teams,
                            const InnerItem &Item) {
  if (originOf(*Item.Base) != Item.Base) {
    const auto *Declared =
        cast_or_null<DeclStmt>(Item.Clause->getPreInitStmt());
    return Declared && is_contained(Declared->decls(), Item.Base) &&
           Item.Base->getType()->isReferenceType() &&
           isInTeamsLevel(Teams, Item);
  }
  const CapturedStmt::Capture *Capture =
      findCapture(teamsLevel(Teams), Item.Base);
  if (!Capture || findListing<OMPLastprivateClause>(Teams, Item.Base))
    return false;
  for (const auto *Clause : Teams.getClausesOfKind<OMPReductionClause>())
    for (unsigned Index = 0; Index < Clause->varlist_size(); ++Index)
      if (describe(*Clause, Index, Item.Base->getASTContext()).Base ==
          Item.Base)
        return false;
  if (isOnDevice(*Item.Base))
    return !isThroughPointer(Item) && isInTeamsLevel(Teams, Item) &&
           !findListing<OMPFirstprivateClause>(Teams, Item.Base);
  // A pointer that is only tested may be null.
  if (isThroughPointer(Item))
    return !Item.IsConditional;
  return Capture->capturesVariable() &&
         !findListing<OMPFirstprivateClause>(Teams, Item.Base);
}

static bool isSameReduction(const InnerItem &A, const InnerItem &B) {
  return A.Clause->getNameInfo().getName() ==
             B.Clause->getNameInfo().getName() &&
         A.Offsets == B.Offsets &&
         A.copy().getType().getCanonicalType() ==
             B.copy().getType().getCanonicalType();
}

/// Each inner clause declares its own reference to a member. This has `teams`
/// capture the first, and binds the others to that.
static void captureMember(OMPExecutableDirective &Teams,
                          ArrayRef<InnerItem> Items, ASTContext &Context) {
  VarDecl &First = *Items.front().Base;
  auto *Declared = const_cast<DeclStmt *>(
      cast<DeclStmt>(Items.front().Clause->getPreInitStmt()));
  SmallVector<Decl *> Others(Declared->decls());
  llvm::erase(Others, &First);
  Declared->setDeclGroup(
      DeclGroupRef::Create(Context, Others.data(), Others.size()));
  addCapture(Teams, teamsLevel(Teams), First, First.getInit());
  for (const InnerItem &Item : drop_begin(Items))
    Item.Base->setInit(referInRegion(First));
}

static void useCapture(Stmt &S, VarDecl &Variable) {
  for (Stmt *&Child : S.children())
    if (variableOf(Child) == &Variable)
      Child = referInRegion(Variable);
    else if (Child)
      useCapture(*Child, Variable);
}

/// Clang reaches a `declare target` variable by its symbol, which would bypass
/// the team's copy.
static void captureGlobal(OMPExecutableDirective &Teams,
                          ArrayRef<InnerItem> Items, ASTContext &Context) {
  VarDecl &Global = *Items.front().Base;
  captureByReference(&teamsLevel(Teams), &Global, Context);
  for (const InnerItem &Item : Items) {
    useCapture(*Item.item(), Global);
    for (CapturedStmt *Level : outlinedLevels(*Item.Construct))
      useCapture(*Level, Global);
  }
}

static OMPClause *repeat(const InnerItem &Item, ASTContext &Context) {
  // The copies of both levels may be in one function.
  VarDecl &Old = Item.copy();
  VarDecl *Copy = VarDecl::Create(
      Context, Old.getDeclContext(), Old.getLocation(), Old.getLocation(),
      Old.getIdentifier(), Old.getType(), Old.getTypeSourceInfo(), SC_None);
  Copy->setImplicit();
  Copy->setInit(Old.getInit());
  Copy->setInitStyle(Old.getInitStyle());
  Expr *Name = referInRegion(*Copy);

  const OMPReductionClause &Inner = *Item.Clause;
  const SourceLocation Place = Inner.getBeginLoc();
  return OMPReductionClause::Create(
      Context, Place, Place, Place, Place, Place, OMPC_REDUCTION_unknown,
      Item.item(), Inner.getQualifierLoc(), Inner.getNameInfo(), Name,
      Item.of(Inner.lhs_exprs()), Item.of(Inner.rhs_exprs()),
      Item.of(Inner.reduction_ops()), {}, {}, {}, nullptr, nullptr,
      /*IsPrivateVarReduction=*/false, OMPC_ORIGINAL_SHARING_default);
}

void xteam::ast::repeatReductionsOnTeams(OMPExecutableDirective &Teams,
                                         const Stmt *Function,
                                         ASTContext &Context) {
  if (Teams.hasClausesOfKind<OMPXBareClause>())
    return;
  TeamUses Uses(Context);
  Uses.search(*Teams.getRawStmt());
  for (const auto &[Origin, Items] : Uses.Reduced) {
    const InnerItem &First = Items.front();
    if (Uses.Named.contains(Origin) ||
        !all_of(Items, [&](const InnerItem &Item) {
          return hasFixedOffsets(Teams, Item, Function) &&
                 Item.of(Item.Clause->privates()) &&
                 !Item.copy().getType()->isVariablyModifiedType() &&
                 Item.Clause->getModifier() != OMPC_REDUCTION_inscan &&
                 isSameReduction(First, Item) && isSharedByTeams(Teams, Item);
        }))
      continue;
    if (Uses.IsIndirect &&
        (isThroughPointer(First) || !hasOneName(*First.Base, Function)) &&
        (mayHaveOneTeam(Teams, Context) ||
         any_of(Items, std::mem_fn(&InnerItem::IsConditional))))
      continue;
    if (Origin != First.Base)
      captureMember(Teams, Items, Context);
    else if (isOnDevice(*First.Base))
      captureGlobal(Teams, Items, Context);
    addClause(Teams, repeat(First, Context), Context);
  }
}
