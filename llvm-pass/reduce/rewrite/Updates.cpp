#include "Updates.h"

#include "reduce/support/Memory.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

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

static std::optional<Update> followToStore(LoadInst &Old, StoreInst &Store) {
  Update Found{RecurKind::None, &Old, &Store, {}};
  bool Widens = false;
  for (Instruction *Running = &Old; Running != Store.getValueOperand();
       Running = Found.Steps.back()) {
    if (!Running->hasOneUse())
      return std::nullopt;
    const Use &U = *Running->use_begin();
    Found.Steps.push_back(cast<Instruction>(U.getUser()));
    if (onlyWidens(*Found.Steps.back(), Old.getType())) {
      Widens = true;
      continue;
    }
    const RecurKind Operator = operatorAt(U);
    if (Operator == RecurKind::None ||
        (Found.Operator != RecurKind::None && Found.Operator != Operator))
      return std::nullopt;
    Found.Operator = Operator;
  }
  if (Found.Operator == RecurKind::None ||
      (Widens &&
       RecurrenceDescriptor::isMinMaxRecurrenceKind(Found.Operator)) ||
      !Store.getValueOperand()->hasOneUse())
    return std::nullopt;
  return Found;
}

std::optional<Update> matchUpdate(StoreInst &Store) {
  Type *Element = getLoadStoreType(&Store);
  if (!Store.isSimple() || Element->getPrimitiveSizeInBits() > 64 ||
      !(Element->isIntegerTy() || Element->isFloatingPointTy()))
    return std::nullopt;
  for (Instruction *I = Store.getPrevNode(); I; I = I->getPrevNode()) {
    auto *Old = dyn_cast<LoadInst>(I);
    if (Old && Old->isSimple() && Old->getType() == Element &&
        Old->getPointerOperand() == Store.getPointerOperand())
      return followToStore(*Old, Store);
    if (mayOverlap(*I, Store))
      break;
  }
  return std::nullopt;
}

Value *Update::applyTo(IRBuilderBase &B, Value *From) const {
  Value *Replaced = Old;
  for (Instruction *Step : Steps) {
    Instruction *Copy = B.Insert(Step->clone());
    Copy->replaceUsesOfWith(Replaced, From);
    Copy->dropPoisonGeneratingFlags();
    Replaced = Step;
    From = Copy;
  }
  return From;
}

LoadInst *Update::source() const {
  // Sums of half-precision values are computed as floats.
  SmallVector<Instruction *, 1> Operations;
  copy_if(Steps, std::back_inserter(Operations),
          [](Instruction *Step) { return !isa<CastInst>(Step); });
  if (Operations.size() != 1 || !Operations.front()->isCommutative() ||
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

void flattenConditionalUpdates(Value &Object) {
  for (const Access &A : accessesOf(&Object).value_or(SmallVector<Access>())) {
    auto *Store = dyn_cast<StoreInst>(A.User);
    BasicBlock *Test = A.User->getParent()->getSinglePredecessor();
    if (!Store || !Test || Store->getParent()->size() != 2 ||
        !Store->getValueOperand()->getType()->isIntegerTy())
      continue;
    Value *New = Store->getValueOperand();
    Instruction *Old = nullptr;
    BasicBlock *IfTrue = nullptr;
    CmpPredicate Predicate;
    if (!match(Test->getTerminator(),
               m_Br(m_c_ICmp(Predicate, m_Specific(New), m_Instruction(Old)),
                    m_BasicBlock(IfTrue), m_BasicBlock())) ||
        !match(Old, m_OneUse(m_Load(m_Specific(A.Pointer)))) ||
        Old->getParent() != Test || ICmpInst::isEquality(Predicate) ||
        any_of(make_range(Old->getIterator(), Test->end()),
               [](Instruction &I) { return I.mayWriteToMemory(); }))
      continue;
    auto *Branch = cast<BranchInst>(Test->getTerminator());
    auto *Compare = cast<Instruction>(Branch->getCondition());
    BasicBlock *Join = Branch->getSuccessor(IfTrue == Store->getParent());
    if (!Compare->hasOneUse() || !Join->phis().empty() ||
        Store->getParent()->getSingleSuccessor() != Join)
      continue;
    const auto Stores = IfTrue == Store->getParent()
                            ? ICmpInst::Predicate(Predicate)
                            : ICmpInst::getInversePredicate(Predicate);
    const bool IsMax = ICmpInst::isGT(Stores) || ICmpInst::isGE(Stores);
    const RecurKind Operator =
        ICmpInst::isSigned(Stores)
            ? (IsMax ? RecurKind::SMax : RecurKind::SMin)
            : (IsMax ? RecurKind::UMax : RecurKind::UMin);
    IRBuilder<> B(Branch);
    Store->setOperand(0, emitOperator(B, Operator, Old, New));
    Store->moveBefore(Branch->getIterator());
    Branch->setCondition(B.getTrue());
    Compare->eraseFromParent();
  }
}

Constant *identityOf(RecurKind Operator, Type *Element) {
  // A private sum starts at +0.
  if (Operator == RecurKind::FAdd)
    return Constant::getNullValue(Element);
  return cast<Constant>(getRecurrenceIdentity(Operator, Element, {}));
}

Value *emitOperator(IRBuilderBase &B, RecurKind Operator, Value *Left,
                    Value *Right) {
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Operator))
    return createMinMaxOp(B, Operator, Left, Right);
  return B.CreateBinOp(static_cast<Instruction::BinaryOps>(
                           RecurrenceDescriptor::getOpcode(Operator)),
                       Left, Right);
}

} // namespace xteam
