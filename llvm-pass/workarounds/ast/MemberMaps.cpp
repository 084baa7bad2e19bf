#include "workarounds/ast/MemberMaps.h"
#include "workarounds/ast/MapItems.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace xteam::ast;

using Facts = MemberMaps::Facts;

static const RecordDecl *recordOf(QualType Type) {
  const RecordDecl *Record =
      Type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

static SmallVector<QualType> partTypes(const RecordDecl &Record) {
  SmallVector<QualType> Types;
  for (const FieldDecl *Field : Record.fields())
    Types.push_back(Field->getType());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Types.push_back(Base.getType());
  return Types;
}

static void noteStored(QualType Type, Facts &Unit) {
  if (const RecordDecl *Record = recordOf(Type)) {
    Unit.Stored.insert(Record);
    for (const QualType Part : partTypes(*Record))
      if (!Part->isReferenceType())
        noteStored(Part, Unit);
  }
}

static void noteFollowed(QualType Type, bool IsPointee, Facts &Unit) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType())
    return noteFollowed(Type->getPointeeType(), true, Unit);
  if (const RecordDecl *Record = recordOf(Type);
      Record && (!IsPointee || Unit.Followed.insert(Record).second))
    for (const QualType Part : partTypes(*Record))
      if (!Part->isReferenceType())
        noteFollowed(Part, IsPointee, Unit);
}

static void noteKernel(const OMPExecutableDirective &Target,
                       const MapItems &Items, Facts &Unit) {
  const CapturedStmt &Region = regionOf(Target);
  for (auto [Capture, Source] :
       zip(Region.captures(), Region.capture_inits())) {
    if (Capture.capturesVariableArrayType())
      continue;
    const VarDecl *Variable =
        Capture.capturesThis() ? nullptr : Capture.getCapturedVar();
    const QualType Type =
        Variable ? Variable->getType() : Source->getType()->getPointeeType();
    noteFollowed(Type, false, Unit);
    if (namesVariable(Items, Variable))
      continue;
    noteStored(Type, Unit);
    if (Variable && Type.getNonReferenceType()->isPointerType())
      Unit.Followed.insert(Variable);
  }
}

void MemberMaps::add(OMPExecutableDirective &Directive) {
  const MapItems Items = itemsOf(Directive);
  if (isTarget(Directive))
    noteKernel(Directive, Items, Unit);
  else if (Items.empty())
    return;
  Pending.insert(&Directive);
  for (const MapItem &Item : Items) {
    const QualType Type =
        OMPClauseMappableExprCommon::getComponentExprElementType(Item.whole());
    noteStored(Type, Unit);
    for (const FieldDecl *Member : Item.members())
      Unit.Stored.insert(Member->getParent());
    if (Item.memberPointer() || (Item.members().empty() && !recordOf(Type)))
      continue;
    Unit.Stored.insert(Item.owner());
    if (!isTarget(Directive))
      Unit.StoredAhead.insert(Item.owner());
  }
}

/// Whether `Directive`, which maps nothing else of the struct, should map the
/// pointer. That adds a block of device memory, which must be in nobody's way.
static bool needsOwnBlock(const OMPExecutableDirective &Directive,
                          const MapItem &Pointer, const Facts &Unit) {
  // Clang maps a variable that the kernel names, but not what it points to.
  if (isTarget(Directive))
    return Pointer.basePointer() &&
           any_of(regionOf(Directive).captures(), [&](const auto &Capture) {
             return Capture.capturesThis()
                        ? !Pointer.Variable
                        : !Capture.capturesVariableArrayType() &&
                              Capture.getCapturedVar() == Pointer.Variable;
           });
  if (isa<OMPTargetDataDirective>(Directive) &&
      Unit.Followed.contains(Pointer.Variable) &&
      !Unit.Stored.contains(Pointer.Variable))
    return true;
  return Unit.Followed.contains(Pointer.members().back()->getParent()) &&
         none_of(Pointer.members(), [&](const FieldDecl *Member) {
           return Unit.Stored.contains(Member->getParent());
         });
}

static void mapBasePointers(OMPExecutableDirective &Directive, Facts &Unit,
                            ASTContext &Context) {
  const bool IsExit = isa<OMPTargetExitDataDirective>(Directive);
  MapItems Items = itemsOf(Directive);
  // A pointer that is added may have a base pointer of its own.
  for (size_t Next = 0; Next < Items.size(); ++Next) {
    const std::optional<MapItem> Pointer = Items[Next].memberPointer();
    if (!Pointer || isCovered(*Pointer, Items, Context))
      continue;
    // Beside a sibling, the pointer only widens a block. Any part of a block
    // releases all of it.
    const bool Widens = hasSibling(*Pointer, Items, Context);
    if (Widens && IsExit)
      continue;
    if (Widens || needsOwnBlock(Directive, *Pointer, Unit)) {
      addMap(Directive, Pointer->Variable, Pointer->Steps,
             IsExit ? OMPC_MAP_release : OMPC_MAP_to, Context);
      Items.push_back(*Pointer);
    } else if (!isTarget(Directive) && !IsExit &&
               !Unit.StoredAhead.contains(Pointer->owner())) {
      Unit.Unattached.insert(Pointer->members().back());
    }
  }
}

/// Clang finds the ends of a block by comparing only the outermost members of
/// its items, and so cuts off all but the first item inside one of those. This
/// puts that whole member first.
static void allocateInnerStructs(OMPExecutableDirective &Directive,
                                 ASTContext &Context) {
  const MapItems Items = itemsOf(Directive);
  llvm::SmallPtrSet<const FieldDecl *, 4> Done;
  for (const MapItem &Item : Items) {
    const SmallVector<const FieldDecl *> Path = Item.members();
    if (Path.size() < 2 || Path.front()->getType()->isReferenceType())
      continue;
    MapItem Inner = Item;
    while (Inner.members().size() > 1 || !isa<MemberExpr>(Inner.whole()))
      Inner.Steps.erase(Inner.Steps.begin());
    const auto IsInside = [&](const MapItem &Other) {
      return shareBlock(Other, Item, Context) &&
             is_contained(Other.members(), Path.front());
    };
    if (isCovered(Inner, Items, Context) || count_if(Items, IsInside) < 2 ||
        !Done.insert(Path.front()).second)
      continue;
    // Under the member's own name, clang would treat the other items as holes.
    const SourceLocation Place = Path.front()->getLocation();
    FieldDecl *Alias = FieldDecl::Create(
        Context, const_cast<RecordDecl *>(Path.front()->getParent()), Place,
        Place, Path.front()->getIdentifier(), Path.front()->getType(), nullptr,
        nullptr, /*Mutable=*/false, ICIS_NoInit);
    Inner.Steps.front() = Component(Inner.whole(), Alias, false);
    // Clang sorts `alloc` first on a data construct, and last on a kernel.
    addMap(Directive, Inner.Variable, Inner.Steps,
           isTarget(Directive) ? OMPC_MAP_to : OMPC_MAP_alloc, Context);
    SmallVector<OMPClause *> Clauses(Directive.clauses());
    std::rotate(Clauses.begin(), std::prev(Clauses.end()), Clauses.end());
    setClauses(Directive, Clauses, Context);
  }
}

/// Collects the unattached pointers in `Object`, which is `this` or an lvalue.
static void findUnattached(Expr *Object, const MapItem &Holder,
                           const Facts &Unit, MapItems &Found,
                           ASTContext &Context) {
  const bool IsArrow = Object->isPRValue();
  const QualType Type =
      IsArrow ? Object->getType()->getPointeeType() : Object->getType();
  const RecordDecl *Record = Type->isRecordType() ? recordOf(Type) : nullptr;
  if (!Record || Record->isUnion())
    return;
  for (FieldDecl *Field : Record->fields()) {
    if (!Field->getType()->isRecordType() && !Unit.Unattached.contains(Field))
      continue;
    Expr *Name =
        MemberExpr::CreateImplicit(Context, Object, IsArrow, Field,
                                   Field->getType(), VK_LValue, OK_Ordinary);
    MapItem Member = Holder;
    Member.Steps.insert(Member.Steps.begin(), Component(Name, Field, false));
    if (Field->getType()->isPointerType())
      Found.push_back(Member);
    else
      findUnattached(Name, Member, Unit, Found, Context);
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const CXXCastPath Path = {const_cast<CXXBaseSpecifier *>(&Base)};
      findUnattached(
          ImplicitCastExpr::Create(
              Context,
              IsArrow ? Context.getPointerType(Base.getType()) : Base.getType(),
              CK_UncheckedDerivedToBase, Object, &Path, Object->getValueKind(),
              {}),
          Holder, Unit, Found, Context);
    }
}

/// `Pointer[:Length]`, in front of the steps that lead to the pointer.
static Components sectionOf(Expr *Pointer, Components Steps, unsigned Length,
                            SourceLocation Place, ASTContext &Context) {
  if (Pointer->isLValue())
    Pointer =
        ImplicitCastExpr::Create(Context, Pointer->getType(), CK_LValueToRValue,
                                 Pointer, nullptr, VK_PRValue, {});
  Expr *Count = IntegerLiteral::Create(Context, llvm::APInt(32, Length),
                                       Context.IntTy, Place);
  Expr *Section = new (Context)
      ArraySectionExpr(Pointer, nullptr, Count, nullptr, Context.ArraySectionTy,
                       VK_LValue, OK_Ordinary, Place, {}, Place);
  Steps.insert(Steps.begin(), Component(Section, nullptr, false));
  return Steps;
}

/// Clauses are evaluated outside the task that captures a construct's locals.
static Expr *nameInClause(const OMPExecutableDirective &Target,
                          VarDecl &Variable) {
  for (Expr *Source :
       Target.getCapturedStmt(llvm::omp::OMPD_task)->capture_inits())
    if (variableOf(Source) == &Variable)
      return Source;
  return DeclRefExpr::Create(
      Variable.getASTContext(), {}, {}, &Variable,
      /*RefersToEnclosingVariableOrCapture=*/false, Target.getBeginLoc(),
      Variable.getType().getNonReferenceType(), VK_LValue);
}

/// In a kernel that maps the struct, an empty section attaches the pointer.
static void attachPointers(OMPExecutableDirective &Target, const Facts &Unit,
                           ASTContext &Context) {
  CapturedStmt &Region = regionOf(Target);
  const SourceLocation Place = Target.getBeginLoc();
  for (auto [Capture, Source] :
       zip(Region.captures(), Region.capture_inits())) {
    VarDecl *Variable =
        Capture.capturesVariable() ? variableOf(Source) : nullptr;
    if (Variable ? findListing<OMPFirstprivateClause>(Target, Variable) ||
                       findListing<OMPHasDeviceAddrClause>(Target, Variable)
                 : !Capture.capturesThis())
      continue;
    MapItem Holder{Variable, {}};
    Expr *Object = Variable ? nameInClause(Target, *Variable) : Source;
    if (Variable)
      Holder.Steps.emplace_back(Object, Variable, false);
    MapItems Pointers;
    findUnattached(Object, Holder, Unit, Pointers, Context);
    // With any item of its own, a variable loses its default map.
    if (!Pointers.empty() && !namesVariable(itemsOf(Target), Variable))
      addMap(Target, Variable,
             Variable ? Holder.Steps : sectionOf(Source, {}, 1, Place, Context),
             OMPC_MAP_tofrom, Context);
    const MapItems Items = itemsOf(Target);
    for (const MapItem &Pointer : Pointers)
      if (isCovered(Pointer, Items, Context) &&
          none_of(Items, [&](const MapItem &Item) {
            const std::optional<MapItem> Base = Item.memberPointer();
            return Base && Base->Variable == Variable &&
                   Base->members() == Pointer.members();
          }))
        addMap(Target, Variable,
               sectionOf(Pointer.whole(), Pointer.Steps, 0, Place, Context),
               OMPC_MAP_to, Context);
  }
}

void MemberMaps::completeMaps(ASTContext &Context) {
  for (OMPExecutableDirective *Directive : Pending)
    mapBasePointers(*Directive, Unit, Context);
  for (OMPExecutableDirective *Directive : Pending)
    if (isTarget(*Directive) && !Unit.Unattached.empty())
      attachPointers(*Directive, Unit, Context);
  for (OMPExecutableDirective *Directive : Pending)
    if (!isa<OMPTargetExitDataDirective>(Directive))
      allocateInnerStructs(*Directive, Context);
  Pending.clear();
}
