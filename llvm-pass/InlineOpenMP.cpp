// Left to itself, OpenMPOpt turns each callback in the runtime into a choice
// among all that the program passes. The runtime's functions then grow with the
// number of kernels, look recursive, and are never inlined.

#include "InlineOpenMP.h"

#include "link/Link.h"
#include "reduce/support/Calls.h"
#include "repair/Repair.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace xteam {

static constexpr StringLiteral OpenMPPrefix = "__kmpc_";

static bool isInlined(const Function &F) {
  return F.getName().starts_with(OpenMPPrefix) && !F.isDeclaration() &&
         F.hasFnAttribute(Attribute::AlwaysInline);
}

static bool hasGenericKernel(Module &M) {
  return any_of(M.globals(), [](GlobalVariable &G) {
    if (!G.getName().ends_with("_kernel_environment") || !G.hasInitializer())
      return false;
    // The third field of the first.
    const Constant *Mode =
        G.getInitializer()->getAggregateElement(0U)->getAggregateElement(2);
    return cast<ConstantInt>(Mode)->equalsInt(omp::OMP_TGT_EXEC_MODE_GENERIC);
  });
}

/// OpenMPOpt needs the calls to make generic kernels SPMD, or to give them a
/// worker loop with direct calls. It leaves `optnone` bodies alone.
static void optimizeGenericKernels(Module &M, ModuleAnalysisManager &Analyses) {
  SmallVector<WeakVH> Hidden;
  for (Function &F : M)
    if (isInlined(F)) {
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::OptimizeNone);
      Hidden.emplace_back(&F);
    }
  // A kernel without a parallel region runs on thread 0 alone, and its link may
  // lack the function that this calls.
  if (M.getFunction("__kmpc_parallel_60"))
    repair::preventWrongConversions(M);
  ModulePassManager Passes;
  Passes.addPass(OpenMPOptPass(ThinOrFullLTOPhase::FullLTOPostLink));
  Passes.addPass(CompleteGuardsPass());
  Passes.run(M, Analyses);
  for (Value *Survivor : Hidden)
    if (auto *F = cast_or_null<Function>(Survivor)) {
      F->removeFnAttr(Attribute::OptimizeNone);
      F->removeFnAttr(Attribute::NoInline);
      F->addFnAttr(Attribute::AlwaysInline);
    }
}

/// The wrappers of the parallel regions that `Kernel` can reach. Nothing, if it
/// calls through a pointer.
static std::optional<SetVector<Function *>> findWrappers(Function &Kernel) {
  SetVector<Function *> Reached, Wrappers;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (Call->isIndirectCall())
        return std::nullopt;
      // The runtime calls only the functions that it is passed.
      for (Value *Operand : Call->operands())
        if (auto *F = dyn_cast<Function>(Operand); F && !isInlined(*F))
          Reached.insert(F);
      if (calleeName(I) != "__kmpc_parallel_60" ||
          isa<ConstantPointerNull>(Call->getArgOperand(WrapperArgument)))
        continue;
      auto *Wrapper = dyn_cast<Function>(Call->getArgOperand(WrapperArgument));
      if (!Wrapper)
        return std::nullopt;
      Wrappers.insert(Wrapper);
    }
  return Wrappers;
}

/// Inlines the start of a kernel, with direct calls in its worker loop. A call
/// through a pointer costs the registers and stack of the largest function that
/// it might reach.
static void inlineKernelStart(CallInst &Start) {
  const auto Wrappers = findWrappers(*Start.getFunction());
  InlineFunctionInfo Info;
  if (!InlineFunction(Start, Info).isSuccess() || !Wrappers)
    return;
  for (CallBase *Call : Info.InlinedCallSites)
    if (Call->isIndirectCall()) {
      for (Function *Wrapper : *Wrappers)
        promoteCallWithIfThenElse(*Call, Wrapper);
      changeToUnreachable(Call);
      return;
    }
}

static bool inlineOneLevel(Function &F) {
  bool Changed = false;
  for (CallInst *Call : callsTo(F, OpenMPPrefix)) {
    InlineFunctionInfo Info;
    if (isInlined(*Call->getCalledFunction()))
      Changed |= InlineFunction(*Call, Info).isSuccess();
  }
  return Changed;
}

PreservedAnalyses InlineOpenMPPass::run(Module &M,
                                        ModuleAnalysisManager &Analyses) {
  if (none_of(M, isInlined))
    return PreservedAnalyses::all();
  if (Optimizing && hasGenericKernel(M))
    optimizeGenericKernels(M, Analyses);
  GlobalDCEPass().run(M, Analyses);
  for (Function &F : M)
    for (CallInst *Start : callsTo(F, "__kmpc_target_init"))
      inlineKernelStart(*Start);
  for (Function &F : M)
    while (inlineOneLevel(F))
      ;
  link::answerQueries(M);
  GlobalDCEPass().run(M, Analyses);
  return PreservedAnalyses::none();
}

} // namespace xteam
