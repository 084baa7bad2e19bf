// An outlined parallel region has a parameter for each variable that it
// captures, and the runtime can make only so many kinds of call. A region with
// more gets a front that takes them as a list.

#include "ParallelRegion.h"
#include "repair/Repair.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

static Function *addFront(Function &Region) {
  IRBuilder<> Builder(Region.getContext());
  Type *Pointer = Builder.getPtrTy();
  Builder.SetInsertPoint(
      addFunctionLike(Region,
                      FunctionType::get(Builder.getVoidTy(),
                                        {Pointer, Pointer, Pointer}, false),
                      Region.getName() + ".from.list"));
  Function *Front = Builder.GetInsertBlock()->getParent();

  // Both start with two thread numbers.
  SmallVector<Value *> Arguments = {Front->getArg(0), Front->getArg(1)};
  for (auto [Index, Parameter] : enumerate(drop_begin(Region.args(), 2)))
    Arguments.push_back(Builder.CreateLoad(
        Parameter.getType(),
        Builder.CreateConstInBoundsGEP1_64(Pointer, Front->getArg(2), Index)));
  Builder.CreateCall(&Region, Arguments);
  Builder.CreateRetVoid();
  return Front;
}

bool xteam::repair::passLongCaptureLists(Module &M) {
  bool Changed = false;
  for (CallInst *Parallel : allCallsTo(M, "__kmpc_parallel_60")) {
    auto *Region = dyn_cast<Function>(Parallel->getArgOperand(RegionArgument));
    if (!Region || Region->arg_size() <= 2 + abi::MaxDirectCaptures)
      continue;
    Parallel->setArgOperand(RegionArgument, addFront(*Region));
    Parallel->setArgOperand(FlagsArgument,
                            ConstantInt::get(Type::getInt32Ty(M.getContext()),
                                             abi::RegionTakesList));
    Changed = true;
  }
  return Changed;
}
