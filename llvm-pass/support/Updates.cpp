#include "support/Updates.h"

#include "kmpc/Functions.h"
#include "support/Accesses.h"
#include "support/CallEffects.h"
#include "support/Memory.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace xteam {

/// The operator that the user of `Running` applies to it.
static RecurKind operatorAt(const Use &Running) {
  const auto *Step = cast<Instruction>(Running.getUser());
  const bool IsLeft = Running.getOperandNo() == 0;
  switch (Step->getOpcode()) {
  case Instruction::Add:
    return RecurKind::Add;
  case Instruction::Sub:
    return IsLeft ? RecurKind::Add : RecurKind::None;
  case Instruction::FAdd:
    return RecurKind::FAdd;
  case Instruction::FSub:
    return IsLeft ? RecurKind::FAdd : RecurKind::None;
  case Instruction::And:
    return RecurKind::And;
  case Instruction::Or:
    return RecurKind::Or;
  case Instruction::Xor:
    return RecurKind::Xor;
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(Step);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fmuladd:
    return Running.getOperandNo() == 2 ? RecurKind::FAdd : RecurKind::None;
  case Intrinsic::smin:
    return RecurKind::SMin;
  case Intrinsic::smax:
    return RecurKind::SMax;
  case Intrinsic::umin:
    return RecurKind::UMin;
  case Intrinsic::umax:
    return RecurKind::UMax;
  default:
    return RecurKind::None;
  }
}

/// A sum may pass through a wider type, as in `float_bin += double_value`.
static bool onlyWidens(const Instruction &Step, const Type *Element) {
  return isa<FPExtInst, ZExtInst, SExtInst>(Step) ||
         (isa<FPTruncInst, TruncInst>(Step) && Step.getType() == Element);
}

static bool mayOverlap(Instruction &Other, StoreInst &Store) {
  if (!Other.mayReadOrWriteMemory())
    return false;
  Value *Theirs = getLoadStorePointerOperand(&Other);
  Value *Ours = Store.getPointerOperand();
  if (!Theirs)
    return any_of(Other.operands(), [&](Value *Operand) {
      return Operand->getType()->isPointerTy() &&
             objectOf(Operand) == objectOf(Ours);
    });
  if (objectOf(Theirs) && objectOf(Theirs) != objectOf(Ours))
    return false;
  const DataLayout &DL = Store.getDataLayout();
  const auto Distance = Theirs->getPointerOffsetFrom(Ours, DL);
  return !Distance || getLoadStoreType(&Other) != getLoadStoreType(&Store) ||
         static_cast<uint64_t>(std::abs(*Distance)) <
             DL.getTypeStoreSize(getLoadStoreType(&Store));
}

static std::optional<Combination>
matchFloatExtreme(ArrayRef<const Use *> UsesOfOld, Instruction &New) {
  Value *Old = UsesOfOld.front()->get();
  const StringRef Name = calleeName(New);
  const bool IsMax = Name.starts_with("llvm.maxnum") ||
                     (isMathCall(New) && Name.contains("_fmax"));
  const bool IsMin = Name.starts_with("llvm.minnum") ||
                     (isMathCall(New) && Name.contains("_fmin"));
  if ((IsMax || IsMin) && UsesOfOld.size() == 1 &&
      UsesOfOld.front()->getUser() == &New)
    return Combination{IsMax ? RecurKind::FMax : RecurKind::FMin,
                       {&New},
                       IsMax ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT};

  auto *Choice = dyn_cast<SelectInst>(&New);
  auto *Compare = Choice ? dyn_cast<FCmpInst>(Choice->getCondition()) : nullptr;
  if (!Compare || !Compare->hasOneUse() || UsesOfOld.size() != 2 ||
      !is_contained(Choice->operands(), Old) ||
      !is_contained(Compare->operands(), Old))
    return std::nullopt;
  const bool OldIsLeft = Compare->getOperand(0) == Old;
  const bool OldIfTrue = Choice->getTrueValue() == Old;
  auto Keeps =
      OldIsLeft ? Compare->getPredicate() : Compare->getSwappedPredicate();
  Keeps = OldIfTrue ? Keeps : CmpInst::getInversePredicate(Keeps);
  const auto Ordered = CmpInst::getOrderedPredicate(Keeps);
  const bool KeepsLarger =
      Ordered == CmpInst::FCMP_OGT || Ordered == CmpInst::FCMP_OGE;
  if (Compare->getOperand(OldIsLeft) != Choice->getOperand(OldIfTrue ? 2 : 1) ||
      (!KeepsLarger && Ordered != CmpInst::FCMP_OLT &&
       Ordered != CmpInst::FCMP_OLE))
    return std::nullopt;
  return Combination{KeepsLarger ? RecurKind::FMax : RecurKind::FMin,
                     {Compare, Choice},
                     Keeps};
}

/// Follows the old value through a chain of steps with one use each.
static std::optional<Combination> matchChain(const Use &Old, Instruction &New) {
  Combination Found{RecurKind::None, {}};
  bool Widens = false;
  for (const Use *Running = &Old;;) {
    auto *Step = cast<Instruction>(Running->getUser());
    Found.Steps.push_back(Step);
    if (onlyWidens(*Step, Old->getType())) {
      Widens = true;
    } else {
      const RecurKind Operator = operatorAt(*Running);
      if (Operator == RecurKind::None ||
          (Found.Operator != RecurKind::None && Found.Operator != Operator))
        return std::nullopt;
      Found.Operator = Operator;
    }
    if (Step == &New)
      break;
    if (!Step->hasOneUse())
      return std::nullopt;
    Running = &*Step->use_begin();
  }
  if (Found.Operator == RecurKind::None ||
      (Widens && RecurrenceDescriptor::isMinMaxRecurrenceKind(Found.Operator)))
    return std::nullopt;
  return Found;
}

std::optional<Combination> matchCombination(ArrayRef<const Use *> UsesOfOld,
                                            Value &New) {
  Type *Element = New.getType();
  auto *Last = dyn_cast<Instruction>(&New);
  if (!Last || !Last->hasOneUse() || UsesOfOld.empty() ||
      Element->getPrimitiveSizeInBits() > 64 ||
      !(Element->isIntegerTy() || Element->isFloatingPointTy()))
    return std::nullopt;
  if (Element->isFloatingPointTy())
    if (auto Extreme = matchFloatExtreme(UsesOfOld, *Last))
      return Extreme;
  return UsesOfOld.size() == 1 ? matchChain(*UsesOfOld.front(), *Last)
                               : std::nullopt;
}

std::optional<Update> matchUpdate(Instruction &Last) {
  auto *Store = dyn_cast<StoreInst>(&Last);
  if (!Store || !Store->isSimple())
    return std::nullopt;
  for (Instruction *I = Store->getPrevNode(); I; I = I->getPrevNode()) {
    auto *Old = dyn_cast<LoadInst>(I);
    if (Old && Old->isSimple() && Old->getType() == getLoadStoreType(Store) &&
        Old->getPointerOperand() == Store->getPointerOperand()) {
      const auto Found = matchCombination(
          SmallVector<const Use *, 2>(make_pointer_range(Old->uses())),
          *Store->getValueOperand());
      return Found ? std::optional(Update{*Found, Old, Store}) : std::nullopt;
    }
    if (mayOverlap(*I, *Store))
      break;
  }
  return std::nullopt;
}

/// Whether the user of `V` is, or decides, a choice of the larger or the
/// smaller of `V` and another number.
static bool choosesExtreme(const Use &V) {
  auto IsChoice = [&](User *U) {
    Value *Left = nullptr, *Right = nullptr, *Then = nullptr, *Else = nullptr;
    return match(U, m_Select(m_FCmp(m_Value(Left), m_Value(Right)),
                             m_Value(Then), m_Value(Else))) &&
           std::minmax(Left, Right) == std::minmax(Then, Else);
  };
  User *U = V.getUser();
  return isa<FCmpInst>(U)
             ? all_of(U->users(), IsChoice)
             : IsChoice(U) || match(U, m_FMaxNum(m_Value(), m_Value())) ||
                   match(U, m_FMinNum(m_Value(), m_Value()));
}

bool isOnlyCombined(Value &V, RecurKind Operator,
                    function_ref<bool(StoreInst &)> MayEndIn) {
  return all_of(V.uses(), [&](const Use &U) {
    auto *Step = cast<Instruction>(U.getUser());
    if (auto *Store = dyn_cast<StoreInst>(Step))
      return MayEndIn(*Store);
    const bool Applies =
        RecurrenceDescriptor::isFPMinMaxRecurrenceKind(Operator)
            ? choosesExtreme(U)
            : operatorAt(U) == Operator;
    return (Applies || isa<FPExtInst, FPTruncInst>(Step)) &&
           (isa<FCmpInst>(Step) || isOnlyCombined(*Step, Operator, MayEndIn));
  });
}

Value *Update::applyTo(IRBuilderBase &B, Value *From) const {
  SmallDenseMap<Value *, Value *> Copies{{Old, From}};
  for (Instruction *Step : Steps) {
    Instruction *Copy = B.Insert(Step->clone());
    for (Use &Operand : Copy->operands())
      Operand.set(Copies.lookup_or(Operand.get(), Operand.get()));
    Copy->dropPoisonGeneratingFlags();
    Copies[Step] = Copy;
  }
  return Copies[Steps.back()];
}

LoadInst *Update::source() const {
  // Sums of half-precision values are computed as floats.
  SmallVector<Instruction *, 1> Operations;
  copy_if(Steps, std::back_inserter(Operations),
          [](Instruction *Step) { return !isa<CastInst, FCmpInst>(Step); });
  if (Operations.size() != 1 ||
      !(Operations.front()->isCommutative() ||
        CmpInst::isFPPredicate(KeepsOldIf)) ||
      match(Operations.front(), m_Intrinsic<Intrinsic::fmuladd>()))
    return nullptr;
  for (Value *Operand : Operations.front()->operands()) {
    if (auto *Widened = dyn_cast<FPExtInst>(Operand))
      Operand = Widened->getOperand(0);
    auto *Load = dyn_cast<LoadInst>(Operand);
    if (Load && Load != Old && Load->getType() == type())
      return Load;
  }
  return nullptr;
}

/// Makes a lone store behind a comparison with the old value unconditional.
static void flattenConditionalUpdate(StoreInst &Store) {
  BasicBlock *Test = Store.getParent()->getSinglePredecessor();
  auto *Branch = Test ? dyn_cast<BranchInst>(Test->getTerminator()) : nullptr;
  if (!Branch || !Branch->isConditional() || Store.getParent()->size() != 2)
    return;
  auto *Compare = dyn_cast<CmpInst>(Branch->getCondition());
  Value *New = Store.getValueOperand();
  if (!Compare || !Compare->hasOneUse() ||
      !is_contained(Compare->operands(), New))
    return;
  auto *Old =
      dyn_cast<LoadInst>(Compare->getOperand(Compare->getOperand(0) == New));
  const bool StoresIfTrue = Branch->getSuccessor(0) == Store.getParent();
  BasicBlock *Join = Branch->getSuccessor(StoresIfTrue);
  if (!Old || Old->getPointerOperand() != Store.getPointerOperand() ||
      Old->getParent() != Test || !Join->phis().empty() ||
      Store.getParent()->getSingleSuccessor() != Join ||
      any_of(make_range(Old->getIterator(), Test->end()),
             [](Instruction &I) { return I.mayWriteToMemory(); }))
    return;
  Store.setOperand(
      0, IRBuilder<>(Branch).CreateSelect(Compare, StoresIfTrue ? New : Old,
                                          StoresIfTrue ? Old : New));
  Store.moveBefore(Branch->getIterator());
  Branch->setCondition(ConstantInt::getTrue(Store.getContext()));
}

void flattenConditionalUpdates(Value &Object) {
  for (const Access &A : accessesOf(&Object).value_or(SmallVector<Access>()))
    if (auto *Store = dyn_cast<StoreInst>(A.User);
        Store && objectOf(A.Pointer) == &Object)
      flattenConditionalUpdate(*Store);
}

Constant *identityOf(RecurKind Operator, Type *Element) {
  // A private sum starts at +0.
  if (Operator == RecurKind::FAdd)
    return Constant::getNullValue(Element);
  if (Element->isFloatingPointTy())
    return nullptr;
  return cast<Constant>(getRecurrenceIdentity(Operator, Element, {}));
}

Value *emitOperator(IRBuilderBase &B, RecurKind Operator,
                    CmpInst::Predicate KeepsOldIf, Value *Left, Value *Right) {
  if (CmpInst::isFPPredicate(KeepsOldIf))
    return B.CreateSelect(B.CreateFCmp(KeepsOldIf, Left, Right), Left, Right);
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Operator))
    return createMinMaxOp(B, Operator, Left, Right);
  return B.CreateBinOp(static_cast<Instruction::BinaryOps>(
                           RecurrenceDescriptor::getOpcode(Operator)),
                       Left, Right);
}

} // namespace xteam
