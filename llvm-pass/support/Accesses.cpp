#include "support/Accesses.h"

#include "support/CallEffects.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"

namespace xteam {

static const Value *pointerOf(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getPointerOperand();
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getPointerOperand();
  return getLoadStorePointerOperand(&I);
}

SmallSetVector<Value *, 16> pointersInto(Value *Object) {
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(Object);
  for (size_t Index = 0; Index < Pointers.size(); ++Index)
    for (User *U : Pointers[Index]->users())
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(U))
        Pointers.insert(U);
  return Pointers;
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
               !isOwnCall(*I) && !kmpc::isCall(I, Fn::FreeShared))
        return std::nullopt;
    }
  }
  return Accesses;
}

static Visibility join(Visibility A, Visibility B) {
  if (A == Visibility::None || B == Visibility::None || A == B)
    return std::max(A, B);
  return Visibility::Either;
}

MemoryVisibility::MemoryVisibility(Function &F) {
  StackEscapes = any_of(instructions(F), [](Instruction &I) {
    return isa<AllocaInst>(I) && !accessesOf(&I);
  });
}

Visibility MemoryVisibility::of(const Value *Pointer) const {
  Visibility Result = Visibility::None;
  for (const Value *Object : objectsOf(Pointer)) {
    if (isa<AllocaInst>(Object))
      Result = join(Result, Visibility::Private);
    else if (isa<Argument, Constant>(Object) || !StackEscapes)
      Result = join(Result, Visibility::Public);
    else
      return Visibility::Either;
  }
  return Result;
}

Visibility MemoryVisibility::touchedByCall(const CallBase &Call) const {
  if (isMarker(Call) || isa<AssumeInst, LifetimeIntrinsic>(Call))
    return Visibility::None;
  // Bins stand for private arrays, and nothing else can see them.
  if (isOwnCall(Call))
    return Call.onlyAccessesArgMemory() ? Visibility::Private
                                        : Visibility::Either;
  const CallKind Kind = classify(Call);
  // A variable whose address is passed to such a call has escaped.
  if (Kind == CallKind::Acts)
    return StackEscapes ? Visibility::Either : Visibility::Public;
  if (Kind == CallKind::ObservesTeam || Kind == CallKind::AsksThread)
    return Visibility::None;
  if (Kind != CallKind::Computes)
    return Visibility::Either;
  Visibility Result = Visibility::None;
  for (const Value *Arg : Call.args())
    if (Arg->getType()->isPointerTy())
      Result = join(Result, of(Arg));
  return Result;
}

Visibility MemoryVisibility::touchedBy(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return touchedByCall(*Call);
  const Value *Pointer = pointerOf(I);
  return Pointer ? of(Pointer) : Visibility::Public;
}

Visibility MemoryVisibility::readBy(const Instruction &I) const {
  return I.mayReadFromMemory() ? touchedBy(I) : Visibility::None;
}

Visibility MemoryVisibility::writtenBy(const Instruction &I) const {
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return of(Fill->getDest());
  return I.mayWriteToMemory() ? touchedBy(I) : Visibility::None;
}

bool MemoryVisibility::isSideEffect(const Instruction &I) const {
  return writtenBy(I) >= Visibility::Public && !isOwnCall(I);
}

} // namespace xteam
