// Flang reduces an array through a descriptor: the address of the data, then
// its type and shape. For an array of fixed size all but the address is
// constant, so the data can be the item and the combiner can describe it
// afresh.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"

using namespace llvm;

namespace xteam {

static constexpr uint64_t WordBytes = 8;

/// Clang names its structs, all but those of complex numbers.
static bool isDescriptor(const AllocaInst *Item) {
  const auto *Fields =
      Item ? dyn_cast<StructType>(Item->getAllocatedType()) : nullptr;
  return Fields && Fields->isLiteral() && Fields->getNumElements() > 2 &&
         Fields->getElementType(0)->isPointerTy();
}

/// Keeps the words after the address in sight while the descriptor dissolves.
static CallInst *unwrap(const Reduction &R, unsigned Index) {
  AllocaInst *Descriptor = R.item(Index);
  IRBuilder<> B(R.Call);
  SmallVector<Value *> Words;
  for (uint64_t At = WordBytes; At < bytesOf(*Descriptor); At += WordBytes)
    Words.push_back(B.CreateLoad(B.getInt64Ty(), offsetBy(B, Descriptor, At)));
  R.itemUse(Index).set(B.CreateLoad(R.itemUse(Index)->getType(), Descriptor));
  return callRuntime(B, "shape" + std::to_string(Words.size()),
                     Effect::Collective, B.getVoidTy(), Words);
}

/// `Shapes` is null for each item that has no descriptor.
static Function *describingCombiner(const Reduction &R,
                                    ArrayRef<CallInst *> Shapes) {
  Function *Combiner = createCallback(*R.Call->getFunction(), "describe");
  IRBuilder<> B(&Combiner->getEntryBlock().front());
  auto Slot = [&](uint64_t Words) {
    return B.CreateAddrSpaceCast(
        createStackSlot(*Combiner, Words * WordBytes, Align(WordBytes)),
        B.getPtrTy());
  };
  SmallVector<Value *, 2> Lists;
  for (Argument &Given : Combiner->args()) {
    Lists.push_back(Slot(Shapes.size()));
    for (auto [Index, Shape] : enumerate(Shapes)) {
      Value *Item =
          B.CreateLoad(B.getPtrTy(), offsetBy(B, &Given, Index * WordBytes));
      if (Shape) {
        Value *Descriptor = Slot(1 + Shape->arg_size());
        B.CreateStore(Item, Descriptor);
        for (auto [Position, Word] : enumerate(Shape->args()))
          B.CreateStore(Word,
                        offsetBy(B, Descriptor, (1 + Position) * WordBytes));
        Item = Descriptor;
      }
      B.CreateStore(Item, offsetBy(B, Lists.back(), Index * WordBytes));
    }
  }
  B.CreateCall(R.combiner(), Lists);
  // Only the rewrite inlines it, which passes over the runtime's names.
  Combiner->setName("xteam_describe");
  return Combiner;
}

Error unwrapDescriptors(Function &F) {
  SmallVector<std::pair<Reduction, SmallVector<CallInst *>>> Unwrapped;
  for (const Reduction &R : findReductions(F)) {
    SmallVector<CallInst *> Shapes;
    for (unsigned I = 0; I < R.numItems(); ++I)
      Shapes.push_back(isDescriptor(R.item(I)) ? unwrap(R, I) : nullptr);
    if (any_of(Shapes, [](CallInst *Shape) { return Shape; }))
      Unwrapped.emplace_back(R, Shapes);
  }
  promoteVariables(F);
  if (!Unwrapped.empty())
    foldValues(F);
  for (const auto &[R, Shapes] : Unwrapped) {
    if (any_of(Shapes, [](CallInst *Shape) {
          return Shape && !all_of(Shape->args(), IsaPred<Constant>);
        }))
      return refuse("a reduction item has no fixed shape");
    R.Call->setArgOperand(1, describingCombiner(R, Shapes));
    for (CallInst *Shape : Shapes)
      if (Shape)
        Shape->eraseFromParent();
  }
  return Error::success();
}

} // namespace xteam
