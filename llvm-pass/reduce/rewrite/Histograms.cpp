// Finds the reduced arrays that can be bins. Each private copy must be set to
// the identity, then only updated, and at last merged element by element into
// the copy of the enclosing construct or into the original.

#include "Bins.h"
#include "SmallArrays.h"
#include "reduce/support/LoopFacts.h"
#include "reduce/support/Markers.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "reduce/support/Updates.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {
namespace {

constexpr uint64_t GlobalBudget = 200 << 20;
/// An update of an exact sum is a hundred instructions.
constexpr size_t MaxInlinedSums = 32;

/// All that happens to the private copies of one array.
struct Histogram {
  RecurKind Operator = RecurKind::None;
  Type *Element = nullptr;
  uint64_t Bytes = 0;
  Constant *Identity = nullptr;
  /// Of the merge into the original.
  CmpInst::Predicate KeepsOldIf = CmpInst::BAD_FCMP_PREDICATE;
  SmallVector<AllocaInst *, 2> Copies;
  SmallVector<std::pair<Update, AllocaInst *>> Updates;
  SmallVector<Instruction *> Initialisers;
  SmallVector<StoreInst *> Merges;
  /// The original is this far from a pointer that is known before the merge.
  Value *OriginalBase = nullptr;
  int64_t OriginalOffset = 0;

  bool agreesWith(const Update &U) {
    if (!Element)
      std::tie(Operator, Element) = std::pair(U.Operator, U.type());
    return Operator == U.Operator && Element == U.type();
  }
};

/// The addresses Base + Offset + Stride * n that a loop goes through.
struct Sweep {
  Value *Base;
  int64_t Offset, Stride;
  const Loop *In;
};

class Finder : LoopFacts {
public:
  explicit Finder(Function &F)
      : LoopFacts(F), DL(F.getDataLayout()), Loops(findLoops(F)),
        Reductions(findReductions(F)) {}

  std::optional<Histogram> find(AllocaInst &Array, const Reduction &Across) {
    Histogram H;
    H.Bytes = bytesOf(Array);
    if (!addCopy(H, Array, Across, nullptr))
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
  bool isInWorkLoop(const Instruction *I) const {
    return any_of(Loops, [&](const WorkLoop &L) { return L.contains(I, LI); });
  }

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

  /// Checks that `Merges` add each element of `Copy` to its like, once, in
  /// `Into` or without that in the original.
  bool mergesWhole(Histogram &H, AllocaInst &Copy, ArrayRef<Update> Merges,
                   AllocaInst *Into) {
    SmallDenseSet<int64_t> Offsets;
    for (const Update &Merge : Merges) {
      const auto From = sweepOf(Merge.source()->getPointerOperand());
      const auto To = sweepOf(Merge.Store->getPointerOperand());
      const int64_t Size = DL.getTypeStoreSize(Merge.type());
      if (!From || !To || !H.agreesWith(Merge) || From->Base != &Copy ||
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
      if (auto *Store = dyn_cast<StoreInst>(&I))
        if (auto Merge = matchUpdate(*Store);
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
      for (unsigned I = 0; I < R.numItems(); ++I)
        if (R.scope() == Scope::Parallel && Object && R.item(I) == Object)
          return &R;
    return nullptr;
  }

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
      auto *Store = dyn_cast<StoreInst>(A.User);
      const auto U = Store ? matchUpdate(*Store) : std::nullopt;
      if (objectOf(A.Pointer) != &Copy)
        return false;
      if (!U) {
        if (!isa<StoreInst, MemSetInst>(A.User) || isInWorkLoop(A.User))
          return false;
        Initialisers.push_back(A.User);
        continue;
      }
      OldValues.insert(U->Old);
      Changes.push_back(Store);
      Value *Source =
          U->source() ? objectOf(U->source()->getPointerOperand()) : nullptr;
      if (isInWorkLoop(Store) && isIndexedFrom(A.Pointer, &Copy) &&
          !U->takesNaN() && H.agreesWith(*U))
        H.Updates.emplace_back(*U, &Copy);
      else if (!Into && !isInWorkLoop(Store) && reductionOf(Source))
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
  SmallVector<WorkLoop> Loops;
  SmallVector<Reduction> Reductions;
};

/// Moves the arithmetic that computes `V` up to `Point`, if it comes later.
bool makeAvailable(Value *V, Instruction *Point, const DominatorTree &DT) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, Point))
    return true;
  if (isa<PHINode>(I) || I->mayReadOrWriteMemory() ||
      !isSafeToSpeculativelyExecute(I) ||
      !all_of(I->operands(),
              [&](Value *Part) { return makeAvailable(Part, Point, DT); }))
    return false;
  I->moveBefore(Point->getIterator());
  return true;
}

bool fitsRegisters(const Histogram &H, const Bins &As) {
  const bool HasVariableIndex = any_of(H.Updates, [](const auto &Entry) {
    const auto &[U, Copy] = Entry;
    return !constantOffset(U.Store->getPointerOperand(), Copy,
                           Copy->getDataLayout());
  });
  if (!HasVariableIndex)
    return H.Bytes <= MaxRegisterBytes;
  // A variable index costs two instructions an element. Most bins cost one
  // atomic, exact sums several.
  return As.Count <= (H.Operator != RecurKind::FAdd ? MaxSelectedElements / 4
                                                    : MaxSelectedElements);
}

void replaceByBins(Function &F, const Histogram &H, const Bins &As) {
  Function *Outlined = nullptr;
  for (const auto &[U, Copy] : H.Updates) {
    IRBuilder<> B(U.Store);
    Value *Index = emitElementIndex(B, U.Store->getPointerOperand(), Copy,
                                    H.Bytes / As.Count);
    Value *Operand = U.applyTo(B, H.Identity);
    if (H.Operator == RecurKind::FAdd && H.Updates.size() > MaxInlinedSums)
      As.updateByCall(B, Index, Operand, Outlined);
    else
      As.update(B, Index, Operand);
  }
  for (const auto &Entry : H.Updates)
    Entry.first.Store->eraseFromParent();
  for (Instruction *I : concat<Instruction *const>(
           H.Initialisers, SmallVector<Instruction *>(ArrayRef(H.Merges))))
    I->eraseFromParent();
  for (const Reduction &R : findReductions(F))
    for (unsigned I = 0; I < R.numItems(); ++I)
      if (is_contained(H.Copies, R.item(I)))
        R.itemUse(I).set(Constant::getNullValue(R.itemUse(I)->getType()));
}

} // namespace

SmallVector<Bins> convertArraysToBins(Kernel &K) {
  const SmallVector<Reduction> Reductions = findReductions(K.F);
  const auto *Across = find_if(
      Reductions, [](const Reduction &R) { return R.scope() == Scope::Teams; });
  SmallVector<Bins> All;
  if (Across == Reductions.end())
    return All;
  unsigned Arrays = 0;
  for (unsigned I = 0; I < Across->numItems(); ++I)
    Arrays += bytesOf(*Across->item(I)) > MaxSelectedElements;
  for (unsigned I = 0; I < Across->numItems(); ++I) {
    const auto H = Finder(K.F).find(*Across->item(I), *Across);
    if (!H)
      continue;
    const uint64_t Count =
        H->Bytes / K.F.getDataLayout().getTypeStoreSize(H->Element);
    Bins As{H->Operator, H->Element, static_cast<uint32_t>(Count), H->Identity,
            H->KeepsOldIf};
    // A group repeats the updates of its team's own copy.
    const bool UpdatesTeamCopy = any_of(H->Updates, [&](const auto &Entry) {
      return Entry.second == H->Copies.front();
    });
    if (Count > GlobalBudget || fitsRegisters(*H, As) ||
        (K.Replicates && UpdatesTeamCopy) ||
        K.Plan.ZeroedBytes + As.globalBytes() > GlobalBudget ||
        !makeAvailable(H->OriginalBase, Across->Call, DominatorTree(K.F)))
      continue;
    IRBuilder<> B(&*K.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    As.Global = K.takeZeroedScratch(B, As.globalBytes());
    As.allocateShared(K, B, std::max<int>(Arrays - All.size(), 1));
    B.SetInsertPoint(Across->Call);
    As.Original = offsetBy(B, H->OriginalBase, H->OriginalOffset);
    replaceByBins(K.F, *H, As);
    K.BinnedBytes += H->Bytes;
    All.push_back(As);
  }
  return All;
}

} // namespace xteam
