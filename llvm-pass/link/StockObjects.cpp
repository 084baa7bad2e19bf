// The device code of an object that was compiled without this plugin is
// optimised already, so it is too late to replace its reduction helpers. The
// one that shuffles gets a thunk with the signature that the runtime calls.

#include "link/Link.h"

#include "kmpc/Reductions.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::link {

/// The helper hands its lane offset on to each of these calls, so the runtime's
/// route can take the offset's place.
static void shuffleByRoute(kmpc::ShuffleCall Shuffle) {
  Type *Piece = Shuffle->getType();
  AllocaInst *Slot = createStackSlot(*Shuffle->getFunction(), Piece);
  IRBuilder<> B(Shuffle.Call);
  B.CreateStore(Shuffle.piece(), Slot);
  callRuntime(B, Runtime::ShuffleItems,
              {B.CreateAddrSpaceCast(Slot, B.getPtrTy()),
               B.getInt32(Piece->getIntegerBitWidth() / 32),
               B.CreateZExt(Shuffle.offset(), B.getInt32Ty())});
  Shuffle->replaceAllUsesWith(B.CreateLoad(Piece, Slot));
  Shuffle->eraseFromParent();
}

/// The runtime passes (list, combines, route).
static void addThunk(Function &Helper) {
  IRBuilder<> B(Helper.getContext());
  B.SetInsertPoint(addFunctionLike(
      Helper,
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getInt1Ty(), B.getInt32Ty()},
                        /*isVarArg=*/false),
      "xteam.items.shuffle"));
  Function &Thunk = *B.GetInsertBlock()->getParent();
  Helper.replaceAllUsesWith(&Thunk);
  kmpc::emitShuffleHelperCall(B, Helper, Thunk.getArg(0), Thunk.getArg(2),
                              Thunk.getArg(1));
  B.CreateRetVoid();
}

void adaptStockObjects(Module &M) {
  for (Function &Helper : make_filter_range(M, kmpc::isShuffleHelper)) {
    const auto Shuffles = kmpc::ShuffleCall::in(Helper);
    if (Shuffles.empty())
      continue;
    for (const kmpc::ShuffleCall Shuffle : Shuffles)
      shuffleByRoute(Shuffle);
    addThunk(Helper);
  }
}

} // namespace xteam::link
