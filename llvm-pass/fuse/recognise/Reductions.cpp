#include "fuse/recognise/Recognise.h"

#include "fuse/model/Reduction.h"
#include "kmpc/Reductions.h"

namespace xteam::fuse {

Error markReductions(Function &F, Constructs &Found) {
  const DominatorTree DT(F);
  for (const kmpc::ReduceCall Reduce : kmpc::ReduceCall::in(F)) {
    // Each thread of the combined loop counts as a team, so it has the total.
    if (Found.RegionsAreNested && !Reduce.spansTeams() &&
        !Found.regionOf(Reduce.Call, DT)) {
      Reduce->replaceAllUsesWith(ConstantInt::get(Reduce->getType(), 1));
      Reduce->eraseFromParent();
      continue;
    }
    Function *Combiner = Reduce.combiner();
    const SmallVector<Value *> Items = Reduce.items();
    const BranchInst *ToMerge = Reduce.mergeBranch();
    if (!Combiner || Items.empty() || !ToMerge ||
        (!Reduce.spansTeams() && !Found.regionOf(Reduce.Call, DT)))
      return refuse("a reduction is not in the form that clang emits");
    if (Reduce.spansTeams() && Found.TeamsMerge)
      return refuse("it reduces across teams more than once");

    const BlockRange Merge{ToMerge->getSuccessor(0), ToMerge->getSuccessor(1)};
    if (Reduce.spansTeams())
      Found.TeamsMerge = Merge;
    else
      Found.ParallelMerges.push_back(Merge);

    IRBuilder<> B(Reduce.Call);
    const Reduction Marked =
        markReduction(B, Reduce.spansTeams() ? Scope::Teams : Scope::Parallel,
                      Combiner, Items);
    Reduce->replaceAllUsesWith(B.CreateZExt(Marked.Call, Reduce->getType()));
    Reduce->eraseFromParent();
  }
  return Error::success();
}

} // namespace xteam::fuse
