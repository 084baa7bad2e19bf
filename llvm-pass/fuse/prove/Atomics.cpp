#include "fuse/prove/Atomics.h"

#include "fuse/model/LoopNest.h"
#include "support/Accesses.h"
#include "support/Aliasing.h"
#include "support/CallEffects.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"
#include "llvm/Analysis/PostDominators.h"

namespace xteam::fuse {
namespace {

std::optional<AtomicTotal> matchTotal(AtomicRMWInst &Update) {
  using enum AtomicRMWInst::BinOp;
  const AtomicRMWInst::BinOp Written = Update.getOperation();
  const Type *Number = Update.getType();
  const DataLayout &DL = Update.getDataLayout();
  if (!Update.use_empty() || Update.isVolatile() ||
      Update.getOrdering() != AtomicOrdering::Monotonic ||
      !is_contained({Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, FAdd, FSub,
                     FMin, FMax},
                    Written) ||
      !(Number->isIntegerTy() || Number->isFloatTy() || Number->isDoubleTy()) ||
      Update.getAlign() < DL.getTypeStoreSize(Update.getType()))
    return std::nullopt;
  Value *Object = objectOf(Update.getPointerOperand());
  // Each team has its own variables in shared memory.
  if (!isa_and_present<Argument, GlobalVariable>(Object) ||
      Object->getType()->getPointerAddressSpace() == SharedAddressSpace)
    return std::nullopt;
  const auto Offset = constantOffset(Update.getPointerOperand(), Object, DL);
  if (!Offset)
    return std::nullopt;
  return AtomicTotal{Object,
                     *Offset,
                     Written == Sub    ? Add
                     : Written == FSub ? FAdd
                                       : Written,
                     {&Update}};
}

class FollowerFinder {
public:
  FollowerFinder(Instruction &End, ArrayRef<AtomicTotal> Totals)
      : End(End), Analyses(*End.getFunction()),
        Alias(*End.getFunction(), Analyses), Memory(*End.getFunction()) {
    for (const AtomicTotal &Total : Totals)
      Updates.insert_range(Total.Updates);
    for (const LoopNest &Nest : findLoops(*End.getFunction()))
      if (const Loop *L = Nest.loop(Analyses.LI); L && !Nest.schedule())
        Unordered.insert(L);
  }

  /// Whether an access that must come after `Update` may touch its address.
  bool maySee(AtomicRMWInst &Update) {
    // An atomic may well run beside the updates, and must then see at least
    // those of its thread's earlier iterations.
    if (any_of(instructions(*End.getFunction()), [&](Instruction &I) {
          const bool MayBeAtomic =
              I.isAtomic() || I.isVolatile() ||
              (isa<CallBase>(I) && needsDefinition(cast<CallBase>(I)));
          return MayBeAtomic && !(isa<AtomicRMWInst>(I) && I.use_empty()) &&
                 !isa<FenceInst>(I) && Alias.mayOverlap(I, Update);
        }))
      return true;
    SmallPtrSet<BasicBlock *, 16> Seen;
    SmallVector<Instruction *> Pending{Update.getNextNode()};
    while (!Pending.empty()) {
      Instruction *I = Pending.pop_back_val();
      if (I == &End)
        continue;
      if (sees(*I, Update))
        return true;
      if (!I->isTerminator())
        Pending.push_back(I->getNextNode());
      else
        for (BasicBlock *Next : followersOf(*I->getParent()))
          if (Seen.insert(Next).second)
            Pending.push_back(&Next->front());
    }
    return false;
  }

private:
  bool sees(Instruction &I, const AtomicRMWInst &Update) {
    if (Updates.contains(&I) || isOwnCall(I) || !Memory.mayTouchPublic(I))
      return false;
    // Through a release, another thread could learn that the update is done.
    return I.isAtomic() || I.isVolatile() || Alias.mayOverlap(I, Update);
  }

  /// The next iteration of a worksharing loop does not follow this one.
  SmallVector<BasicBlock *> followersOf(BasicBlock &Block) const {
    SmallVector<BasicBlock *> Next;
    for (BasicBlock *To : successors(&Block)) {
      const Loop *L = Analyses.LI.getLoopFor(To);
      if (Unordered.contains(L) && L->getHeader() == To && L->contains(&Block))
        L->getExitBlocks(Next);
      else
        Next.push_back(To);
    }
    return Next;
  }

  Instruction &End;
  LoopAnalyses Analyses;
  Aliasing Alias;
  MemoryVisibility Memory;
  SmallPtrSet<const Instruction *, 8> Updates;
  SmallPtrSet<const Loop *, 4> Unordered;
};

bool ownsObject(const AtomicTotal &Total, ArrayRef<AtomicTotal> All) {
  const auto Accesses =
      isa<Argument>(Total.Object) ? accessesOf(Total.Object) : std::nullopt;
  const uint64_t Bytes = Total.type()->getScalarSizeInBits() / 8;
  return Accesses && all_of(*Accesses, [&](const Access &A) {
           return any_of(All, [&](const AtomicTotal &Other) {
             const uint64_t OtherBytes =
                 Other.type()->getScalarSizeInBits() / 8;
             return is_contained(Other.Updates, A.User) &&
                    (&Other == &Total ||
                     Other.Offset >= Total.Offset + int64_t(Bytes) ||
                     Total.Offset >= Other.Offset + int64_t(OtherBytes));
           });
         });
}

} // namespace

SmallVector<AtomicTotal, 2> findAtomicTotals(Instruction &End,
                                             const Facts &Known) {
  Function &F = *End.getFunction();
  SmallVector<AtomicTotal, 2> Totals;
  if (Known.Waits || Known.NeedsRuntimeState)
    return Totals;
  const PostDominatorTree PDT(F);
  for (AtomicRMWInst *Update : allOf<AtomicRMWInst>(F)) {
    const auto Found =
        PDT.dominates(&End, Update) ? matchTotal(*Update) : std::nullopt;
    if (!Found)
      continue;
    auto *Same = find_if(Totals, [&](const AtomicTotal &T) {
      return T.Object == Found->Object && T.Offset == Found->Offset &&
             T.commutesWith(*Found);
    });
    if (Same != Totals.end())
      Same->Updates.push_back(Update);
    else if (Totals.size() < policy::MaxAtomicTotals)
      Totals.push_back(*Found);
  }

  // An update that stays as it is may see the others, so this goes in rounds.
  while (!Totals.empty()) {
    FollowerFinder Followers(End, Totals);
    for (AtomicTotal &Total : Totals) {
      Total.IsUnseen = none_of(Total.Updates, [&](AtomicRMWInst *Update) {
        return Followers.maySee(*Update);
      });
      Total.OwnsObject = ownsObject(Total, Totals);
    }
    const size_t Before = Totals.size();
    erase_if(Totals,
             [](const AtomicTotal &T) { return !T.IsUnseen && !T.OwnsObject; });
    if (Totals.size() == Before)
      break;
  }
  return Totals;
}

} // namespace xteam::fuse
