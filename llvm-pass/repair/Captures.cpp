// An outlined parallel region has a parameter for each variable that it
// captures. The runtime cannot make a call of every such type, so each region
// gets a front that takes the variables as a list.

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

bool xteam::repair::passCapturesAsLists(Module &M) {
  bool Changed = false;
  for (CallInst *Parallel : allCallsTo(M, "__kmpc_parallel_60")) {
    auto *Region = dyn_cast<Function>(Parallel->getArgOperand(RegionArgument));
    auto *TakesList = ConstantInt::get(Type::getInt32Ty(M.getContext()),
                                       abi::RegionTakesList);
    if (!Region || Parallel->getArgOperand(FlagsArgument) == TakesList)
      continue;
    Parallel->setArgOperand(RegionArgument, addFront(*Region));
    Parallel->setArgOperand(FlagsArgument, TakesList);
    Changed = true;
  }
  return Changed;
}
