#include "workarounds/ast/MapItems.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace xteam::ast {

std::optional<MapItem> MapItem::basePointer() const {
  const auto [Pointer, Length] = OMPClauseMappableExprCommon::findAttachPtrExpr(
      Steps, llvm::omp::OMPD_target);
  if (!Pointer || !Length)
    return std::nullopt;
  return MapItem{Variable, Components(ArrayRef(Steps).take_back(*Length))};
}

SmallVector<const FieldDecl *> MapItem::members() const {
  const std::optional<MapItem> Base = basePointer();
  SmallVector<const FieldDecl *> Path;
  for (const auto &Step :
       reverse(ArrayRef(Steps).drop_back(Base ? Base->Steps.size() : 0)))
    if (const auto *Field =
            dyn_cast_or_null<FieldDecl>(Step.getAssociatedDeclaration()))
      Path.push_back(Field);
  return Path;
}

std::optional<MapItem> MapItem::memberPointer() const {
  std::optional<MapItem> Base = basePointer();
  return Base && isa<MemberExpr>(Base->whole()) && !Base->members().empty()
             ? Base
             : std::nullopt;
}

const Decl *MapItem::owner() const {
  if (Variable)
    return Variable->getCanonicalDecl();
  const Stmt *Root = Steps.back().getAssociatedExpression();
  while (!isa<CXXThisExpr>(Root) && !Root->children().empty())
    Root = *Root->child_begin();
  return cast<Expr>(Root)->getType()->getPointeeCXXRecordDecl();
}

MapItems itemsOf(const OMPExecutableDirective &Directive) {
  MapItems Items;
  for (const auto *Map : Directive.getClausesOfKind<OMPMapClause>())
    for (const auto &List : Map->component_lists())
      Items.push_back({const_cast<ValueDecl *>(std::get<0>(List)),
                       Components(std::get<1>(List))});
  return Items;
}

static bool isSame(const Expr *A, const Expr *B, ASTContext &Context) {
  llvm::FoldingSetNodeID First, Second;
  A->IgnoreParenImpCasts()->Profile(First, Context, /*Canonical=*/true);
  B->IgnoreParenImpCasts()->Profile(Second, Context, /*Canonical=*/true);
  return First == Second;
}

/// The struct, or the pointer to it, of which `Item` is a member at any depth.
static const Expr *holderOf(const MapItem &Item) {
  const Expr *Part = Item.whole();
  while (isa<ArraySectionExpr>(Part))
    Part = cast<ArraySectionExpr>(Part)->getBase()->IgnoreParenImpCasts();
  while (const auto *Member = dyn_cast<MemberExpr>(Part)) {
    Part = Member->getBase()->IgnoreParenImpCasts();
    if (Member->isArrow())
      break;
  }
  return Part;
}

bool shareBlock(const MapItem &A, const MapItem &B, ASTContext &Context) {
  const std::optional<MapItem> First = A.basePointer(),
                               Second = B.basePointer();
  return A.Variable == B.Variable &&
         (First && Second ? isSame(First->whole(), Second->whole(), Context)
                          : !First && !Second);
}

bool isCovered(const MapItem &Member, const MapItems &Items,
               ASTContext &Context) {
  const SmallVector<const FieldDecl *> Path = Member.members();
  return any_of(Items, [&](const MapItem &Item) {
    const SmallVector<const FieldDecl *> Start = Item.members();
    return shareBlock(Item, Member, Context) &&
           ArrayRef(Path).take_front(Start.size()) == ArrayRef(Start);
  });
}

bool hasSibling(const MapItem &Member, const MapItems &Items,
                ASTContext &Context) {
  return any_of(Items, [&](const MapItem &Item) {
    return shareBlock(Item, Member, Context) &&
           isSame(holderOf(Item), holderOf(Member), Context);
  });
}

bool namesVariable(const MapItems &Items, const ValueDecl *Variable) {
  return any_of(Items,
                [&](const MapItem &Item) { return Item.Variable == Variable; });
}

static bool isMappedWhole(const OMPExecutableDirective &Target,
                          const VarDecl *Variable) {
  const auto *Map = findListing<OMPMapClause>(Target, Variable);
  return (Map && !Map->isImplicit()) ||
         findListing<OMPFirstprivateClause>(Target, Variable);
}

bool mayBePartlyMapped(const OMPExecutableDirective &Target) {
  return any_of(regionOf(Target).captures(), [&](const auto &Capture) {
    if (!Capture.capturesVariable())
      return false;
    const VarDecl *Variable = Capture.getCapturedVar()->getCanonicalDecl();
    const QualType Type = Variable->getType().getNonReferenceType();
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    return (Type->isArrayType() || Type->isRecordType()) &&
           !(Class && Class->isLambda()) && !isMappedWhole(Target, Variable);
  });
}

} // namespace xteam::ast
