#include "fuse/model/Reduction.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static constexpr StringLiteral ReduceName = "xteam.reduce";

Scope Reduction::scope() const {
  return static_cast<Scope>(
      cast<ConstantInt>(Call->getArgOperand(ScopeOperand))->getZExtValue());
}

void Reduction::setScope(Scope Over) const {
  Call->setArgOperand(ScopeOperand,
                      IRBuilder<>(Call).getInt32(static_cast<uint32_t>(Over)));
}

Function *Reduction::combiner() const {
  return cast<Function>(Call->getArgOperand(CombinerOperand));
}

void Reduction::setCombiner(Function *Combiner) const {
  Call->setArgOperand(CombinerOperand, Combiner);
}

AllocaInst *Reduction::item(unsigned I) const {
  return dyn_cast<AllocaInst>(itemUse(I)->stripPointerCasts());
}

Reduction markReduction(IRBuilderBase &B, Scope Over, Function *Combiner,
                        ArrayRef<Value *> Items) {
  SmallVector<Value *> Args{B.getInt32(static_cast<uint32_t>(Over)), Combiner};
  append_range(Args, Items);
  return {callMarker(
      B, ReduceName,
      FunctionType::get(B.getInt1Ty(), B.getInt32Ty(), /*isVarArg=*/true),
      Args)};
}

Reduction markReduction(IRBuilderBase &B, Scope Over,
                        ArrayRef<AllocaInst *> Scalars, ScalarCombiner Combine,
                        std::optional<Reduction> Extended) {
  Function *Combiner =
      createCallback(*B.GetInsertBlock()->getParent(), "xteam_combine_scalars");
  IRBuilder<> C(&Combiner->getEntryBlock().front());
  SmallVector<Value *> Items;
  if (Extended) {
    C.CreateCall(Extended->combiner(),
                 {Combiner->getArg(0), Combiner->getArg(1)});
    append_range(Items, Extended->items());
  }
  for (auto [Index, Scalar] : enumerate(Scalars)) {
    const auto Item = [&](unsigned Side) {
      return C.CreateLoad(C.getPtrTy(),
                          C.CreateConstGEP1_32(C.getPtrTy(),
                                               Combiner->getArg(Side),
                                               Items.size()));
    };
    Type *Number = Scalar->getAllocatedType();
    Value *Left = Item(0), *Right = C.CreateLoad(Number, Item(1));
    C.CreateStore(Combine(C, Index, C.CreateLoad(Number, Left), Right), Left);
    Items.push_back(Scalar);
  }
  return markReduction(B, Over, Combiner, Items);
}

SmallVector<Reduction> findReductions(Function &F) {
  SmallVector<Reduction> Reductions;
  for (CallInst *Call : callsNamed(F, ReduceName))
    Reductions.push_back({Call});
  return Reductions;
}

std::optional<Reduction> findTeamsReduction(Function &F) {
  for (const Reduction &R : findReductions(F))
    if (R.scope() == Scope::Teams)
      return R;
  return std::nullopt;
}

SmallSetVector<AllocaInst *, 8> findItems(Function &F) {
  SmallSetVector<AllocaInst *, 8> Items;
  for (const Reduction &R : findReductions(F))
    Items.insert_range(R.items());
  return Items;
}

} // namespace xteam::fuse
