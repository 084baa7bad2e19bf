// The pass, and what its repairs share.

#include "repair/Repair.h"

#include "reduce/support/Kernel.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

SmallVector<CallInst *> repair::allCallsTo(Module &M, StringRef Name) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = M.getFunction(Name))
    for (User *U : Callee->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        if (Call->getCalledOperand() == Callee)
          Calls.push_back(Call);
  return Calls;
}

GlobalVariable *repair::findEnvironment(Function &Part) {
  SmallPtrSet<Function *, 8> Seen;
  for (Function *F = &Part; F && Seen.insert(F).second;) {
    for (CallInst *Init : callsTo(*F, "__kmpc_target_init"))
      return dyn_cast<GlobalVariable>(
          Init->getArgOperand(0)->stripPointerCasts());
    const auto User = find_if(F->users(), IsaPred<Instruction>);
    F = User == F->user_end() ? nullptr
                              : cast<Instruction>(*User)->getFunction();
  }
  return nullptr;
}

SmallVector<Function *> repair::genericKernels(Module &M) {
  SmallVector<Function *> Kernels;
  for (CallInst *Start : allCallsTo(M, "__kmpc_target_init"))
    if (const GlobalVariable *Environment =
            findEnvironment(*Start->getFunction());
        Environment && !(readField(*Environment, ModeField) & SpmdModeBit))
      Kernels.push_back(Start->getFunction());
  return Kernels;
}

Function &repair::codeOf(Function &Region) {
  for (Instruction &I : instructions(Region))
    if (calleeName(I).contains("_debug__"))
      return *cast<CallInst>(I).getCalledFunction();
  return Region;
}

SmallVector<StoreInst *> repair::storesIntoList(CallInst &Call,
                                                unsigned Argument) {
  const Value *List = getUnderlyingObject(Call.getArgOperand(Argument));
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : instructions(Call.getFunction()))
    if (auto *Store = dyn_cast<StoreInst>(&I))
      if (getUnderlyingObject(Store->getPointerOperand()) == List)
        Stores.push_back(Store);
  return Stores;
}

AllocaInst *repair::storedLocal(StoreInst &Store) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(Store.getValueOperand()));
}

BasicBlock *repair::addFunctionLike(Function &Model, FunctionType *Type,
                                    const Twine &Name) {
  Function *F = Function::Create(Type, GlobalValue::InternalLinkage, Name,
                                 Model.getParent());
  for (Attribute A : Model.getAttributes().getFnAttrs())
    if (A.isStringAttribute() && A.getKindAsString() != "kernel")
      F->addFnAttr(A);
  F->setConvergent();
  F->setDoesNotThrow();
  return BasicBlock::Create(F->getContext(), "entry", F);
}

static bool isOpenMPForGpu(const Module &M) {
  const Triple &Target = M.getTargetTriple();
  return (Target.isNVPTX() || Target.isAMDGCN()) &&
         M.getModuleFlag("openmp-device");
}

PreservedAnalyses EarlyRepairPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = repair::untypeCapturedWords(M);
  if (isOpenMPForGpu(M)) {
    Changed |= repair::partSectionBases(M);
    Changed |= repair::globaliseTemporaries(M);
    Changed |= repair::doubtPartialMaps(M);
    Changed |= repair::unrestrictDebugParameters(M);
    if (M.getTargetTriple().isNVPTX())
      Changed |= repair::keepAllocasInLoops(M);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses RepairPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = repair::mendIndirectEntries(M);
  if (!M.getTargetTriple().isGPU())
    Changed |= repair::keepLargeFallbacksApart(M);
  if (!isOpenMPForGpu(M))
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  repair::refuseFlangOrdered(M);
  Changed |= repair::replaceReductionHelpers(M);
  Changed |= repair::guardLastprivateCopies(M);
  Changed |= repair::keepTeamsSerial(M);
  Changed |= repair::shareTargetVariables(M);
  Changed |= repair::globaliseCopyprivates(M);
  Changed |= repair::preventWrongConversions(M);
  Changed |= repair::passCapturesAsLists(M);
  Changed |= repair::shareTeamVariables(M);
  Changed |= repair::renameCriticalLocks(M);
  Changed |= repair::callTasksDirectly(M);
  Changed |= repair::dropSimdHints(M);
  Changed |= repair::globaliseHugeLocals(M);
  Changed |= repair::placeLocals(M);
  if (M.getTargetTriple().isAMDGCN())
    Changed |= repair::serializeLockedRegions(M);
  Changed |= repair::nameKernelsByUnit(M);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
