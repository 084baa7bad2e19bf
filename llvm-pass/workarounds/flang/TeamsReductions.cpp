// If only `distribute parallel do` has a reduction clause, and `teams` around
// it lacks one, the teams race for the original. This supplies the reduction
// across teams, as the clang plugin does for C.

#include "kmpc/Fortran.h"
#include "kmpc/Kernel.h"
#include "kmpc/Reductions.h"
#include "kmpc/Variables.h"
#include "workarounds/Workarounds.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::workarounds {

namespace {

/// A scalar in the reduction of a parallel loop.
struct ScalarItem {
  AllocaInst *Private;
  Value *Identity, *Original;
};

} // namespace

static CallInst *onlyUse(Function &F) {
  return F.hasOneUse() ? dyn_cast<CallInst>(F.user_back()) : nullptr;
}

/// Whether the loop in `Distribute` is all that its teams do, and they do not
/// reduce. Nothing can then read a result or tell one team's item from
/// another's.
static bool isAloneInTeams(Function &Distribute) {
  CallInst *Entry = onlyUse(Distribute);
  CallInst *Fork = Entry ? onlyUse(*Entry->getFunction()) : nullptr;
  if (!Fork || !kmpc::KernelEnvironment::around(Distribute) ||
      !kmpc::hasCall(Distribute, Fn::DistributeForLoop) ||
      kmpc::hasCall(Distribute, Fn::TeamsReduce) ||
      kmpc::hasCall(*Entry->getFunction(), {Fn::TeamsReduce, Fn::TeamNumber}))
    return false;
  for (Instruction &I : instructions(Fork->getFunction()))
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && &I != Fork &&
        !kmpc::isCall(&I, Fn::GlobalThreadNumber))
      return false;
  for (BasicBlock *Block : depth_first(Fork->getParent()))
    for (Instruction &I : *Block)
      if (I.mayWriteToMemory() && !I.isLifetimeStartOrEnd() &&
          (Block != Fork->getParent() || Fork->comesBefore(&I)))
        return false;
  return true;
}

/// Empty unless `Merge` has one store for each item, and all are scalars.
static SmallVector<ScalarItem> findScalars(kmpc::ReduceCall Reduce,
                                           BasicBlock &Merge) {
  const SmallVector<StoreInst *> Listed = kmpc::storesIntoList(Reduce.list());
  const auto Results = to_vector(
      make_pointer_range(make_filter_range(Merge, IsaPred<StoreInst>)));
  if (Listed.size() != Results.size() ||
      Merge.getSingleSuccessor() != Reduce.mergeBranch()->getSuccessor(1))
    return {};
  SmallVector<ScalarItem> Items;
  for (auto [Entry, Result] : zip(Listed, Results)) {
    ScalarItem Found{kmpc::storedLocal(*Entry), nullptr, Result->getOperand(1)};
    for (StoreInst *Start : allOf<StoreInst>(*Reduce->getFunction()))
      if (kmpc::initialisesItems(*Start->getParent()) &&
          Start->getPointerOperand()->stripPointerCasts() == Found.Private)
        Found.Identity = Start->getValueOperand();
    if (!isa_and_nonnull<Constant>(Found.Identity) ||
        Found.Identity->getType() != Result->getOperand(0)->getType())
      return {};
    Items.push_back(Found);
  }
  return Items;
}

/// Emits what flang would for the clause on `teams`:
///
///   Team = Identity;
///   if (parallel_reduce(Private)) Team += Private;
///   if (teams_reduce(Team)) Original += Team;
static void reduceAcrossTeams(kmpc::ReduceCall Reduce, BasicBlock &Merge,
                              ArrayRef<ScalarItem> Items) {
  Function &F = *Reduce->getFunction();
  ValueToValueMapTy Clones;
  BasicBlock *TeamsMerge = CloneBasicBlock(&Merge, Clones, ".teams", &F);
  remapInstructionsInBlocks(TeamsMerge, Clones);
  BasicBlock *Between = Merge.getSingleSuccessor();
  BasicBlock *Done = Between->splitBasicBlock(Between->begin());
  TeamsMerge->getTerminator()->setSuccessor(0, Done);
  Between->getTerminator()->eraseFromParent();

  IRBuilder<> Start(&F.getEntryBlock(), F.getEntryBlock().begin()), B(Between);
  B.SetCurrentDebugLocation(Reduce->getDebugLoc());
  const auto AddLocal = [&](Type *Kind) {
    return Start.CreateAddrSpaceCast(Start.CreateAlloca(Kind), B.getPtrTy());
  };
  auto *ListType = ArrayType::get(B.getPtrTy(), Items.size());
  Value *List = AddLocal(ListType);
  for (auto [Index, Scalar] : enumerate(Items)) {
    Value *Team = AddLocal(Scalar.Private->getAllocatedType());
    IRBuilder<>(F.getEntryBlock().getTerminator())
        .CreateStore(Scalar.Identity, Team);
    for (Instruction &I : Merge)
      I.replaceUsesOfWith(Scalar.Original, Team);
    for (Instruction &I : *TeamsMerge)
      if (isa<LoadInst>(I) &&
          I.getOperand(0)->stripPointerCasts() == Scalar.Private)
        I.setOperand(0, Team);
    B.CreateStore(Team, B.CreateConstInBoundsGEP2_64(ListType, List, 0, Index));
  }

  // Its helpers are stand-ins, which the workaround for all helpers replaces.
  B.CreateCondBr(Reduce.emitAcrossTeams(B, List), TeamsMerge, Done);
}

void addTeamsReductions(Module &M) {
  for (const kmpc::ReduceCall Reduce : kmpc::ReduceCall::in(M)) {
    if (!Reduce.mergeBranch() || !isAloneInTeams(*Reduce->getFunction()))
      continue;
    BasicBlock &Merge = *Reduce.mergeBranch()->getSuccessor(0);
    if (const SmallVector<ScalarItem> Items = findScalars(Reduce, Merge);
        !Items.empty()) {
      reduceAcrossTeams(Reduce, Merge, Items);
    }
  }
}

} // namespace xteam::workarounds
