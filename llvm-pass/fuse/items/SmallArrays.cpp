// Registers have no addresses, so `a[i]` becomes a choice among all elements.

#include "fuse/items/Emit.h"

#include "support/Accesses.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/Policy.h"

#include <numeric>

namespace xteam::fuse {

/// The pointer's offset is the first number plus a multiple of the second, as
/// for one column of a matrix.
static std::pair<int64_t, int64_t> possibleOffsets(Value *Pointer,
                                                   const AllocaInst &Array) {
  const DataLayout &DL = Array.getDataLayout();
  int64_t First = 0, Step = 0;
  for (; Pointer != &Array;
       Pointer = cast<Instruction>(Pointer)->getOperand(0)) {
    auto *Element = dyn_cast<GEPOperator>(Pointer);
    if (!Element)
      continue;
    const unsigned Bits = DL.getIndexTypeSizeInBits(Element->getType());
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Bits, 0);
    if (!Element->isInBounds() ||
        !Element->collectOffset(DL, Bits, Indices, Offset))
      return {0, 1};
    First += Offset.getSExtValue();
    for (const auto &Entry : Indices)
      Step = std::gcd(Step, Entry.second.getSExtValue());
  }
  return {First, std::max<int64_t>(Step, 1)};
}

static void replaceByChoices(Instruction &Access, AllocaInst &Array) {
  Type *Element = getLoadStoreType(&Access);
  const uint64_t Size = Array.getDataLayout().getTypeStoreSize(Element);
  auto *Store = dyn_cast<StoreInst>(&Access);
  const auto AsUpdate = matchUpdate(Access);
  IRBuilder<> B(&Access);
  Value *Index =
      emitElementIndex(B, getLoadStorePointerOperand(&Access), &Array, Size);
  Value *Loaded = PoisonValue::get(Element);
  const auto [First, Step] =
      possibleOffsets(getLoadStorePointerOperand(&Access), Array);
  for (uint64_t I = 0; I < bytesOf(Array) / Size; ++I) {
    if ((static_cast<int64_t>(I * Size) - First) % Step != 0)
      continue;
    Value *Pointer = offsetBy(B, &Array, I * Size);
    const Align Alignment = commonAlignment(Array.getAlign(), I * Size);
    Value *Old = B.CreateAlignedLoad(Element, Pointer, Alignment);
    Value *IsChosen = B.CreateICmpEQ(Index, B.getInt32(I));
    if (!Store) {
      Loaded = B.CreateSelect(IsChosen, Old, Loaded);
      continue;
    }
    // An update of each element becomes one predicated instruction.
    Value *New =
        AsUpdate ? AsUpdate->applyTo(B, Old) : Store->getValueOperand();
    B.CreateAlignedStore(B.CreateSelect(IsChosen, New, Old), Pointer,
                         Alignment);
  }
  if (!Store)
    Access.replaceAllUsesWith(Loaded);
  Access.eraseFromParent();
}

/// The accesses with a variable index, stores first; none unless each is to a
/// whole element of a small array.
static SmallVector<Instruction *> variableAccesses(AllocaInst &Array) {
  const DataLayout &DL = Array.getDataLayout();
  SmallVector<Instruction *> Found;
  for (const Access &A : accessesOf(&Array).value_or(SmallVector<Access>())) {
    if (constantOffset(A.Pointer, &Array, DL))
      continue;
    if (!isa<LoadInst, StoreInst>(A.User) || A.User->isVolatile() ||
        A.User->isAtomic() || !isIndexedFrom(A.Pointer, &Array))
      return {};
    const uint64_t Size = DL.getTypeStoreSize(getLoadStoreType(A.User));
    if (getLoadStoreAlignment(A.User).value() < Size ||
        Array.getAlign().value() < Size || !isPowerOf2_64(Size) ||
        bytesOf(Array) > Size * policy::MaxSelectedElements)
      return {};
    Found.insert(A.Writes ? Found.begin() : Found.end(), A.User);
  }
  return Found;
}

void selectAmongElements(Function &F) {
  uint64_t ChoicesLeft = policy::MaxElementChoices;
  for (AllocaInst *Array : fixedVariables(F)) {
    const SmallVector<Instruction *> Accesses = variableAccesses(*Array);
    uint64_t Choices = 0;
    for (Instruction *Access : Accesses)
      Choices +=
          bytesOf(*Array) /
          std::max<uint64_t>(
              possibleOffsets(getLoadStorePointerOperand(Access), *Array)
                  .second,
              F.getDataLayout().getTypeStoreSize(getLoadStoreType(Access)));
    if (Choices > ChoicesLeft)
      continue;
    ChoicesLeft -= Choices;
    for (Instruction *Access : Accesses)
      replaceByChoices(*Access, *Array);
  }
}

} // namespace xteam::fuse
