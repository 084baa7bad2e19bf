// Inlines the runtime's functions that start kernels and take callbacks, so
// that every callback becomes a direct call.
//
// Left to itself, OpenMPOpt turns each callback in the runtime into a choice
// among all that the program passes. The runtime's functions then grow with the
// number of kernels, look recursive, and are never inlined.

#include "link/Link.h"

#include "kmpc/Parallel.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::link {

using workarounds::Workaround;

static bool isInlined(const Function &F) {
  return kmpc::isEntryPoint(F) && !F.isDeclaration() &&
         F.hasFnAttribute(Attribute::AlwaysInline);
}

// OpenMPOpt needs the runtime's calls to make generic kernels SPMD, or to give
// them a worker loop with direct calls. So it runs once before they are
// inlined, with their bodies hidden as `optnone`.
void optimiseGenericKernels(Module &M, const PassContext &Context) {
  if (none_of(M, isInlined) || kmpc::genericKernels(M).empty())
    return;
  SmallVector<WeakVH> Hidden;
  for (Function &F : make_filter_range(M, isInlined)) {
    F.removeFnAttr(Attribute::AlwaysInline);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
    Hidden.emplace_back(&F);
  }

  // Without any parallel region no guard can be wrong, and the link may lack
  // the definition of Fn::KeepGeneric.
  if (M.getFunction(kmpc::nameOf(Fn::Parallel)) &&
      isActive(Workaround::SpmdConversion))
    workarounds::preventWrongConversions(M);
  // A pass manager, so that the hooks around OpenMPOpt run.
  ModulePassManager Passes;
  Passes.addPass(OpenMPOptPass(ThinOrFullLTOPhase::FullLTOPostLink));
  Passes.run(M, Context.Analyses);
  if (isActive(Workaround::SpmdGuards))
    workarounds::completeGuards(M);

  for (Value *Survivor : Hidden)
    if (auto *F = cast_or_null<Function>(Survivor)) {
      F->removeFnAttr(Attribute::OptimizeNone);
      F->removeFnAttr(Attribute::NoInline);
      F->addFnAttr(Attribute::AlwaysInline);
    }
}

/// The wrappers of the parallel regions that `Kernel` can reach. Nothing, if it
/// calls through a pointer.
static std::optional<FunctionSet> findWrappers(Function &Kernel) {
  // The runtime calls only the functions that it is passed.
  const auto Follows = [](const Use &Operand, const Function &Named) {
    return isa<CallBase>(Operand.getUser()) && !isInlined(Named);
  };
  FunctionSet Wrappers;
  for (Function *F : findReached(&Kernel, Follows))
    for (Instruction &I : instructions(F)) {
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->isIndirectCall())
        return std::nullopt;
      const auto Open = kmpc::ParallelCall::match(&I);
      if (!Open || !Open->hasWrapper())
        continue;
      if (!isa<Function>(Open->wrapper()))
        return std::nullopt;
      Wrappers.insert(cast<Function>(Open->wrapper()));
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

void inlineOpenMP(Module &M, const PassContext &Context) {
  if (none_of(M, isInlined))
    return;
  GlobalDCEPass().run(M, Context.Analyses);
  for (Function &F : M)
    for (CallInst *Start : kmpc::callsTo(F, Fn::TargetInit))
      inlineKernelStart(*Start);
  for (Function &F : M)
    inlineAll(F, isInlined);
}

// A link at -O0 has no inliner, and would call each combiner through a pointer.
void inlineUnoptimised(Module &M, const PassContext &Context) {
  if (Context.optimises())
    return;
  ModulePassManager Passes;
  Passes.addPass(AlwaysInlinerPass());
  Passes.addPass(GlobalDCEPass());
  Passes.run(M, Context.Analyses);
}

} // namespace xteam::link
