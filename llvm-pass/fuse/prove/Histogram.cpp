#include "fuse/prove/Histogram.h"

#include "fuse/prove/Motion.h"
#include "support/LoopAnalyses.h"
#include "support/Memory.h"

namespace xteam::fuse {
namespace {

/// The first update sets the operator and the type, and all others must agree.
bool agree(Histogram &H, const Update &U) {
  if (!H.Element)
    std::tie(H.Operator, H.Element) = std::pair(U.Operator, U.type());
  return H.Operator == U.Operator && H.Element == U.type();
}

/// The addresses Base + Offset + Stride * n that a loop goes through.
struct Sweep {
  Value *Base;
  int64_t Offset, Stride;
  const Loop *In;
};

class Finder : LoopAnalyses {
public:
  explicit Finder(Function &F)
      : LoopAnalyses(F), DL(F.getDataLayout()), Loops(findLoops(F)),
        Reductions(findReductions(F)) {}

  std::optional<Histogram> find(AllocaInst &Array, const Reduction &Across) {
    Histogram H;
    H.Bytes = bytesOf(Array);
    if (!addCopy(H, Array, Across, nullptr) ||
        !canComputeBefore(H.OriginalBase, Across.Call, DT))
      return std::nullopt;
    Constant *&Identity = H.Identity = identityOf(H.Operator, H.Element);
    if (!Identity && !H.Initialisers.empty())
      Identity = dyn_cast<ConstantFP>(H.Initialisers.front()->getOperand(0));
    if (!Identity || Identity->getType() != H.Element || Identity->isNaN())
      return std::nullopt;
    for (Instruction *I : H.Initialisers) {
      auto *Fill = dyn_cast<MemSetInst>(I);
      Value *Stored = Fill ? Fill->getValue() : I->getOperand(0);
      // A narrower or wider store is the same if all bytes are alike.
      Value *Byte = isBytewiseValue(Identity, DL);
      if (Byte ? Byte != isBytewiseValue(Stored, DL)
               : Fill || Stored != Identity)
        return std::nullopt;
    }
    return H;
  }

private:
  std::optional<Sweep> sweepOf(Value *Pointer) {
    int64_t Offset = 0, StartOffset = 0;
    auto *Cursor = dyn_cast<PHINode>(
        GetPointerBaseWithConstantOffset(Pointer, Offset, DL));
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Pointer));
    const auto *Stride =
        Steps ? dyn_cast<SCEVConstant>(Steps->getStepRecurrence(SE)) : nullptr;
    if (!Stride)
      return std::nullopt;
    const Loop *In = Steps->getLoop();
    Value *Base = nullptr;
    if (Cursor && Cursor->getParent() == In->getHeader()) {
      Base = Cursor->getIncomingValueForBlock(In->getLoopPredecessor());
    } else {
      const SCEV *Root = SE.getPointerBase(Steps);
      const auto Distance =
          SE.computeConstantDifference(Steps->getStart(), Root);
      if (!Distance || !isa<SCEVUnknown>(Root))
        return std::nullopt;
      Base = cast<SCEVUnknown>(Root)->getValue();
      Offset = Distance->getSExtValue();
    }
    Base = GetPointerBaseWithConstantOffset(Base, StartOffset, DL);
    return Sweep{Base, Offset + StartOffset, Stride->getAPInt().getSExtValue(),
                 In};
  }

  /// How often a block of `L` runs, or zero if that is not a known constant.
  uint64_t runsOf(const BasicBlock *Block, const Loop &L) {
    const uint64_t Tests = SE.getSmallConstantTripCount(&L);
    if (!Tests || !L.getExitingBlock() || !L.getLoopLatch() ||
        LI.getLoopFor(Block) != &L || !DT.dominates(Block, L.getLoopLatch()))
      return 0;
    return DT.dominates(Block, L.getExitingBlock()) ? Tests : Tests - 1;
  }

  /// Whether `Merges` combine each element of `Copy`, once, into the element
  /// with the same index. That is in `Into` if given, or else in the original.
  bool mergesWhole(Histogram &H, AllocaInst &Copy, ArrayRef<Update> Merges,
                   AllocaInst *Into) {
    SmallDenseSet<int64_t> Offsets;
    for (const Update &Merge : Merges) {
      const auto From = sweepOf(Merge.source()->getPointerOperand());
      const auto To = sweepOf(Merge.Store->getPointerOperand());
      const int64_t Size = DL.getTypeStoreSize(Merge.type());
      if (!From || !To || !agree(H, Merge) || From->Base != &Copy ||
          From->In != To->In || From->Stride != To->Stride ||
          From->Stride != Size * static_cast<int64_t>(Merges.size()) ||
          From->Offset < 0 || From->Offset >= From->Stride ||
          From->Offset % Size != 0 || !Offsets.insert(From->Offset).second ||
          runsOf(Merge.Store->getParent(), *From->In) * From->Stride != H.Bytes)
        return false;
      const auto Target = std::pair(To->Base, To->Offset - From->Offset);
      if (!Into && !H.OriginalBase)
        std::tie(H.OriginalBase, H.OriginalOffset) = Target;
      if (Target != (Into ? std::pair<Value *, int64_t>(Into, 0)
                          : std::pair(H.OriginalBase, H.OriginalOffset)))
        return false;
      if (!Into)
        H.KeepsOldIf = Merge.KeepsOldIf;
      H.Merges.push_back(Merge.Store);
    }
    return !Merges.empty();
  }

  /// The update that has `Load` as its other operand.
  static std::optional<Update> mergeFrom(LoadInst &Load) {
    for (Instruction &I :
         make_range(Load.getIterator(), Load.getParent()->end()))
      if (auto Merge = matchUpdate(I);
          Merge && Merge->source() == &Load &&
          all_of(Load.users(), [&](User *U) {
            return is_contained(Merge->Steps, U) ||
                   (isa<FPExtInst>(U) && U->hasOneUse() &&
                    is_contained(Merge->Steps, U->user_back()));
          }))
        return Merge;
    return std::nullopt;
  }

  /// The parallel reduction that has `Object` as an item.
  const Reduction *reductionOf(const Value *Object) const {
    for (const Reduction &R : Reductions)
      if (R.scope() == Scope::Parallel && is_contained(R.items(), Object))
        return &R;
    return nullptr;
  }

  /// Adds the accesses of `Copy`, an item of `Over`, and of the copies that are
  /// merged into it. `Into` is as above.
  bool addCopy(Histogram &H, AllocaInst &Copy, const Reduction &Over,
               AllocaInst *Into) {
    const auto Accesses = accessesOf(&Copy);
    if (!Accesses || bytesOf(Copy) != H.Bytes)
      return false;
    H.Copies.push_back(&Copy);
    SmallVector<Instruction *> Initialisers, Changes;
    SmallPtrSet<Instruction *, 8> OldValues;
    SmallSetVector<AllocaInst *, 2> InnerCopies;
    for (const Access &A : *Accesses) {
      if (!A.Writes)
        continue;
      const auto U = matchUpdate(*A.User);
      if (objectOf(A.Pointer) != &Copy)
        return false;
      if (!U) {
        if (!isa<StoreInst, MemSetInst>(A.User) || isInAny(Loops, A.User, LI))
          return false;
        Initialisers.push_back(A.User);
        continue;
      }
      OldValues.insert(U->Old);
      Changes.push_back(A.User);
      Value *Source =
          U->source() ? objectOf(U->source()->getPointerOperand()) : nullptr;
      if (isInAny(Loops, A.User, LI) && isIndexedFrom(A.Pointer, &Copy) &&
          !U->takesNaN() && agree(H, *U))
        H.Updates.emplace_back(*U, &Copy);
      else if (!Into && !isInAny(Loops, A.User, LI) && reductionOf(Source))
        InnerCopies.insert(cast<AllocaInst>(Source));
      else
        return false;
    }

    SmallVector<Update, 2> Merges;
    for (const Access &A : *Accesses) {
      if (A.Writes || OldValues.contains(A.User))
        continue;
      auto *Load = dyn_cast<LoadInst>(A.User);
      const auto Merge = Load ? mergeFrom(*Load) : std::nullopt;
      if (!Merge || !DT.dominates(Over.Call, Load))
        return false;
      Merges.push_back(*Merge);
    }
    // An inner copy starts afresh each time round a loop, after its merge.
    const SmallPtrSet<BasicBlock *, 1> Merged{Over.Call->getParent()};
    for (Instruction *Initialiser : Initialisers)
      for (Instruction *Change : Changes)
        if (isPotentiallyReachable(Change, Initialiser, &Merged, &DT, &LI))
          return false;
    append_range(H.Initialisers, Initialisers);
    return mergesWhole(H, Copy, Merges, Into) &&
           all_of(InnerCopies, [&](AllocaInst *Inner) {
             return addCopy(H, *Inner, *reductionOf(Inner), &Copy);
           });
  }

  const DataLayout &DL;
  SmallVector<LoopNest> Loops;
  SmallVector<Reduction> Reductions;
};

/// All threads of the last team store the bins, and each has its own stack.
bool endsOnStack(const Histogram &H) {
  return any_of(objectsOf(H.OriginalBase), IsaPred<AllocaInst>);
}

/// Where threads repeat their team's code, each would make the team's updates.
bool repeatsUpdates(const Histogram &H, Mapping Map) {
  return repeatsTeamCode(Map) && any_of(H.Updates, [&](const auto &Entry) {
           return Entry.second == H.Copies.front();
         });
}

} // namespace

std::vector<std::optional<Histogram>> findHistograms(const Reduction &Across,
                                                     Mapping Map) {
  Finder Arrays(*Across.Call->getFunction());
  std::vector<std::optional<Histogram>> Found;
  for (AllocaInst *Variable : Across.items()) {
    std::optional<Histogram> H = Arrays.find(*Variable, Across);
    Found.push_back(
        H && !repeatsUpdates(*H, Map) && !endsOnStack(*H) ? H : std::nullopt);
  }
  return Found;
}

} // namespace xteam::fuse
