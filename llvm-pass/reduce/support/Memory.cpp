#include "Memory.h"

#include "Calls.h"
#include "Markers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xteam {

static constexpr unsigned NoLookupLimit = 0;

static Reach join(Reach A, Reach B) {
  if (A == Reach::Nothing || B == Reach::Nothing || A == B)
    return std::max(A, B);
  return Reach::Either;
}

MemoryReach::MemoryReach(Function &F) {
  StackEscapes = any_of(instructions(F), [](Instruction &I) {
    return isa<AllocaInst>(I) && !accessesOf(&I);
  });
}

Reach MemoryReach::of(const Value *Pointer) const {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, NoLookupLimit);
  Reach Result = Reach::Nothing;
  for (const Value *Object : Objects) {
    if (isa<AllocaInst>(Object))
      Result = join(Result, Reach::Private);
    else if (isa<Argument, Constant>(Object) || !StackEscapes)
      Result = join(Result, Reach::Shared);
    else
      return Reach::Either;
  }
  return Result;
}

Reach MemoryReach::ofCall(const CallBase &Call) const {
  if (isMarker(Call) || isa<AssumeInst, LifetimeIntrinsic>(Call))
    return Reach::Nothing;
  // Bins stand for private arrays, and nothing else can see them.
  if (calleeName(Call).starts_with(RuntimePrefix))
    return Call.onlyAccessesArgMemory() ? Reach::Private : Reach::Either;
  const CallKind Kind = classify(Call);
  // What is passed the stack's address makes it escape.
  if (Kind == CallKind::Acts)
    return StackEscapes ? Reach::Either : Reach::Shared;
  if (Kind == CallKind::ObservesTeam)
    return Reach::Nothing;
  if (Kind != CallKind::Computes)
    return Reach::Either;
  Reach Result = Reach::Nothing;
  for (const Value *Arg : Call.args())
    if (Arg->getType()->isPointerTy())
      Result = join(Result, of(Arg));
  return Result;
}

static const Value *pointerOf(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getPointerOperand();
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getPointerOperand();
  return getLoadStorePointerOperand(&I);
}

Reach MemoryReach::readBy(const Instruction &I) const {
  if (!I.mayReadFromMemory())
    return Reach::Nothing;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return ofCall(*Call);
  const Value *Pointer = pointerOf(I);
  return Pointer ? of(Pointer) : Reach::Shared;
}

Reach MemoryReach::writtenBy(const Instruction &I) const {
  if (!I.mayWriteToMemory())
    return Reach::Nothing;
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return of(Fill->getDest());
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return ofCall(*Call);
  const Value *Pointer = pointerOf(I);
  return Pointer ? of(Pointer) : Reach::Shared;
}

bool MemoryReach::isSideEffect(const Instruction &I) const {
  return writtenBy(I) >= Reach::Shared &&
         !calleeName(I).starts_with(RuntimePrefix);
}

/// `Object` and what offsets, casts and choices make of it.
static SmallSetVector<Value *, 16> pointersInto(Value *Object) {
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(Object);
  for (size_t Index = 0; Index < Pointers.size(); ++Index)
    for (User *U : Pointers[Index]->users())
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(U))
        Pointers.insert(U);
  return Pointers;
}

bool isAddressCompared(Value *Object) {
  return any_of(pointersInto(Object), [&](Value *Pointer) {
    return any_of(Pointer->users(), [&](User *U) {
      return isa<ICmpInst>(U) && any_of(U->operands(), [&](Value *Side) {
               return objectOf(Side) != Object;
             });
    });
  });
}

std::optional<SmallVector<Access>> accessesOf(Value *Object) {
  SmallVector<Access> Accesses;
  const auto Pointers = pointersInto(Object);
  for (Value *Pointer : Pointers) {
    for (Use &U : Pointer->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (Pointers.contains(I))
        continue;
      if (isa<MemIntrinsic>(I))
        Accesses.push_back({I, Pointer, U.getOperandNo() == 0});
      else if (isMathCall(*I) ||
               (pointerOf(*I) == Pointer && count(I->operands(), Pointer) == 1))
        Accesses.push_back({I, Pointer, I->mayWriteToMemory()});
      else if (!isa<ICmpInst, LifetimeIntrinsic>(I) && !isMarker(*I) &&
               !calleeName(*I).starts_with(RuntimePrefix) &&
               calleeName(*I) != "__kmpc_free_shared")
        return std::nullopt;
    }
  }
  return Accesses;
}

Value *objectOf(Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, NoLookupLimit);
  return Objects.size() == 1 ? const_cast<Value *>(Objects.front()) : nullptr;
}

std::optional<int64_t> constantOffset(const Value *Pointer, const Value *Object,
                                      const DataLayout &DL) {
  int64_t Offset = 0;
  if (GetPointerBaseWithConstantOffset(Pointer, Offset, DL) != Object)
    return std::nullopt;
  return Offset;
}

bool isIndexedFrom(const Value *Pointer, const Value *Object) {
  while (Pointer != Object &&
         isa<GetElementPtrInst, AddrSpaceCastInst>(Pointer))
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  return Pointer == Object;
}

Value *emitElementIndex(IRBuilderBase &B, Value *Pointer, const Value *Array,
                        uint64_t ElementBytes) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Value *Offset = B.getInt32(0);
  for (; Pointer != Array; Pointer = cast<Instruction>(Pointer)->getOperand(0))
    if (auto *Step = dyn_cast<GetElementPtrInst>(Pointer))
      Offset = B.CreateAdd(
          Offset, B.CreateTrunc(emitGEPOffset(&B, DL, Step), B.getInt32Ty()));
  return B.CreateUDiv(Offset, B.getInt32(ElementBytes));
}

uint64_t bytesOf(const AllocaInst &Object) {
  return Object.getAllocationSize(Object.getDataLayout())->getFixedValue();
}

AllocaInst *createStackSlot(Function &F, Type *Stored) {
  return IRBuilder<>(&F.getEntryBlock(), F.getEntryBlock().begin())
      .CreateAlloca(Stored);
}

AllocaInst *createStackSlot(Function &F, uint64_t Bytes, Align Alignment) {
  AllocaInst *Slot = createStackSlot(
      F, ArrayType::get(Type::getInt8Ty(F.getContext()), Bytes));
  Slot->setAlignment(Alignment);
  return Slot;
}

Value *offsetBy(IRBuilderBase &B, Value *Pointer, int64_t Bytes) {
  return B.CreatePtrAdd(Pointer, B.getInt64(Bytes));
}

} // namespace xteam
