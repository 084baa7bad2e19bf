#include "kmpc/Kernel.h"

#include "kmpc/Fortran.h"
#include "kmpc/Outlined.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

namespace xteam::kmpc {

static_assert(int{abi::BareMode} == omp::OMP_TGT_EXEC_MODE_BARE &&
              int{abi::GenericMode} == omp::OMP_TGT_EXEC_MODE_GENERIC &&
              int{abi::SpmdMode} == omp::OMP_TGT_EXEC_MODE_SPMD &&
              int{abi::SpmdWithoutLoopMode} ==
                  omp::OMP_TGT_EXEC_MODE_SPMD_NO_LOOP);

bool isDeviceCode(const Module &M) {
  const Triple &Target = M.getTargetTriple();
  return (Target.isNVPTX() || Target.isAMDGCN()) &&
         omp::isOpenMPDevice(const_cast<Module &>(M));
}

// libomptarget's parameter is the first.

MutableArrayRef<Argument> variablesOf(Function &Kernel) {
  const MutableArrayRef All(Kernel.arg_begin(), Kernel.arg_end());
  // The kernels of CUDA and HIP may have none.
  return All.empty() ? All : All.drop_front();
}

Argument &launchEnvironmentOf(Function &Kernel) { return *Kernel.getArg(0); }

std::optional<unsigned> positionOf(const Argument &Parameter) {
  if (Parameter.getArgNo() == 0)
    return std::nullopt;
  return Parameter.getArgNo() - 1;
}

FunctionType *withVariables(const Function &Kernel,
                            ArrayRef<Type *> Variables) {
  SmallVector<Type *> Types{Kernel.getArg(0)->getType()};
  append_range(Types, Variables);
  return FunctionType::get(Kernel.getReturnType(), Types, /*isVarArg=*/false);
}

std::optional<KernelEnvironment> KernelEnvironment::of(const Function &Kernel) {
  auto *Global =
      const_cast<Module *>(Kernel.getParent())
          ->getNamedGlobal(
              (Kernel.getName() + abi::KernelEnvironmentSuffix).str());
  if (!Global)
    return std::nullopt;
  return KernelEnvironment(Global);
}

std::optional<KernelEnvironment> KernelEnvironment::around(Function &Part) {
  SmallPtrSet<Function *, 8> Seen;
  for (Function *F = &Part; F && Seen.insert(F).second;) {
    for (CallInst *Init : callsTo(*F, Fn::TargetInit))
      if (auto *Global = dyn_cast<GlobalVariable>(
              Init->getArgOperand(0)->stripPointerCasts()))
        return KernelEnvironment(Global);
    const auto User = find_if(F->users(), IsaPred<Instruction>);
    F = User == F->user_end() ? nullptr
                              : cast<Instruction>(*User)->getFunction();
  }
  return std::nullopt;
}

ConstantInt *KernelEnvironment::read(unsigned Index) const {
  return cast<ConstantInt>(integers()->getAggregateElement(Index));
}

void KernelEnvironment::write(unsigned Index, int64_t Value) const {
  Global->setInitializer(ConstantFoldInsertValueInstruction(
      Global->getInitializer(), ConstantInt::get(read(Index)->getType(), Value),
      {0, Index}));
}

void KernelEnvironment::renameFor(const Function &Kernel) const {
  Global->setName(Kernel.getName() + abi::KernelEnvironmentSuffix);
}

bool hasTeamsConstruct(Function &Kernel, KernelEnvironment Environment) {
  // Flang has no function for the construct. Only without it does it leave even
  // the least number of teams open.
  return isFromFlang(*Kernel.getParent())
             ? Environment.get(&abi::KernelEnvironment::MinTeams) >= 0
             : findTeamsCall(Kernel) != nullptr;
}

SmallVector<Function *> genericKernels(Module &M) {
  SmallVector<Function *> Kernels;
  for (CallInst *Init : callsTo(M, Fn::TargetInit))
    if (const auto Environment =
            KernelEnvironment::around(*Init->getFunction());
        Environment && !Environment->isSpmd())
      Kernels.push_back(Init->getFunction());
  return Kernels;
}

Instruction *startOfOwnCode(Function &F) {
  for (CallInst *Init : callsTo(F, Fn::TargetInit))
    return &Init->getParent()->getTerminator()->getSuccessor(0)->front();
  return &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

SmallVector<Instruction *> endsOfOwnCode(Function &F) {
  SmallVector<Instruction *> Ends;
  append_range(Ends, callsTo(F, Fn::TargetDeinit));
  if (Ends.empty())
    append_range(Ends, allOf<ReturnInst>(F));
  return Ends;
}

void removeStartAndEnd(Function &Kernel) {
  for (CallInst *Init : callsTo(Kernel, Fn::TargetInit)) {
    Init->replaceAllUsesWith(
        ConstantInt::getSigned(Init->getType(), abi::RunsUserCode));
    Init->eraseFromParent();
  }
  for (CallInst *Deinit : callsTo(Kernel, Fn::TargetDeinit))
    Deinit->eraseFromParent();
}

void keepGeneric(Function &Kernel) {
  if (hasCall(Kernel, Fn::KeepGeneric))
    return;
  for (CallInst *Deinit : callsTo(Kernel, Fn::TargetDeinit)) {
    IRBuilder<> B(Deinit);
    emitCall(B, Fn::KeepGeneric, B.getVoidTy());
  }
}

void makeSerial(Function &Part) {
  const auto Environment = KernelEnvironment::around(Part);
  if (!Environment)
    return;
  Environment->set(&abi::KernelEnvironment::Mode, abi::GenericMode);
  Environment->set(&abi::KernelEnvironment::UsesRuntimeWorkerLoop, true);
  for (CallInst *Init : callsTo(*Part.getParent(), Fn::TargetInit))
    if (Init->getArgOperand(0)->stripPointerCasts() == Environment->Global)
      keepGeneric(*Init->getFunction());
}

void configureAsSpmd(Function &Kernel, KernelEnvironment Environment,
                     uint32_t MaxThreads) {
  using Fields = abi::KernelEnvironment;
  Environment.set(&Fields::UsesRuntimeWorkerLoop, false);
  Environment.set(&Fields::Mode, abi::SpmdMode);
  Environment.set(&Fields::MaxThreads, MaxThreads);
  Environment.set(&Fields::ReductionRecordBytes, 0);
  Environment.set(&Fields::ReductionRecords, 0);

  // The builder would keep the smaller of the old bound and the new.
  Kernel.removeFnAttr("nvvm.maxntid");
  OpenMPIRBuilder::writeThreadBoundsForKernel(
      Kernel.getParent()->getTargetTriple(), Kernel, 1, MaxThreads);
}

void emitKernelOfOneRegion(IRBuilderBase &B, KernelEnvironment Environment,
                           Function &Region, Value *Captures) {
  Function &Kernel = *B.GetInsertBlock()->getParent();
  Module &M = *Kernel.getParent();
  OpenMPIRBuilder OpenMP(M);
  OpenMP.initialize();
  auto Call = [&](omp::RuntimeFunction Which, SmallVector<Value *> Args) {
    for (Value *&Arg : Args)
      if (Arg->getType()->isPointerTy())
        Arg = B.CreateAddrSpaceCast(Arg, B.getPtrTy());
    B.CreateCall(OpenMP.getOrCreateRuntimeFunction(M, Which), Args);
  };

  Constant *Fields = Environment.Global->getInitializer();
  Value *Location = Fields->getAggregateElement(fieldIndex(
      Fields->getType(), &abi::KernelEnvironment::Location, M.getDataLayout()));
  Value *NoClause = B.getInt32(UINT32_MAX);
  Call(omp::OMPRTL___kmpc_target_init,
       {Environment.Global, &launchEnvironmentOf(Kernel)});
  Call(omp::OMPRTL___kmpc_parallel_60,
       {Location, /*Thread=*/B.getInt32(0), /*If=*/B.getInt32(1),
        /*NumThreads=*/NoClause, /*ProcBind=*/NoClause, &Region,
        /*Wrapper=*/Constant::getNullValue(B.getPtrTy()), Captures,
        /*NumCaptures=*/B.getInt64(1), /*IsStrict=*/B.getInt32(0)});
  Call(omp::OMPRTL___kmpc_target_deinit, {});
  B.CreateRetVoid();
}

} // namespace xteam::kmpc
