#include "fuse/model/LoopNest.h"

#include "ParallelRegion.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static constexpr StringLiteral BeginName = "xteam.begin";
static constexpr StringLiteral MoreName = "xteam.more";
static constexpr StringLiteral AgainName = "xteam.again";

/// The marker holds a zero in place of a null chunk size.
enum BeginOperand : unsigned {
  LevelOperand,
  TripCountOperand,
  ThreadLimitOperand,
  TeamChunkOperand,
  ThreadChunkOperand,
};

Constant *evenChunks(LLVMContext &Context) {
  return ConstantInt::getSigned(Type::getInt64Ty(Context), abi::EvenChunks);
}

bool isEven(const Value *Chunk) {
  return Chunk && Chunk == evenChunks(Chunk->getContext());
}

bool mayExceedOne(const Value *Chunk) {
  return Chunk && !isEven(Chunk) && !match(Chunk, m_One());
}

Level LoopNest::level() const {
  return static_cast<Level>(
      cast<ConstantInt>(Begin->getArgOperand(LevelOperand))->getZExtValue());
}

void LoopNest::setLevel(Level Among) const {
  Use &Operand = Begin->getArgOperandUse(LevelOperand);
  Operand.set(
      ConstantInt::get(Operand->getType(), static_cast<uint32_t>(Among)));
}

Value *LoopNest::tripCount() const {
  return Begin->getArgOperand(TripCountOperand);
}

Value *LoopNest::threadLimit() const {
  return Begin->getArgOperand(ThreadLimitOperand);
}

bool LoopNest::hasThreadLimit() const {
  return !match(threadLimit(), m_AllOnes());
}

Schedule LoopNest::schedule() const {
  auto ChunkAt = [&](unsigned Operand) -> Value * {
    Value *Chunk = Begin->getArgOperand(Operand);
    return match(Chunk, m_Zero()) ? nullptr : Chunk;
  };
  return {ChunkAt(TeamChunkOperand), ChunkAt(ThreadChunkOperand)};
}

void LoopNest::setSchedule(Schedule Chunks) const {
  Value *None = Constant::getNullValue(tripCount()->getType());
  Begin->setArgOperand(TeamChunkOperand,
                       Chunks.OfTeams ? Chunks.OfTeams : None);
  Begin->setArgOperand(ThreadChunkOperand,
                       Chunks.OfThreads ? Chunks.OfThreads : None);
}

Loop *LoopNest::loop(const LoopInfo &LI) const {
  Loop *L = LI.getLoopFor(Next->getParent());
  return L && !L->contains(Begin) ? L : nullptr;
}

bool LoopNest::contains(const Instruction *I, const LoopInfo &LI) const {
  const Loop *L = loop(LI);
  return L && L->contains(I);
}

/// `Whole - Whole / Divisor * Divisor`, as clang writes a remainder.
static bool matchRemainder(Value *V, Value *&Whole, Value *&Divisor) {
  return match(V, m_Sub(m_Value(Whole),
                        m_c_Mul(m_IDiv(m_Deferred(Whole), m_Value(Divisor)),
                                m_Deferred(Divisor))));
}

/// Whether `V` lies between zero and `Index`, given positive divisors.
static bool isPartOfIndex(Value *V, Value *Index, const Loop &L) {
  if (Value *Whole = nullptr, *Divisor = nullptr;
      matchRemainder(V, Whole, Divisor))
    return isPartOfIndex(Whole, Index, L);
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->isIntDivRem())
    return V == Index;
  Value *Divisor = I->getOperand(1);
  return (isa<Constant>(Divisor) ? match(Divisor, m_StrictlyPositive())
                                 : L.isLoopInvariant(Divisor)) &&
         isPartOfIndex(I->getOperand(0), Index, L);
}

SmallVector<Instruction *> LoopNest::splits(const Loop &L) const {
  SmallVector<Instruction *> Splits;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (I.isIntDivRem() && isPartOfIndex(&I, Next, L))
        Splits.push_back(&I);
  return Splits;
}

/// `Part` counts through `Its`. It is null if the body does not compute it.
static void addExtents(Value *Part, Extent Its, ArrayRef<Instruction *> Splits,
                       SmallVectorImpl<Extent> &Extents) {
  const auto *Split = find_if(
      Splits, [&](const Instruction *I) { return I->getOperand(0) == Part; });
  if (Split == Splits.end())
    return Extents.push_back(Its);

  Value *Divisor = (*Split)->getOperand(1);
  Value *Quotient = nullptr, *Remainder = nullptr;
  for (User *U : Part->users()) {
    Value *Whole = nullptr, *By = nullptr;
    if (match(U, m_IDiv(m_Specific(Part), m_Specific(Divisor))))
      Quotient = U;
    else if (match(U, m_IRem(m_Specific(Part), m_Specific(Divisor))) ||
             (matchRemainder(U, Whole, By) && By == Divisor))
      Remainder = U;
  }
  Its.Divisors.push_back(Divisor);
  addExtents(Quotient, Its, Splits, Extents);
  addExtents(Remainder, {Divisor, {}}, Splits, Extents);
}

SmallVector<Extent> LoopNest::extents(const Loop &L) const {
  SmallVector<Extent> Extents;
  addExtents(Next, {tripCount(), {}}, splits(L), Extents);
  return Extents;
}

void LoopNest::eraseMarkers() const {
  for (CallInst *Marker : {More, Next, Begin})
    Marker->eraseFromParent();
}

LoopNest markLoop(BasicBlock *Preheader, BasicBlock *Header, Level Among,
                  Value *TripCount, Type *IndexType, Value *ThreadLimit) {
  IRBuilder<> B(Preheader->getTerminator());
  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty();
  LoopNest Marked;
  Marked.Begin = callMarker(
      B, BeginName, FunctionType::get(I64, {I32, I64, I32, I64, I64}, false),
      {B.getInt32(static_cast<uint32_t>(Among)), TripCount,
       ThreadLimit ? ThreadLimit : B.getInt32(UINT32_MAX), B.getInt64(0),
       B.getInt64(0)});

  B.SetInsertPoint(Header->getTerminator());
  Marked.Next =
      callMarker(B, "xteam.next.i" + Twine(IndexType->getIntegerBitWidth()),
                 FunctionType::get(IndexType, I64, false), Marked.Begin);
  Marked.More = callMarker(
      B, MoreName, FunctionType::get(B.getInt1Ty(), I64, false), Marked.Begin);
  cast<BranchInst>(Header->getTerminator())->setCondition(Marked.More);
  return Marked;
}

LoopNest createLoop(IRBuilderBase &B, Level Among, Value *TripCount,
                    Type *IndexType, Value *ThreadLimit) {
  BasicBlock *Preheader = B.GetInsertBlock();
  BasicBlock *Exit = Preheader->splitBasicBlock(B.GetInsertPoint());
  Function *F = Exit->getParent();
  auto *Header = BasicBlock::Create(B.getContext(), "loop", F, Exit);
  auto *Body = BasicBlock::Create(B.getContext(), "body", F, Exit);
  Preheader->getTerminator()->setSuccessor(0, Header);

  B.SetInsertPoint(Header);
  B.CreateCondBr(B.getTrue(), Body, Exit);
  B.SetInsertPoint(Body);
  B.SetInsertPoint(B.CreateBr(Header));
  return markLoop(Preheader, Header, Among, TripCount, IndexType, ThreadLimit);
}

SmallVector<LoopNest> findLoops(Function &F) {
  SmallVector<LoopNest> Loops;
  for (CallInst *Begin : callsNamed(F, BeginName)) {
    LoopNest Found{Begin};
    for (User *U : Begin->users()) {
      auto *Call = cast<CallInst>(U);
      (calleeName(*Call) == MoreName ? Found.More : Found.Next) = Call;
    }
    assert(Found.Next && Found.More && "markers are only removed together");
    Loops.push_back(Found);
  }
  return Loops;
}

bool isInAny(ArrayRef<LoopNest> Loops, const Instruction *I,
             const LoopInfo &LI) {
  return any_of(Loops, [&](const LoopNest &L) { return L.contains(I, LI); });
}

void repeatForEachChunk(BasicBlock *First, Instruction *End) {
  BasicBlock *Last = End->getParent();
  BasicBlock *Rest = Last->splitBasicBlock(End);
  IRBuilder<> B(Last->getTerminator());
  B.CreateCondBr(
      callMarker(B, AgainName, FunctionType::get(B.getInt1Ty(), false), {}),
      First, Rest);
  Last->getTerminator()->eraseFromParent();
}

SmallVector<CallInst *> findChunkRepeats(Function &F) {
  return callsNamed(F, AgainName);
}

} // namespace xteam::fuse
