// Registers have no addresses, so `a[i]` becomes a choice among all elements.

#include "SmallArrays.h"

#include "Rewrite.h"
#include "Updates.h"
#include "reduce/support/Memory.h"

using namespace llvm;

namespace xteam {

static void selectAmongElements(Instruction &Access, AllocaInst &Array) {
  Type *Element = getLoadStoreType(&Access);
  const uint64_t Size = Array.getDataLayout().getTypeStoreSize(Element);
  auto *Store = dyn_cast<StoreInst>(&Access);
  const auto AsUpdate = Store ? matchUpdate(*Store) : std::nullopt;
  IRBuilder<> B(&Access);
  Value *Index =
      emitElementIndex(B, getLoadStorePointerOperand(&Access), &Array, Size);
  Value *Loaded = PoisonValue::get(Element);
  for (uint64_t I = 0; I < bytesOf(Array) / Size; ++I) {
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
        bytesOf(Array) > Size * MaxSelectedElements)
      return {};
    Found.insert(A.Writes ? Found.begin() : Found.end(), A.User);
  }
  return Found;
}

void indexSmallArraysStatically(Function &F) {
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      Arrays.push_back(Array);
  for (AllocaInst *Array : Arrays)
    for (Instruction *Access : variableAccesses(*Array))
      selectAmongElements(*Access, *Array);
}

} // namespace xteam
