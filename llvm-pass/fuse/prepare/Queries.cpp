// Where the program's threads are the hardware's, it needs no runtime state to
// learn their numbers.

#include "fuse/prepare/Prepare.h"

#include "support/Formulas.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

Expected<abi::Formula> takeTeamSize(const Constructs &Found,
                                    const Facts &Known) {
  SmallVector<abi::Formula> Sizes;
  bool HasLimit = false, AreKnown = true;
  for (const Region &R : Found.Regions) {
    Sizes.push_back(R.Limit ? exactFormulaOf(R.threadLimit()) : abi::Formula{});
    AreKnown &= bool(Sizes.back());
    HasLimit |= R.Limit != nullptr;
    if (R.Limit)
      R.Limit->eraseFromParent();
  }
  // Otherwise only the loops show the limit, and each applies it itself.
  if (!HasLimit || Found.Map != Mapping::TeamPerTeam ||
      !(Known.isObserved() || Known.CountsThreads))
    return abi::Formula{};
  if (!AreKnown || !all_equal(Sizes))
    return refuse("it can tell its threads apart, and the launch cannot know "
                  "their number; give all its regions the same 'num_threads' "
                  "as a plain variable, or use 'thread_limit'");
  return Sizes.front();
}

void answerQueries(Function &F, const Constructs &Found) {
  const DominatorTree DT(F);
  for (CallInst *Query : kmpc::callsTo(F, {Fn::ThreadNumber, Fn::NumThreads,
                                           Fn::TeamNumber, Fn::NumTeams})) {
    IRBuilder<> B(Query);
    const bool AsksCount = kmpc::isCall(Query, {Fn::NumThreads, Fn::NumTeams});
    Value *Answer = B.getInt32(AsksCount);
    if (kmpc::isCall(Query, {Fn::TeamNumber, Fn::NumTeams}))
      Answer =
          callRuntime(B, AsksCount ? Runtime::TeamCount : Runtime::TeamRank);
    else if (Found.regionOf(Query, DT))
      Answer =
          callRuntime(B, AsksCount ? Runtime::GroupSize : Runtime::GroupRank,
                      B.getInt32(abi::WholeTeam));
    Query->replaceAllUsesWith(Answer);
    Query->eraseFromParent();
  }
}

} // namespace xteam::fuse
