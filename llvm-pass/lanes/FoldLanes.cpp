// Replaces each lane-count query by the width that its function runs at, and
// bounds lane ids by that width.

#include "lanes/Lanes.h"

#include "kmpc/Functions.h"
#include "lanes/Widths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Support/CommandLine.h"

namespace xteam::lanes {

static constexpr const char *PassName = "xteam-fold-lanes";

static cl::opt<std::string>
    LaneQuery("xteam-lane-query", cl::value_desc("function"),
              cl::desc("Get the lane count from this function, at run time"));

/// Carries -xteam-lane-query to the device link.
static constexpr StringLiteral LaneQueryFlag = "xteam.lane-query";

static constexpr StringLiteral QueryNames[] = {
    "llvm.nvvm.read.ptx.sreg.warpsize", "llvm.amdgcn.wavefrontsize",
    "llvm.spv.subgroup.size",           "llvm.spv.subgroup.max.size",
    "_Z22get_max_sub_group_sizev",
};

static SmallVector<CallInst *> laneQueries(Function &F) {
  return findCalls(F, [](const Function &Callee) {
    return Callee.getReturnType()->isIntegerTy(32) && Callee.arg_empty() &&
           (is_contained(QueryNames, Callee.getName()) ||
            kmpc::identify(&Callee) == Fn::WarpSize);
  });
}

static void replaceQuery(CallInst *Query, Value *Answer) {
  Function *Callee = Query->getCalledFunction();
  Query->replaceAllUsesWith(Answer);
  Query->eraseFromParent();
  if (Callee->isIntrinsic() && Callee->use_empty())
    Callee->eraseFromParent();
}

/// NVPTX's lane id needs no bound: its intrinsic has one.
static bool isLaneId(Instruction &I, unsigned Lanes) {
  auto LowLanes =
      m_Intrinsic<Intrinsic::amdgcn_mbcnt_lo>(m_AllOnes(), m_Zero());
  return match(&I, m_Intrinsic<Intrinsic::amdgcn_mbcnt_hi>(m_AllOnes(),
                                                           LowLanes)) ||
         (Lanes == 32 && match(&I, LowLanes)) ||
         match(&I, m_Intrinsic<Intrinsic::spv_subgroup_local_invocation_id>());
}

static void boundLaneIds(Function &F, unsigned Lanes) {
  const ConstantRange Ids(APInt(32, 0), APInt(32, Lanes));
  for (Instruction &I : instructions(F))
    if (isLaneId(I, Lanes))
      cast<CallInst>(I).addRangeRetAttr(Ids);
}

/// Hides the queries from LLVM, which folds them too once it knows the target.
static void redirectQueries(Module &M, StringRef Name) {
  FunctionCallee Answer =
      M.getOrInsertFunction(Name, Type::getInt32Ty(M.getContext()));
  if (auto *F = dyn_cast<Function>(Answer.getCallee())) {
    F->setDoesNotAccessMemory();
    F->setDoesNotThrow();
    F->setWillReturn();
    F->setNoSync();
  }
  for (Function &F : M)
    if (!F.isDeclaration())
      for (CallInst *Query : laneQueries(F)) {
        auto *Call = CallInst::Create(Answer, "lanes", Query->getIterator());
        Call->setDebugLoc(Query->getDebugLoc());
        replaceQuery(Query, Call);
      }
}

static void answerShuffleQuery(Module &M) {
  Function *Query = M.getFunction("__xteam_shuffles_within_halves");
  if (!Query)
    return;
  Constant *Answer =
      ConstantInt::getBool(M.getContext(), shufflesWithinHalves(M));
  for (User *Call : make_early_inc_range(Query->users()))
    replaceQuery(cast<CallInst>(Call), Answer);
}

static Error foldQueries(Module &M, FoldLanesOptions Options) {
  const bool IsAmd = M.getTargetTriple().isAMDGCN();
  WaveWidth Image;
  if (IsAmd && Options.Linked) {
    if (Error Problem = findImageWidth(M).moveInto(Image))
      return Problem;
    // The runtime is built for no processor, and would get the link's default.
    if (Image.Lanes)
      setWaveFeature(M, Image.Lanes);
  }
  WaveWidths Widths;
  if (Error Problem = findWaveWidths(M, Options.Lanes).moveInto(Widths))
    return Problem;
  if (IsAmd && Options.Lanes)
    setWaveFeature(M, Options.Lanes);

  bool Remarked = false;
  for (Function &F : M) {
    auto Found = Widths.find(&F);
    if (Found == Widths.end())
      continue;
    const WaveWidth &Width = Image.Lanes ? Image : Found->second;
    boundLaneIds(F, Width.Lanes);
    SmallVector<CallInst *> Queries = laneQueries(F);
    // One remark is enough for the many queries of the linked runtime.
    if (!Queries.empty() && !(Options.Linked && Remarked)) {
      OptimizationRemark Remark(PassName, "Folded", Queries.front());
      Remark << "folded the lane count"
             << (Options.Linked ? " of the linked image to " : " to ")
             << OptimizationRemark::Argument("Lanes", Width.Lanes) << ", from "
             << Width.Fact;
      M.getContext().diagnose(Remark);
      Remarked = true;
    }
    for (CallInst *Query : Queries)
      replaceQuery(Query, ConstantInt::get(Query->getType(), Width.Lanes));
  }
  return Error::success();
}

Expected<FoldLanesOptions> FoldLanesOptions::parse(StringRef Parameters) {
  FoldLanesOptions Options;
  for (StringRef Parameter : split(Parameters, ';')) {
    StringRef Value = Parameter;
    if (Parameter == "linked")
      Options.Linked = true;
    else if (!Parameter.empty() &&
             (!Value.consume_front("lanes=") ||
              Value.getAsInteger(10, Options.Lanes) || !Options.Lanes))
      return createStringError(Twine(PassName) + ": '" + Parameter +
                               "' is neither 'linked' nor 'lanes=N' with a "
                               "positive N");
  }
  return Options;
}

void foldLanesWith(Module &M, FoldLanesOptions Options) {
  LLVMContext &Context = M.getContext();
  if (Options.Linked)
    answerShuffleQuery(M);
  if (!LaneQuery.empty())
    M.setModuleFlag(Module::Error, LaneQueryFlag,
                    MDString::get(Context, LaneQuery));
  if (auto *Name = dyn_cast_or_null<MDString>(M.getModuleFlag(LaneQueryFlag)))
    redirectQueries(M, Name->getString());
  else if (Error Problem = foldQueries(M, Options))
    Context.emitError(Twine(PassName) + ": " + toString(std::move(Problem)));
}

} // namespace xteam::lanes
