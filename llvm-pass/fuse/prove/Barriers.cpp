#include "fuse/prove/Barriers.h"

#include "fuse/model/Deferred.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {
namespace {

/// Ordered: each includes the one before.
enum class Traffic { None, Reads, Writes };

/// What may happen between `Barrier` and the barriers before or after it.
Traffic trafficBeside(Instruction &Barrier, bool After,
                      const MemoryVisibility &Memory) {
  SmallPtrSet<Instruction *, 32> Seen;
  SmallVector<Instruction *> Pending;
  const auto StepFrom = [&](Instruction *I) {
    if (Instruction *Next = After ? I->getNextNode() : I->getPrevNode())
      return Pending.push_back(Next);
    if (After)
      for (BasicBlock *Block : successors(I))
        Pending.push_back(&Block->front());
    else
      for (BasicBlock *Block : predecessors(I->getParent()))
        Pending.push_back(&Block->back());
  };
  Traffic Found = Traffic::None;
  StepFrom(&Barrier);
  while (!Pending.empty()) {
    Instruction *I = Pending.pop_back_val();
    if (isCall(I, Runtime::GroupSync) || !Seen.insert(I).second)
      continue;
    if (Memory.writtenBy(*I) >= Visibility::Public || PendingAtomic::match(*I))
      return Traffic::Writes;
    if (Memory.readBy(*I) >= Visibility::Public)
      Found = Traffic::Reads;
    StepFrom(I);
  }
  return Found;
}

} // namespace

bool ordersAccesses(Instruction &Barrier, const MemoryVisibility &Memory) {
  const auto [Less, More] = std::minmax({trafficBeside(Barrier, false, Memory),
                                         trafficBeside(Barrier, true, Memory)});
  return Less != Traffic::None && More == Traffic::Writes;
}

} // namespace xteam::fuse
