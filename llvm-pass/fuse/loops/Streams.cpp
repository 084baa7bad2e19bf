// Finds the accesses that walk through memory with the loop's index. Extensions
// and truncations count as exact here; the tiles check that at run time.

#include "fuse/loops/LoopBody.h"

#include "fuse/loops/Vectors.h"
#include "support/Policy.h"

#include <map>

namespace xteam::fuse {
namespace {

/// Bounds the time that a search through arithmetic takes.
constexpr unsigned MaxDepth = 16;
/// Keeps the coefficients far from overflow.
constexpr int64_t MaxFactor = 1 << 30;

/// Stride * index + Offset + the sum of loop invariants times their factors.
struct Linear {
  int64_t Stride = 0, Offset = 0;
  std::map<const Value *, int64_t> Terms;
};

class LinearFinder {
public:
  LinearFinder(const LoopBody &Body, const Instruction *Index)
      : Body(Body), Index(Index) {}

  std::optional<Linear> of(Value *Address) const {
    Linear Sum;
    return add(Sum, Address, 1, 0) ? std::optional(Sum) : std::nullopt;
  }

  /// Whether `V` depends on the index only through loads of a byte or two.
  bool isTableLookup(Value *V, unsigned Depth = 0) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!Body.varies(V) || (isa<LoadInst>(I) && Body.Early.contains(I) &&
                            I->getType()->isIntegerTy() &&
                            I->getType()->getIntegerBitWidth() <= 16))
      return true;
    return I != Index && Depth < MaxDepth / 2 &&
           all_of(
               I->operands(),
               [&](Value *Part) { return isTableLookup(Part, Depth + 1); });
  }

private:
  bool addElement(Linear &Sum, GEPOperator &Element, int64_t Factor,
                  unsigned Depth) const {
    const DataLayout &DL = Index->getDataLayout();
    const unsigned Bits = DL.getIndexTypeSizeInBits(Element.getType());
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Bits, 0);
    if (!Element.collectOffset(DL, Bits, Indices, Offset))
      return false;
    Sum.Offset += Factor * Offset.getSExtValue();
    return add(Sum, Element.getPointerOperand(), Factor, Depth) &&
           all_of(Indices, [&](const auto &Entry) {
             return Entry.second.abs().ult(MaxFactor) &&
                    add(Sum, Entry.first, Factor * Entry.second.getSExtValue(),
                        Depth);
           });
  }

  bool add(Linear &Sum, Value *V, int64_t Factor, unsigned Depth) const {
    if (++Depth > MaxDepth || std::abs(Factor) > MaxFactor)
      return false;
    // With the index in one place only, two overflows cannot cancel.
    if (V == Index)
      return std::exchange(Sum.Stride, Factor) == 0;
    Value *Left = nullptr, *Right = nullptr;
    const APInt *Constant = nullptr;
    auto IsSmall = [&] { return Constant->abs().ult(MaxFactor); };
    if (match(V, m_APInt(Constant)) && IsSmall()) {
      Sum.Offset += Factor * Constant->getSExtValue();
      return true;
    }
    if (match(V, m_AddLike(m_Value(Left), m_Value(Right))))
      return add(Sum, Left, Factor, Depth) && add(Sum, Right, Factor, Depth);
    if (match(V, m_Sub(m_Value(Left), m_Value(Right))))
      return add(Sum, Left, Factor, Depth) && add(Sum, Right, -Factor, Depth);
    if (match(V, m_Not(m_Value(Left)))) {
      Sum.Offset -= Factor;
      return add(Sum, Left, -Factor, Depth);
    }
    if (match(V, m_Mul(m_Value(Left), m_APInt(Constant))) && IsSmall())
      return add(Sum, Left, Factor * Constant->getSExtValue(), Depth);
    if (match(V, m_Shl(m_Value(Left), m_APInt(Constant))) && Constant->ult(30))
      return add(Sum, Left, Factor * (1 << Constant->getZExtValue()), Depth);
    if (isa<SExtInst, ZExtInst, TruncInst, AddrSpaceCastInst>(V))
      return add(Sum, cast<Instruction>(V)->getOperand(0), Factor, Depth);
    if (auto *Element = dyn_cast<GEPOperator>(V))
      return addElement(Sum, *Element, Factor, Depth);
    Sum.Terms[V] += Factor;
    return !Body.varies(V);
  }

  const LoopBody &Body;
  const Instruction *Index;
};

struct Candidate {
  Linear Address;
  SmallVector<std::pair<int64_t, Instruction *>, 2> ByOffset;
  /// Whether more members can join. They could not move past a store, nor a
  /// store past any access.
  bool IsOpen = true;

  Instruction *first() const { return ByOffset.front().second; }
  int64_t elementBytes() const {
    return first()->getDataLayout().getTypeStoreSize(getLoadStoreType(first()));
  }
  bool isFull() const {
    return static_cast<int64_t>(ByOffset.size()) * elementBytes() >=
           std::abs(Address.Stride);
  }
  bool accepts(Instruction *I, const Linear &At) const {
    return IsOpen && !isFull() && I->getOpcode() == first()->getOpcode() &&
           getLoadStoreType(I) == getLoadStoreType(first()) &&
           At.Stride == Address.Stride && At.Terms == Address.Terms;
  }
  std::optional<Stream> asStream() {
    llvm::sort(ByOffset, less_first());
    Stream Found{{}, Address.Stride};
    for (auto [Position, Entry] : enumerate(ByOffset)) {
      if (Entry.first != ByOffset.front().first +
                             static_cast<int64_t>(Position) * elementBytes())
        return std::nullopt;
      Found.Members.push_back(Entry.second);
    }
    if (static_cast<int64_t>(ByOffset.size()) * elementBytes() !=
        std::abs(Address.Stride))
      return std::nullopt;
    return Found;
  }
};

SmallVector<Candidate> findCandidates(const LoopBody &Body,
                                      const LinearFinder &Finder) {
  SmallVector<Candidate> Candidates;
  for (Instruction *I : Body.Early) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    const auto At = Finder.of(getLoadStorePointerOperand(I));
    const bool Walks = At && !Body.Guards.contains(I) && At->Stride != 0 &&
                       std::abs(At->Stride) <= policy::MaxStreamStride &&
                       isVectorElement(getLoadStoreType(I));
    Candidate *Joined = nullptr;
    for (Candidate &C : Candidates) {
      if (Walks && !Joined && C.accepts(I, *At))
        Joined = &C;
      else if (isa<StoreInst>(I) || isa<StoreInst>(C.first()))
        C.IsOpen = false;
    }
    if (Walks)
      (Joined ? *Joined : Candidates.emplace_back(Candidate{*At, {}}))
          .ByOffset.emplace_back(At->Offset, I);
  }
  return Candidates;
}

/// Whether neighbouring iterations read the same data. The streams cannot all
/// be aligned, and neighbouring threads share those reads best.
bool overlap(const Candidate &A, const Candidate &B) {
  auto Object = [](const Candidate &C) {
    return getUnderlyingObject(getLoadStorePointerOperand(C.first()));
  };
  // Bytes and pairs of them are still faster in unaligned words.
  return A.elementBytes() > 2 && Object(A) == Object(B) &&
         (A.Address.Terms != B.Address.Terms ||
          A.ByOffset.front().first != B.ByOffset.front().first);
}

/// For two addresses in one array.
bool areInOtherElements(Value *A, Value *B, const LinearFinder &Finder,
                        const DataLayout &DL) {
  const auto First = Finder.of(A), Second = Finder.of(B);
  if (First && Second)
    return First->Stride != 0 && First->Stride == Second->Stride &&
           (First->Terms != Second->Terms ||
            std::abs(First->Offset - Second->Offset) >=
                std::abs(First->Stride));
  // The size of an element is not known, so near addresses count as its fields.
  const auto Distance = A->getPointerOffsetFrom(B, DL);
  return !Distance || std::abs(*Distance) > policy::MaxStreamStride;
}

} // namespace

bool readsNeighbours(const LoopBody &Body, const Instruction *Index) {
  const LinearFinder Finder(Body, Index);
  SmallDenseMap<const Value *, Value *> FirstIn;
  return any_of(Body.PublicAccesses, [&](Instruction *I) {
    Value *Address = isa<LoadInst>(I) ? getLoadStorePointerOperand(I) : nullptr;
    if (!Address || Finder.isTableLookup(Address))
      return false;
    Value *First = FirstIn.try_emplace(getUnderlyingObject(Address), Address)
                       .first->second;
    return areInOtherElements(First, Address, Finder, I->getDataLayout());
  });
}

void findStreams(LoopBody &Body, const Instruction *Index) {
  const LinearFinder Finder(Body, Index);
  SmallVector<Candidate> Candidates = findCandidates(Body, Finder);
  SmallPtrSet<Instruction *, 16> Streamed;
  uint64_t Widest = 0;
  bool CanTakeRuns = true;
  for (Candidate &C : Candidates) {
    if (std::optional<Stream> Found = C.asStream()) {
      Body.Streams.push_back(*Found);
      Streamed.insert_range(Found->Members);
      Widest = std::max<uint64_t>(Widest, std::abs(Found->Stride));
      CanTakeRuns &= isPowerOf2_64(std::abs(Found->Stride));
    }
  }
  // Any other access would lose its coalescing.
  for (Instruction *I : Body.PublicAccesses)
    CanTakeRuns &= Streamed.contains(I) ||
                   (isa<LoadInst>(I) &&
                    Finder.isTableLookup(getLoadStorePointerOperand(I)));
  for (const Candidate &A : Candidates)
    for (const Candidate &B : Candidates)
      CanTakeRuns &= !overlap(A, B);
  if (CanTakeRuns && Widest != 0 && Widest < policy::VectorBytes)
    Body.RunLength = policy::VectorBytes / Widest;
}

} // namespace xteam::fuse
