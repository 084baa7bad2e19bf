// An outlined parallel region has a parameter for each variable that it
// captures. The runtime cannot make a call of every such type, so each region
// gets a thunk that takes the variables as a list.

#include "kmpc/Parallel.h"
#include "support/Emit.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

using kmpc::ParallelCall;

static Function &addThunk(Function &Region) {
  constexpr unsigned List = ParallelCall::FirstCapture;
  IRBuilder<> B(Region.getContext());
  B.SetInsertPoint(addFunctionLike(
      Region,
      FunctionType::get(B.getVoidTy(),
                        SmallVector<Type *>(List + 1, B.getPtrTy()),
                        /*isVarArg=*/false),
      Region.getName() + ".from.list"));
  Function &Thunk = *B.GetInsertBlock()->getParent();

  SmallVector<Value *> Args(make_pointer_range(drop_end(Thunk.args())));
  for (auto [Index, Parameter] : enumerate(drop_begin(Region.args(), List)))
    Args.push_back(B.CreateLoad(
        Parameter.getType(),
        B.CreateConstInBoundsGEP1_64(B.getPtrTy(), Thunk.getArg(List), Index)));
  B.CreateCall(&Region, Args);
  B.CreateRetVoid();
  return Thunk;
}

void passCapturesAsLists(Module &M) {
  for (const ParallelCall Open : ParallelCall::in(M))
    if (Open.region() && !Open.takesList())
      Open.setRegionThatTakesList(addThunk(*Open.region()));
}

} // namespace xteam::workarounds
