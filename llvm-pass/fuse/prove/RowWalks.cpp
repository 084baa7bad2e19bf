#include "fuse/prove/RowWalks.h"

#include "support/Policy.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace xteam::fuse {

const SCEVAddRecExpr *stepsIn(const Loop &L, const SCEV *S) {
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(S);
  return Steps && Steps->getLoop() == &L && Steps->isAffine() ? Steps : nullptr;
}

bool isKnownBefore(const Loop &L, const SCEV *S, ScalarEvolution &SE) {
  return SCEVExpander(SE, "").isSafeToExpandAt(
      S, L.getLoopPreheader()->getTerminator());
}

std::pair<const SCEV *, const SCEV *> RowWalks::boundsOf(const Walk &W) const {
  const SCEV *First = W.Address, *Last = W.Address;
  if (const auto *Steps = stepsIn(Inner, W.Address)) {
    First = Steps->getStart();
    Last = Steps->evaluateAtIteration(SE.getBackedgeTakenCount(&Inner), SE);
  }
  if (W.Stride < 0)
    std::swap(First, Last);
  return {First,
          SE.getAddExpr(Last,
                        SE.getConstant(SE.getEffectiveSCEVType(Last->getType()),
                                       W.Size))};
}

bool RowWalks::hasBounds(const Walk &W) const {
  return (W.Stride != 0 || SE.isLoopInvariant(W.Address, &Inner)) &&
         isKnownBefore(Inner, boundsOf(W).first, SE) &&
         isKnownBefore(Inner, boundsOf(W).second, SE);
}

bool RowWalks::areIndependent(const MemoryVisibility &Memory) {
  for (BasicBlock *Block : Inner.blocks()) {
    for (Instruction &I : *Block) {
      if (!Memory.mayTouchPublic(I))
        continue;
      if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
        return false;
      Value *Pointer = getLoadStorePointerOperand(&I);
      const SCEVAddRecExpr *Steps = Assumed.getAsAddRec(Pointer);
      const auto *Stride =
          Steps && stepsIn(Inner, Steps)
              ? dyn_cast<SCEVConstant>(Steps->getStepRecurrence(SE))
              : nullptr;
      Walks.push_back({Steps ? Steps : SE.getSCEV(Pointer),
                       I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)),
                       isa<StoreInst>(I),
                       Stride ? Stride->getAPInt().getSExtValue() : 0});
    }
  }
  // A store must touch nothing that another iteration does. Between two
  // arrays that is checked for each row.
  for (const Walk &Store : Walks) {
    for (const Walk &Other : Walks) {
      if (!Store.Writes || (Other.Address == Store.Address &&
                            static_cast<uint64_t>(std::abs(Store.Stride)) >=
                                std::max(Store.Size, Other.Size)))
        continue;
      if (SE.getPointerBase(Store.Address) ==
              SE.getPointerBase(Other.Address) ||
          Store.Address->getType() != Other.Address->getType() ||
          !hasBounds(Store) || !hasBounds(Other))
        return false;
      ToCheck.emplace_back(Store, Other);
    }
  }
  return true;
}

static bool isSmall(int64_t Step) {
  return Step != 0 && std::abs(Step) <= policy::VectorBytes;
}

bool RowWalks::followRowsOf(const Loop &Outer, const Value &Row) const {
  auto StartsNextToNeighbour = [&](const SCEV *Start) {
    auto At = [&](uint64_t Index) {
      ValueToSCEVMapTy Known{{&Row, SE.getConstant(Row.getType(), Index)}};
      return SCEVParameterRewriter::rewrite(Start, SE, Known);
    };
    const auto Distance = SE.computeConstantDifference(At(1), At(0));
    return Distance && isSmall(Distance->getSExtValue());
  };
  bool Follows = false;
  for (const Walk &W : Walks) {
    const SCEVAddRecExpr *Steps = stepsIn(Inner, W.Address);
    if (Steps && (W.Stride == 0 || std::abs(W.Stride) > policy::CacheLineBytes))
      return false;
    Follows |= isSmall(W.Stride) &&
               !SE.isLoopInvariant(Steps->getStart(), &Outer) &&
               !StartsNextToNeighbour(Steps->getStart());
  }
  return Follows;
}

bool RowWalks::write() const {
  return any_of(Walks, [](const Walk &W) { return W.Writes; });
}

SmallVector<RowStream> RowWalks::emitStreams(SCEVExpander &Expander,
                                             const Loop &Outer) const {
  SmallVector<RowStream> Streams;
  SmallPtrSet<const SCEV *, 4> Arrays;
  for (const Walk &W : Walks)
    if (!W.Writes && W.Stride > 0 && isSmall(W.Stride) && hasBounds(W) &&
        !SE.isLoopInvariant(boundsOf(W).first, &Outer) &&
        Arrays.insert(SE.getPointerBase(W.Address)).second)
      Streams.push_back(
          {Expander.expandCodeFor(boundsOf(W).first, nullptr,
                                  Inner.getLoopPreheader()->getTerminator()),
           W.Stride});
  return Streams;
}

Value *RowWalks::emitOverlap(SCEVExpander &Expander) const {
  Instruction *End = Inner.getLoopPreheader()->getTerminator();
  IRBuilder<> B(End);
  if (!write())
    return B.getFalse();
  auto Precedes = [&](const Walk &Begins, const Walk &Ends) {
    Value *Begin = Expander.expandCodeFor(boundsOf(Begins).first, nullptr, End);
    return B.CreateICmpULT(
        Begin, Expander.expandCodeFor(boundsOf(Ends).second, nullptr, End));
  };
  Value *Overlap =
      Expander.expandCodeForPredicate(&Assumed.getPredicate(), End);
  for (const auto &[First, Second] : ToCheck) {
    Value *Reaches = Precedes(First, Second);
    Overlap =
        B.CreateOr(Overlap, B.CreateAnd(Reaches, Precedes(Second, First)));
  }
  // An empty row's addresses may be anything.
  return B.CreateFreeze(Overlap);
}

} // namespace xteam::fuse
