#include "fuse/model/LoopNest.h"

#include "ParallelRegion.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static constexpr StringLiteral BeginName = "xteam.begin";
static constexpr StringLiteral MoreName = "xteam.more";
static constexpr StringLiteral DimensionsName = "xteam.dimensions";
static constexpr StringLiteral AgainName = "xteam.again";

/// The marker holds a zero in place of a null chunk size.
enum BeginOperand : unsigned {
  LevelOperand,
  TripCountOperand,
  ThreadLimitOperand,
  TeamChunkOperand,
  ThreadChunkOperand,
  WholeLengthOperand,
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

Value *LoopNest::wholeLength() const {
  return Begin->getArgOperand(WholeLengthOperand);
}

void LoopNest::setWholeLength(Value *Trips) const {
  Begin->setArgOperand(WholeLengthOperand, Trips);
}

void LoopNest::setTripCount(Value *Trips) const {
  Begin->setArgOperand(TripCountOperand, Trips);
}

Value *LoopNest::threadLimit() const {
  return Begin->getArgOperand(ThreadLimitOperand);
}

bool LoopNest::hasThreadLimit() const {
  return !match(threadLimit(), m_AllOnes());
}

void LoopNest::setThreadLimit(Value *Limit) const {
  Begin->setArgOperand(
      ThreadLimitOperand,
      Limit ? Limit : Constant::getAllOnesValue(threadLimit()->getType()));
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
  Its.Index = Part;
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

Value *Dimension::emitExtent(IRBuilderBase &B) const {
  Value *By = B.CreateTrunc(Divisor, B.getInt32Ty());
  Value *Quotient =
      B.CreateUDiv(B.CreateTrunc(Whole, B.getInt32Ty()),
                   B.CreateBinaryIntrinsic(Intrinsic::umax, By, B.getInt32(1)));
  return B.CreateSelect(B.CreateIsNull(By), By, Quotient);
}

void LoopNest::markDimensions(const Loop &L, const DominatorTree &DT) const {
  const SmallVector<Extent> Extents = extents(L);
  Instruction *Last = More;
  for (const Extent &Each : Extents) {
    auto *Index = cast_if_present<Instruction>(Each.Index);
    if (Index && !DT.dominates(Index, L.getLoopLatch()->getTerminator()))
      return;
    if (Index && DT.dominates(Last, Index))
      Last = Index;
  }
  if (Extents.size() < 2 || Last->getParent() == L.getHeader())
    return;

  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  const auto Bounded = [&](Value *Number) {
    Number = B.CreateSExt(B.CreateFreeze(Number), B.getInt64Ty());
    return B.CreateSelect(B.CreateICmpULE(Number, B.getInt64(INT32_MAX)),
                          Number, B.getInt64(0));
  };
  SmallVector<Value *> Operands{Begin};
  for (const Extent &Each : Extents) {
    Value *Divisor = B.getInt64(1);
    for (Value *Factor : Each.Divisors)
      Divisor = Bounded(B.CreateMul(Divisor, Bounded(Factor)));
    Operands.append({Bounded(Each.Whole), Divisor,
                     Each.Index ? Each.Index : B.getInt64(0)});
  }
  B.SetInsertPoint(Last->getNextNode());
  callMarker(B, DimensionsName,
             FunctionType::get(B.getVoidTy(), /*isVarArg=*/true), Operands);
}

SmallVector<Dimension> LoopNest::takeDimensions() {
  SmallVector<Dimension> All;
  if (!Dimensions)
    return All;
  // Simplifying may have made one index of two, or the loop's own of one.
  SmallPtrSet<Value *, 4> Seen{Next};
  for (unsigned First = 1; First < Dimensions->arg_size(); First += 3) {
    auto *Index = dyn_cast<Instruction>(Dimensions->getArgOperand(First + 2));
    const bool IsOwn =
        Index && Seen.insert(Index).second && !isa<PHINode>(Index);
    All.push_back({Dimensions->getArgOperand(First),
                   Dimensions->getArgOperand(First + 1),
                   IsOwn ? Index : nullptr});
  }
  std::exchange(Dimensions, nullptr)->eraseFromParent();
  return All;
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
  Marked.Begin =
      callMarker(B, BeginName,
                 FunctionType::get(I64, {I32, I64, I32, I64, I64, I64}, false),
                 {B.getInt32(static_cast<uint32_t>(Among)), TripCount,
                  ThreadLimit ? ThreadLimit : B.getInt32(UINT32_MAX),
                  B.getInt64(0), B.getInt64(0), TripCount});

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
      const StringRef Name = calleeName(*Call);
      (Name == MoreName         ? Found.More
       : Name == DimensionsName ? Found.Dimensions
                                : Found.Next) = Call;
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

void forbidReordering(Instruction &Backedge) {
  LLVMContext &Context = Backedge.getContext();
  Metadata *One =
      ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), 1));
  MDNode *Identity = MDNode::getDistinct(
      Context,
      {nullptr,
       MDNode::get(Context,
                   {MDString::get(Context, "llvm.loop.isvectorized"), One}),
       MDNode::get(Context,
                   MDString::get(Context, "llvm.loop.unroll.disable"))});
  Identity->replaceOperandWith(0, Identity);
  Backedge.setMetadata(LLVMContext::MD_loop, Identity);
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
