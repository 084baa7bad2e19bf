#include "Reduce.h"

#include "PlanAttribute.h"
#include "reduce/prove/Order.h"
#include "reduce/rewrite/Rewrite.h"
#include "reduce/rewrite/SmallArrays.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "reduce/support/TeamCode.h"
#include "reduce/support/Updates.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/StackLifetime.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace xteam {
namespace {

constexpr const char *PassName = "xteam-reduce";
constexpr StringLiteral SeenAttribute = "xteam-seen";
/// What was one thread's stack becomes that of every thread of a team.
constexpr uint64_t MaxRepeatedStackBytes = 32 << 10;

struct Directive {
  bool Distributes = false;
  bool Reduces = false;
  bool ReducesAcrossTeams = false;
};

Directive survey(Function &Kernel) {
  Directive Found;
  for (const Function *Reached : findReached(Kernel)) {
    const StringRef Name = Reached->getName();
    Found.Distributes |= Name.starts_with("__kmpc_distribute_");
    Found.Reduces |= Name.ends_with("_reduce_nowait_v2");
    Found.ReducesAcrossTeams |= Name.ends_with("teams_reduce_nowait_v2");
  }
  return Found;
}

void unrollLoopsWithinBodies(Function &F) {
  unrollShortLoops(F, [](const Loop &L) {
    for (const Loop *Around = L.getParentLoop(); Around;
         Around = Around->getParentLoop())
      if (any_of(*Around->getHeader(), isMarker))
        return true;
    return false;
  });
}

/// Variables whose lifetimes do not overlap share their place.
uint64_t stackBytes(const Function &F) {
  SmallVector<const AllocaInst *> Slots;
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && Slot->isStaticAlloca())
      Slots.push_back(Slot);
  StackLifetime Lifetimes(F, Slots, StackLifetime::LivenessType::May);
  Lifetimes.run();
  uint64_t Most = 0;
  for (const Instruction &I : instructions(F)) {
    if (!Lifetimes.isReachable(&I) ||
        (!isa<LifetimeIntrinsic>(I) && &I != F.getEntryBlock().getTerminator()))
      continue;
    uint64_t Bytes = 0;
    for (const AllocaInst *Slot : Slots)
      Bytes += Lifetimes.isAliveAfter(Slot, &I) ? bytesOf(*Slot) : 0;
    Most = std::max(Most, Bytes);
  }
  return Most;
}

Error checkStack(const Kernel &K) {
  const uint64_t Bytes = stackBytes(K.F);
  if (Bytes > MaxRepeatedStackBytes &&
      !(readField(K.Environment, ModeField) & SpmdModeBit))
    return refuse("each thread would need its own " + Twine(Bytes) +
                  " bytes of the team's variables; use smaller ones");
  return Error::success();
}

Error rewrite(Kernel &K) {
  if (!findTalkedThrough(K.Original).empty())
    return refuse("its threads share a variable that is not mapped; name it in "
                  "a 'map' or 'private' clause");
  Expected<Directives> Found = recognise(K);
  if (!Found)
    return Found.takeError();
  if (Error Refusal = guardSideEffects(K, *Found))
    return Refusal;
  replaceDivisions(K.F);
  simplify(K.F);
  unrollLoopsWithinBodies(K.F);
  for (const Reduction &R : findReductions(K.F))
    for (unsigned I = 0; I < R.numItems(); ++I)
      flattenConditionalUpdates(*R.item(I));
  simplify(K.F);
  settleSchedules(K);
  shareInnerLoop(K);

  if (Error Refusal = lowerReductions(K, convertArraysToBins(K)))
    return Refusal;
  simplify(K.F);
  if (K.Plan.TeamBytes <= MaxRegisterBytes)
    unrollShortLoops(K.F, [](const Loop &) { return true; });
  indexSmallArraysStatically(K.F);
  carryResults(K);
  simplify(K.F);
  if (Error Refusal = checkStack(K))
    return Refusal;

  hoistInvariants(K.F);
  scheduleLoops(K);
  carryInputs(K);
  simplify(K.F);
  return Error::success();
}

std::string describe(const Kernel &K) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "fused into one loop over ";
  if (K.Plan.Shape == abi::LoopShape::Rows)
    Out << "rows, with a group of threads for each";
  else
    Out << "the grid";
  if (K.Plan.GroupWidth > 1)
    Out << ", " << K.Plan.GroupWidth << " consecutive iterations at a time";
  if (K.BytesInFlight != 0)
    Out << ", " << K.BytesInFlight << " bytes in flight";
  if (!K.Observer.empty())
    Out << ", one iteration at a time because it " << K.Observer;
  if (K.KeptSchedule == Reliance::Always)
    Out << ", in the order of its schedule";
  else if (K.KeptSchedule != Reliance::Never)
    Out << ", in the order of its schedule if the program fixes the launch";
  if (K.Waits && K.Plan.Shape != abi::LoopShape::Grid)
    Out << ", with teams kept apart because they may wait for each other";
  if (K.Plan.TeamBytes != 0)
    Out << "; " << K.Plan.TeamBytes << " bytes reduced in one team step and "
        << "one grid step";
  if (K.BinnedBytes != 0)
    Out << "; " << K.BinnedBytes << " bytes of arrays kept as bins";
  return Text;
}

template <class Remark>
void remark(Function &Kernel, StringRef Name, const Twine &Message) {
  OptimizationRemarkEmitter(&Kernel).emit(
      Remark(PassName, Name, Kernel.getSubprogram(), &Kernel.getEntryBlock())
      << Message.str());
}

/// Returns whether a fused kernel has taken the place of `Original`.
bool fuse(Function &Original, GlobalVariable &Environment) {
  const Directive Found = survey(Original);
  if (!Found.Distributes && !Found.Reduces)
    return false;
  Original.addFnAttr(SeenAttribute);
  const StringRef Subject = Found.Reduces ? "reduction" : "loop";
  Kernel K(Original, Environment);
  if (Error Refusal = rewrite(K)) {
    remark<OptimizationRemarkMissed>(
        Original, "NotFused",
        Subject + " not fused: " + toString(std::move(Refusal)));
    if (Found.ReducesAcrossTeams) {
      abi::KernelPlan Plain{};
      Plain.MaxThreads = readField(Environment, MaxThreadsField);
      attachPlan(Original, Plain);
    }
    return false;
  }
  remark<OptimizationRemark>(Original, "Fused", Subject + " " + describe(K));
  Function &Fused = replaceKernel(K);
  attachPlan(Fused, K.Plan);
  return true;
}

} // namespace

PreservedAnalyses ReducePass::run(Module &M, ModuleAnalysisManager &Analyses) {
  SmallVector<std::pair<Function *, GlobalVariable *>> Kernels;
  for (Function &F : M)
    if (F.hasKernelCallingConv() && !F.isDeclaration() &&
        !F.hasFnAttribute(SeenAttribute))
      if (GlobalVariable *Environment =
              M.getNamedGlobal((F.getName() + "_kernel_environment").str()))
        Kernels.emplace_back(&F, Environment);
  if (Kernels.empty())
    return PreservedAnalyses::all();

  Analyses.invalidate(M, PreservedAnalyses::none());
  for (auto [Original, Environment] : Kernels)
    if (fuse(*Original, *Environment))
      Original->eraseFromParent();
  // Clang's outlined functions and helpers, and what refused copies left.
  GlobalDCEPass().run(M, Analyses);
  return PreservedAnalyses::none();
}

} // namespace xteam
