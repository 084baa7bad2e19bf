// For each depth, and for aligned and unaligned streams, this emits:
//
//   while (the last of the next Depth runs is whole) {
//     early code of all their iterations, with the streams' accesses joined
//     the rest of the body, once for each iteration, in order
//   }

#include "fuse/loops/Tiles.h"

#include "fuse/loops/Copies.h"
#include "fuse/loops/Vectors.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {
namespace {

/// Of a call of Runtime::Divide.
constexpr unsigned ReciprocalOperand = 2, KindOperand = 3;

struct PlacedStream {
  Stream Accesses;
  /// The lowest address of the first run.
  Value *Start;
  unsigned VectorSize;
};

class TileEmitter {
public:
  TileEmitter(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body,
              Portion Mine, unsigned RunLength)
      : B(B), Nest(Nest), Body(Body), Mine(Mine), RunLength(RunLength),
        Copier(B, Nest, Body) {}

  /// Returns whether the streams' addresses really are linear: an overflow in
  /// between would show at the last iteration.
  Value *placeStreams() {
    Value *Last = B.CreateSub(Nest.tripCount(), B.getInt64(1));
    Value *AreLinear = B.getTrue();
    for (const Stream &S : Body.Streams) {
      const int64_t ElementBytes = std::abs(S.Stride) / S.Members.size();
      const unsigned VectorSize =
          MinAlign(policy::VectorBytes, std::abs(S.Stride) * RunLength);
      if (VectorSize <= ElementBytes)
        continue;
      Value *Start = addressAt(S.Members.front(), B.getInt64(0));
      for (auto [Position, Member] : enumerate(S.Members)) {
        for (Value *Index : {static_cast<Value *>(B.getInt64(0)), Last}) {
          Value *Expected =
              B.CreatePtrAdd(offsetBy(B, Start, Position * ElementBytes),
                             B.CreateMul(Index, B.getInt64(S.Stride)));
          AreLinear = B.CreateAnd(
              AreLinear, B.CreateICmpEQ(addressAt(Member, Index), Expected));
        }
      }
      if (S.Stride < 0)
        Start = offsetBy(B, Start, S.Stride * (RunLength - 1));
      Streams.push_back({S, Start, VectorSize});
    }
    return AreLinear;
  }

  /// Where arithmetic on the index is much of the work, tiles do it in 32 bits.
  /// Returns whether the index and its divisors allow that.
  Value *narrowIndex() {
    Value *Fits = B.getTrue();
    uint64_t MaxTrips = UINT32_MAX - 1;
    for (BasicBlock *Block : Body.Blocks) {
      for (Instruction &I : *Block) {
        // In a row's loop, what is divided may be the number of the row, which
        // this loop's trip count does not bound.
        if (!isCall(&I, Runtime::Divide) || !Nest.isOuter())
          continue;
        Value *Reciprocal = Copier.invariant(I.getOperand(ReciprocalOperand));
        Divisions.push_back(cast<CallInst>(&I));
        Fits = B.CreateAnd(Fits, B.CreateIsNotNull(Reciprocal));
        // A larger 32-bit index is negative to a signed division.
        if (I.getOperand(KindOperand) == codeOf(abi::Division::Signed) &&
            Nest.Next->getType()->isIntegerTy(32))
          MaxTrips = INT32_MAX;
      }
    }
    IsNarrow = Nest.Next->getType()->isIntegerTy(64) && Body.Bytes == 0;
    IsNarrow |= !Divisions.empty();
    return IsNarrow ? B.CreateAnd(Fits, B.CreateICmpULE(Nest.tripCount(),
                                                        B.getInt64(MaxTrips)))
                    : Fits;
  }

  /// Whether all streams start at a multiple of their vectors, and all waves
  /// that trade are whole. Null without streams.
  Value *areStreamsAligned() {
    Value *LowBits = B.getInt64(0);
    if (anyTrades())
      LowBits =
          B.CreateZExt(callRuntime(B, Runtime::PartialWave, Nest.threadLimit()),
                       B.getInt64Ty());
    for (const PlacedStream &S : Streams)
      LowBits = B.CreateOr(
          LowBits, B.CreateAnd(B.CreatePtrToInt(S.Start, B.getInt64Ty()),
                               S.VectorSize - 1));
    return Streams.empty() ? nullptr : B.CreateIsNull(LowBits);
  }

  void emitLoop(Value *WholeRuns, unsigned Depth, bool IsAligned) {
    // Lanes that trade must all run the same tiles. So these end at a multiple
    // of the wave size, and leave the rest to the loop itself.
    if (IsAligned && anyTrades())
      WholeRuns = B.CreateAnd(WholeRuns, -uint64_t{abi::WidestWave});

    Copier.beginLoop([&] {
      Runs = {B.CreateLoad(Mine.Step->getType(), Mine.Cursor)};
      while (Runs.size() < Depth)
        Runs.push_back(B.CreateNUWAdd(Runs.back(), Mine.Step));
      return B.CreateICmpULT(Runs.back(), WholeRuns);
    });
    B.CreateStore(B.CreateNUWAdd(Runs.back(), Mine.Step), Mine.Cursor);
    for (Value *Run : Runs)
      appendRun(Run);
    for (Instruction *I : Body.Early)
      runEarly(I, IsAligned);
    Copier.goToTop();
    if (Body.CallBulk != 0 && Depth > 1)
      prefetchNextTile(WholeRuns);
    Copier.endLoop();
  }

private:
  Value *codeOf(abi::Division Kind) const {
    return B.getInt32(static_cast<uint32_t>(Kind));
  }

  bool trades(const Stream &S) const {
    return Nest.isOuter() && isa<LoadInst>(S.Members.front()) &&
           canLoadAcrossLanes(std::abs(S.Stride));
  }

  bool anyTrades() const {
    return any_of(Streams,
                  [&](const PlacedStream &S) { return trades(S.Accesses); });
  }

  /// Long arithmetic leaves the memory idle, but needs the registers that more
  /// loads would take. A prefetch takes none.
  void prefetchNextTile(Value *WholeRuns) {
    Value *Distance = B.CreateMul(
        Mine.Step, ConstantInt::get(Mine.Step->getType(), Runs.size()));
    for (Value *Run : Runs) {
      Value *Next = B.CreateAdd(Run, Distance);
      Next = B.CreateSelect(B.CreateICmpULT(Next, WholeRuns), Next, Run);
      for (const PlacedStream &Placed : Streams)
        if (isa<LoadInst>(Placed.Accesses.Members.front()))
          callRuntime(B, Runtime::Prefetch, addressOfRun(Placed, Next));
    }
  }

  Value *addressOfRun(const PlacedStream &Placed, Value *Run) {
    return B.CreatePtrAdd(
        Placed.Start,
        B.CreateMul(B.CreateZExt(Run, B.getInt64Ty()),
                    B.getInt64(Placed.Accesses.Stride * RunLength)));
  }

  Value *addressAt(Instruction *Access, Value *Index) {
    return Copier.valueAt(getLoadStorePointerOperand(Access),
                          {{Nest.Next, Index}});
  }

  void appendRun(Value *Run) {
    if (IsNarrow)
      Run = B.CreateTrunc(Run, B.getInt32Ty());
    Run = B.CreateZExt(Run, B.getInt64Ty());
    Value *First = B.CreateZExtOrTrunc(
        B.CreateNUWMul(Run, ConstantInt::get(Run->getType(), RunLength)),
        Nest.Next->getType());
    for (const unsigned Position : seq(RunLength)) {
      Copier.appendCopy(
          {{Nest.Next, B.CreateNUWAdd(First, ConstantInt::get(First->getType(),
                                                              Position))}});
      for (CallInst *Division : Divisions)
        if (!Body.Invariant.contains(Division))
          Copier.copyOf(Division, Copier.numCopies() - 1)
              ->setOperand(KindOperand, codeOf(abi::Division::Narrow));
    }
  }

  void runEarly(Instruction *I, bool IsAligned) {
    const auto *Placed = find_if(Streams, [&](const PlacedStream &S) {
      return is_contained(S.Accesses.Members, I);
    });
    if (Placed == Streams.end())
      return Copier.moveUp(I);
    // Loads go where the first member is, and stores where the last is.
    auto Members = make_filter_range(Body.Early, [&](Instruction *Other) {
      return is_contained(Placed->Accesses.Members, Other);
    });
    const SmallVector<Instruction *> InOrder(Members);
    if (I != (isa<LoadInst>(I) ? InOrder.front() : InOrder.back()))
      return;
    Copier.goToTop();
    B.SetCurrentDebugLocation(I->getDebugLoc());
    emitStream(*Placed, IsAligned);
  }

  /// The copies of a stream's accesses in one run, by address.
  SmallVector<Instruction *> accessesOfRun(const Stream &S, size_t Run) {
    SmallVector<Instruction *> Accesses;
    for (unsigned Position = 0; Position < RunLength; ++Position)
      for (Instruction *Member : S.Members)
        Accesses.push_back(Copier.copyOf(
            Member, Run * RunLength +
                        (S.Stride > 0 ? Position : RunLength - 1 - Position)));
    return Accesses;
  }

  void emitStream(const PlacedStream &Placed, bool IsAligned) {
    const Stream &S = Placed.Accesses;
    const unsigned PerVector =
        Placed.VectorSize * S.Members.size() / std::abs(S.Stride);
    for (auto [Index, Run] : enumerate(Runs)) {
      const SmallVector<Instruction *> Accesses = accessesOfRun(S, Index);
      Value *Address = addressOfRun(Placed, Run);
      if (IsAligned && trades(S)) {
        loadAcrossLanes(B, Accesses, Address, S.Stride);
        continue;
      }
      for (unsigned I = 0; I < Accesses.size(); I += PerVector)
        joinAccesses(B, ArrayRef(Accesses).slice(I, PerVector),
                     offsetBy(B, Address, I / PerVector * Placed.VectorSize),
                     IsAligned);
    }
  }

  IRBuilderBase &B;
  const LoopNest &Nest;
  const LoopBody &Body;
  Portion Mine;
  unsigned RunLength;
  bool IsNarrow = false;
  BodyCopier Copier;
  SmallVector<PlacedStream> Streams;
  SmallVector<CallInst *> Divisions;
  /// Of the tile being emitted.
  SmallVector<Value *> Runs;
};

} // namespace

void emitTiles(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body,
               Portion Mine, Value *Allowed, const TileShape &Shape) {
  const unsigned RunLength = Shape.RunLength;
  Value *IsLong =
      B.CreateICmpUGE(Nest.tripCount(), B.getInt64(std::max(RunLength, 2U)));
  Value *PerRun = B.getInt64(RunLength),
        *WholeRuns = B.CreateUDiv(Nest.tripCount(), PerRun);
  // An inner loop is set up for every row, which is quicker in 32 bits.
  if (!Nest.isOuter())
    IsLong =
        B.CreateAnd(IsLong, B.CreateICmpULE(WholeRuns, B.getInt64(INT32_MAX)));
  Instruction *After = enterIf(B, B.CreateAnd(Allowed, IsLong));
  const Portion Outside = Mine;
  Value *First = B.CreateLoad(Mine.Step->getType(), Mine.Cursor);
  if (!Nest.isOuter()) {
    Mine.Cursor = createStackSlot(*After->getFunction(), B.getInt32Ty());
    Mine.Step = B.CreateTrunc(Mine.Step, B.getInt32Ty());
    // A thread that takes no part starts at the end, which may not fit.
    B.CreateStore(
        B.CreateTrunc(B.CreateBinaryIntrinsic(
                          Intrinsic::umin, B.CreateZExt(First, B.getInt64Ty()),
                          WholeRuns),
                      B.getInt32Ty()),
        Mine.Cursor);
  }
  TileEmitter Emitter(B, Nest, Body, Mine, RunLength);

  Value *AreLinear = Emitter.placeStreams();
  enterIf(B, B.CreateAnd(AreLinear, Emitter.narrowIndex()));

  auto EmitLoops = [&](bool IsAligned) {
    // Narrow loads take a register each, and long calls much time to compile.
    const bool MayBeDeep = IsAligned || (RunLength < policy::VectorBytes / 2 &&
                                         Body.CallBulk <= 1);
    for (unsigned Depth : Shape.Depths)
      if (Depth == 1 ||
          (MayBeDeep &&
           (IsAligned || Depth == Shape.Depths.front() || RunLength == 1)))
        Emitter.emitLoop(B.CreateTrunc(WholeRuns, Mine.Step->getType()), Depth,
                         IsAligned);
  };
  if (Value *AreAligned = Emitter.areStreamsAligned())
    emitIfElse(
        B, AreAligned, [&] { EmitLoops(true); }, [&] { EmitLoops(false); });
  else
    EmitLoops(true);
  Value *Reached = B.CreateZExt(B.CreateLoad(Mine.Step->getType(), Mine.Cursor),
                                First->getType());
  if (RunLength > 1)
    Reached = B.CreateAdd(
        First, B.CreateTrunc(B.CreateMul(WholeRuns, PerRun), First->getType()));
  B.CreateStore(Reached, Outside.Cursor);
  B.SetInsertPoint(After);
}

} // namespace xteam::fuse
