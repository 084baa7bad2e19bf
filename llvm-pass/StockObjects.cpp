#include "StockObjects.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "repair/Repair.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {

/// The helper hands its lane offset on to each of these calls, so the runtime's
/// route can take the offset's place.
static void shuffleByRoute(CallInst &Shuffle) {
  Type *Piece = Shuffle.getType();
  AllocaInst *Slot = createStackSlot(*Shuffle.getFunction(), Piece);
  IRBuilder<> B(&Shuffle);
  B.CreateStore(Shuffle.getArgOperand(0), Slot);
  callRuntime(B, "shuffle_items", Effect::Collective, B.getVoidTy(),
              {B.CreateAddrSpaceCast(Slot, B.getPtrTy()),
               B.getInt32(Piece->getIntegerBitWidth() / 32),
               B.CreateZExt(Shuffle.getArgOperand(1), B.getInt32Ty())});
  Shuffle.replaceAllUsesWith(B.CreateLoad(Piece, Slot));
  Shuffle.eraseFromParent();
}

/// Puts (list, combines, route) in front of (list, lane, offset, algorithm).
static void adapt(Function &Helper) {
  // The first algorithm always combines. One that the helper does not know
  // shuffles and then does nothing.
  constexpr uint16_t Combine = 0, Discard = 3;
  IRBuilder<> B(Helper.getContext());
  B.SetInsertPoint(repair::addFunctionLike(
      Helper,
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getInt1Ty(), B.getInt32Ty()},
                        /*isVarArg=*/false),
      "xteam.items.shuffle"));
  Function &Adapter = *B.GetInsertBlock()->getParent();
  Helper.replaceAllUsesWith(&Adapter);
  B.CreateCall(&Helper, {Adapter.getArg(0), B.getInt16(0),
                         B.CreateTrunc(Adapter.getArg(2), B.getInt16Ty()),
                         B.CreateSelect(Adapter.getArg(1), B.getInt16(Combine),
                                        B.getInt16(Discard))});
  B.CreateRetVoid();
}

PreservedAnalyses StockObjectsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isGPU())
    return PreservedAnalyses::all();
  bool Changed = repair::passCapturesAsLists(M);
  Changed |= repair::callTasksDirectly(M);
  for (Function &F : M) {
    if (!F.getName().starts_with("_omp_reduction_shuffle_and_reduce_func"))
      continue;
    const SmallVector<CallInst *> Shuffles = callsTo(F, "__kmpc_shuffle_int");
    if (Shuffles.empty())
      continue;
    for (CallInst *Shuffle : Shuffles)
      shuffleByRoute(*Shuffle);
    adapt(F);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xteam
