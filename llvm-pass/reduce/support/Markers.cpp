#include "Markers.h"

#include "Calls.h"
#include "ParallelRegion.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

static constexpr StringLiteral Prefix = "xteam.";
static constexpr StringLiteral BeginName = "xteam.begin";
static constexpr StringLiteral MoreName = "xteam.more";
static constexpr StringLiteral AgainName = "xteam.again";
static constexpr StringLiteral ReduceName = "xteam.reduce";

static CallInst *createMarker(IRBuilderBase &B, const Twine &Name,
                              FunctionType *Signature, ArrayRef<Value *> Args) {
  Module &M = *B.GetInsertBlock()->getModule();
  CallInst *Call =
      B.CreateCall(M.getOrInsertFunction(Name.str(), Signature), Args);
  for (auto Kind : {Attribute::Convergent, Attribute::NoDuplicate,
                    Attribute::NoMerge, Attribute::NoUnwind})
    Call->addFnAttr(Kind);
  Call->setOnlyAccessesInaccessibleMemOrArgMem();
  markPointersNotCaptured(*Call);
  return Call;
}

template <class Enum> static Enum firstArgumentAs(const CallInst *Call) {
  return static_cast<Enum>(
      cast<ConstantInt>(Call->getArgOperand(0))->getZExtValue());
}

Constant *evenChunks(LLVMContext &Context) {
  return ConstantInt::getSigned(Type::getInt64Ty(Context), abi::EvenChunks);
}

bool isEven(const Value *Chunk) {
  return Chunk && Chunk == evenChunks(Chunk->getContext());
}

bool mayExceedOne(const Value *Chunk) {
  const auto *Known = dyn_cast_if_present<ConstantInt>(Chunk);
  return Chunk && !isEven(Chunk) && !(Known && Known->isOne());
}

/// The marker holds a zero in place of a null chunk size.
static constexpr unsigned TeamChunkOperand = 3, ThreadChunkOperand = 4;

Schedule WorkLoop::schedule() const {
  auto ChunkAt = [&](unsigned Operand) -> Value * {
    Value *Chunk = Begin->getArgOperand(Operand);
    return Chunk == Constant::getNullValue(Chunk->getType()) ? nullptr : Chunk;
  };
  return {ChunkAt(TeamChunkOperand), ChunkAt(ThreadChunkOperand)};
}

void WorkLoop::setSchedule(Schedule Chunks) const {
  Value *None = Constant::getNullValue(tripCount()->getType());
  Begin->setArgOperand(TeamChunkOperand,
                       Chunks.OfTeams ? Chunks.OfTeams : None);
  Begin->setArgOperand(ThreadChunkOperand,
                       Chunks.OfThreads ? Chunks.OfThreads : None);
}

Level WorkLoop::level() const { return firstArgumentAs<Level>(Begin); }

void WorkLoop::setLevel(Level Sharing) const {
  Begin->setArgOperand(0, ConstantInt::get(Begin->getArgOperand(0)->getType(),
                                           static_cast<uint32_t>(Sharing)));
}

Loop *WorkLoop::loop(const LoopInfo &LI) const {
  Loop *L = LI.getLoopFor(Next->getParent());
  return L && !L->contains(Begin) ? L : nullptr;
}

bool WorkLoop::contains(const Instruction *I, const LoopInfo &LI) const {
  const Loop *L = loop(LI);
  return L && L->contains(I);
}

WorkLoop markLoop(BasicBlock *Preheader, BasicBlock *Header, Level Sharing,
                  Value *TripCount, Type *IndexType, Value *ThreadLimit) {
  IRBuilder<> B(Preheader->getTerminator());
  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty();
  WorkLoop Marked;
  Marked.Begin = createMarker(
      B, BeginName, FunctionType::get(I64, {I32, I64, I32, I64, I64}, false),
      {B.getInt32(static_cast<uint32_t>(Sharing)), TripCount,
       ThreadLimit ? ThreadLimit : B.getInt32(UINT32_MAX), B.getInt64(0),
       B.getInt64(0)});
  B.SetInsertPoint(Header->getTerminator());
  Marked.Next = createMarker(
      B, Prefix + "next.i" + Twine(IndexType->getIntegerBitWidth()),
      FunctionType::get(IndexType, I64, false), Marked.Begin);
  Marked.More = createMarker(
      B, MoreName, FunctionType::get(B.getInt1Ty(), I64, false), Marked.Begin);
  cast<BranchInst>(Header->getTerminator())->setCondition(Marked.More);
  return Marked;
}

WorkLoop createLoop(IRBuilderBase &B, Level Sharing, Value *TripCount,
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
  return markLoop(Preheader, Header, Sharing, TripCount, IndexType,
                  ThreadLimit);
}

SmallVector<WorkLoop> findLoops(Function &F) {
  SmallVector<WorkLoop> Loops;
  for (CallInst *Begin : callsTo(F, BeginName)) {
    WorkLoop Found{Begin};
    for (User *U : Begin->users()) {
      auto *Call = cast<CallInst>(U);
      (calleeName(*Call) == MoreName ? Found.More : Found.Next) = Call;
    }
    Loops.push_back(Found);
  }
  return Loops;
}

void repeatForEachChunk(BasicBlock *First, Instruction *End) {
  BasicBlock *Last = End->getParent();
  BasicBlock *Rest = Last->splitBasicBlock(End);
  IRBuilder<> B(Last->getTerminator());
  B.CreateCondBr(
      createMarker(B, AgainName, FunctionType::get(B.getInt1Ty(), false), {}),
      First, Rest);
  Last->getTerminator()->eraseFromParent();
}

SmallVector<CallInst *> findChunkRepeats(Function &F) {
  return callsTo(F, AgainName);
}

Scope Reduction::scope() const { return firstArgumentAs<Scope>(Call); }

Function *Reduction::combiner() const {
  return cast<Function>(Call->getArgOperand(1));
}

AllocaInst *Reduction::item(unsigned I) const {
  return dyn_cast<AllocaInst>(itemUse(I)->stripPointerCasts());
}

Reduction markReduction(IRBuilderBase &B, Scope Over, Function *Combiner,
                        ArrayRef<Value *> Items) {
  SmallVector<Value *> Args{B.getInt32(static_cast<uint32_t>(Over)), Combiner};
  append_range(Args, Items);
  return {createMarker(B, ReduceName,
                       FunctionType::get(B.getInt1Ty(), B.getInt32Ty(), true),
                       Args)};
}

SmallVector<Reduction> findReductions(Function &F) {
  SmallVector<Reduction> Reductions;
  for (CallInst *Call : callsTo(F, ReduceName))
    Reductions.push_back({Call});
  return Reductions;
}

SmallPtrSet<const Value *, 8> findItems(Function &F) {
  SmallPtrSet<const Value *, 8> Items;
  for (const Reduction &R : findReductions(F))
    for (unsigned I = 0; I < R.numItems(); ++I)
      Items.insert(R.item(I));
  return Items;
}

bool isMarker(const Instruction &I) {
  return calleeName(I).starts_with(Prefix);
}

} // namespace xteam
