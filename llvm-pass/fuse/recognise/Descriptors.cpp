// Flang reduces an array through a descriptor: the address of the data, then
// its type and shape. For an array of fixed size all but the address is
// constant, so the data becomes the item, and the combiner builds a descriptor.

#include "fuse/recognise/Recognise.h"

#include "fuse/model/Reduction.h"
#include "kmpc/Fortran.h"
#include "support/Emit.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Simplify.h"

namespace xteam::fuse {

/// Descriptors and lists are read in pieces of a pointer's size.
static constexpr uint64_t PieceBytes = sizeof(uint64_t);

/// Makes the descriptor's data the item. Returns a placeholder whose arguments
/// are the rest of the descriptor. Once the descriptor has been promoted to
/// registers, they show whether the shape is constant.
static CallInst *unwrap(const Reduction &R, unsigned Index) {
  AllocaInst *Descriptor = R.item(Index);
  IRBuilder<> B(R.Call);
  SmallVector<Value *> Pieces;
  for (uint64_t At = PieceBytes; At < bytesOf(*Descriptor); At += PieceBytes)
    Pieces.push_back(B.CreateLoad(B.getInt64Ty(), offsetBy(B, Descriptor, At)));
  R.itemUse(Index).set(B.CreateLoad(R.itemUse(Index)->getType(), Descriptor));
  return callPlaceholder(B, "xteam.shape" + Twine(Pieces.size()),
                         abi::Effect::Collective, B.getVoidTy(), Pieces);
}

/// A combiner that puts the data in descriptors again, and calls the
/// compiler's. `Shapes` is null for each item that has no descriptor.
static Function *describingCombiner(const Reduction &R,
                                    ArrayRef<CallInst *> Shapes) {
  Function *Combiner = createCallback(*R.Call->getFunction(), "xteam_describe");
  IRBuilder<> B(&Combiner->getEntryBlock().front());
  auto Slot = [&](uint64_t Pieces) {
    return B.CreateAddrSpaceCast(
        createStackSlot(*Combiner, Pieces * PieceBytes, Align(PieceBytes)),
        B.getPtrTy());
  };

  SmallVector<Value *, 2> Lists;
  for (Argument &Given : Combiner->args()) {
    Lists.push_back(Slot(Shapes.size()));
    for (auto [Index, Shape] : enumerate(Shapes)) {
      Value *Item =
          B.CreateLoad(B.getPtrTy(), offsetBy(B, &Given, Index * PieceBytes));
      if (Shape) {
        Value *Descriptor = Slot(1 + Shape->arg_size());
        B.CreateStore(Item, Descriptor);
        for (auto [Position, Piece] : enumerate(Shape->args()))
          B.CreateStore(Piece,
                        offsetBy(B, Descriptor, (1 + Position) * PieceBytes));
        Item = Descriptor;
      }
      B.CreateStore(Item, offsetBy(B, Lists.back(), Index * PieceBytes));
    }
  }
  B.CreateCall(R.combiner(), Lists);
  return Combiner;
}

Error unwrapDescriptors(Function &F) {
  SmallVector<std::pair<Reduction, SmallVector<CallInst *>>> Unwrapped;
  for (const Reduction &R : findReductions(F)) {
    SmallVector<CallInst *> Shapes;
    for (auto [Index, Item] : enumerate(R.items()))
      Shapes.push_back(Item && kmpc::isDescriptor(Item->getAllocatedType())
                           ? unwrap(R, Index)
                           : nullptr);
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
    R.setCombiner(describingCombiner(R, Shapes));
    for (CallInst *Shape : Shapes)
      if (Shape)
        Shape->eraseFromParent();
  }
  return Error::success();
}

} // namespace xteam::fuse
