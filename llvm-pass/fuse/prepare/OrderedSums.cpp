// The terms go through shared memory, a chunk of the row at a time:
//
//   for (each chunk) {
//     for (index over lanes) stage[index] = term
//     sync
//     for (index) sum += stage[index]          in every lane
//     sync
//   }

#include "fuse/prepare/OrderedSums.h"

#include "fuse/model/Mapping.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::fuse {
namespace {

constexpr Mapping OfLanes = Mapping::GroupPerThread;

/// The padding puts the terms that neighbouring groups add in other banks.
unsigned bytesPerLane(const OrderedSum &Sum, unsigned Terms) {
  return Terms * Sum.Carried->getType()->getPrimitiveSizeInBits() / 8 +
         abi::WordBytes;
}

/// One factor of the term that `V` has added to the sum.
Value *emitFactor(const OrderedSum &Sum, Value *V, bool IsRight) {
  Type *Number = V->getType();
  // Adding -0 changes no number.
  if (V == Sum.Carried)
    return IsRight ? ConstantFP::get(Number, 1)
                   : ConstantFP::getNegativeZero(Number);
  auto *I = cast<Instruction>(V);
  if (const auto Found = Sum.Additions.find(V); Found != Sum.Additions.end()) {
    const Term &Added = Found->second;
    if (IsRight)
      return Added.Right ? Added.Right : ConstantFP::get(Number, 1);
    return Added.IsSubtracted ? IRBuilder<>(I).CreateFNeg(Added.Left)
                              : Added.Left;
  }
  Instruction *Choice = I->clone();
  Choice->insertBefore(I->getIterator());
  Choice->copyFastMathFlags(FastMathFlags());
  for (Use &Side : drop_begin(Choice->operands(), isa<SelectInst>(I)))
    Side.set(emitFactor(Sum, Side, IsRight));
  return Choice;
}

/// A sum on the stack, and the group's arrays for the factors of its terms.
struct Stage {
  AllocaInst *Total;
  SmallVector<Value *, 2> Factors;
  /// As in OrderedSum.
  CmpInst::Predicate KeepsOldIf;

  Value *at(IRBuilderBase &B, unsigned Factor, Value *Index) const {
    return B.CreateGEP(Total->getAllocatedType(), Factors[Factor], Index);
  }

  void add(IRBuilderBase &B, Value *Index) const {
    Type *Number = Total->getAllocatedType();
    SmallVector<Value *, 3> Operands;
    for (const unsigned Factor : seq(Factors.size()))
      Operands.push_back(B.CreateLoad(Number, at(B, Factor, Index)));
    Operands.push_back(B.CreateLoad(Number, Total));
    Value *Old = Operands.back(), *New = nullptr;
    if (KeepsOldIf != CmpInst::BAD_FCMP_PREDICATE)
      New = B.CreateSelect(B.CreateFCmp(KeepsOldIf, Old, Operands[0]), Old,
                           Operands[0]);
    else if (Factors.size() == 1)
      New = B.CreateFAdd(Old, Operands[0]);
    else
      New = B.CreateIntrinsic(Intrinsic::fmuladd, Number, Operands);
    B.CreateStore(New, Total);
  }
};

Stage createStage(IRBuilderBase &B, const OrderedSum &Sum, unsigned Terms,
                  Value *Shares) {
  Function &F = *Sum.Carried->getFunction();
  Stage Made{createStackSlot(F, Sum.Carried->getType()), {}, Sum.KeepsOldIf};
  B.CreateStore(Sum.Carried->getIncomingValueForBlock(B.GetInsertBlock()),
                Made.Total);
  Value *FirstThread = B.CreateSub(
      callRuntime(B, Runtime::GroupRank, B.getInt32(abi::WholeTeam)),
      callRuntime(B, Runtime::GroupRank, groupWidth(B, OfLanes)));
  const unsigned PerLane = bytesPerLane(Sum, Terms);
  for (int Left = 1 + Sum.hasProducts(); Left != 0; --Left) {
    Value *OfTeam = createSharedVariable(
        *F.getParent(),
        ArrayType::get(B.getInt8Ty(), PerLane * abi::PortableTeamSize),
        Align(policy::VectorBytes), "xteam_terms");
    Made.Factors.push_back(B.CreatePtrAdd(
        B.CreateAddrSpaceCast(OfTeam, B.getPtrTy()),
        B.CreateMul(FirstThread,
                    B.CreateAdd(B.CreateMul(Shares, B.getInt32(PerLane -
                                                               abi::WordBytes)),
                                B.getInt32(abi::WordBytes)))));
  }
  return Made;
}

} // namespace

Staging planStaging(ArrayRef<OrderedSum> Sums) {
  unsigned PerIteration = 0;
  for (const OrderedSum &Sum : Sums)
    PerIteration += Sum.bytesPerIteration();
  Staging Plan{std::clamp(bit_floor(policy::StagedBytesPerLane /
                                    std::max(PerIteration, 1U)),
                          1U, policy::MaxStagedTermsPerLane),
               0};
  for (const OrderedSum &Sum : Sums)
    Plan.Bytes += (1 + Sum.hasProducts()) *
                  bytesPerLane(Sum, Plan.TermsPerLane) *
                  uint64_t{abi::PortableTeamSize};
  return Plan;
}

void stageSums(const StagedLoop &Staged, unsigned Terms) {
  const auto &[Nest, Marked, Sums, Streams] = Staged;
  const Loop &L = *Marked;
  BasicBlock *Preheader = L.getLoopPreheader(), *Latch = L.getLoopLatch(),
             *Exit = L.getExitBlock();
  Function &F = *Preheader->getParent();
  IRBuilder<> B(Nest.Begin);
  // In a smaller team, each lane has the room of several.
  Value *Shares = B.CreateUDiv(
      B.getInt32(abi::PortableTeamSize),
      callRuntime(B, Runtime::GroupSize, B.getInt32(abi::WholeTeam)));
  const auto Stages = map_to_vector(Sums, [&](const OrderedSum &Sum) {
    return createStage(B, Sum, Terms, Shares);
  });
  Value *Whole = Nest.tripCount();
  Value *Chunk = B.CreateZExt(
      B.CreateMul(callRuntime(B, Runtime::GroupSize, groupWidth(B, OfLanes)),
                  B.CreateMul(Shares, B.getInt32(Terms))),
      B.getInt64Ty());

  BasicBlock *Chunks = Preheader->splitBasicBlock(Nest.Begin, "chunks");
  BasicBlock *Start = Chunks->splitBasicBlock(Nest.Begin, "chunk");
  BasicBlock *Add = BasicBlock::Create(F.getContext(), "add", &F, Exit);
  L.getHeader()->getTerminator()->replaceSuccessorWith(Exit, Add);
  Chunks->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Chunks);
  PHINode *Done = B.CreatePHI(B.getInt64Ty(), 2);
  Done->addIncoming(B.getInt64(0), Preheader);
  B.CreateCondBr(B.CreateICmpULT(Done, Whole), Start, Exit);

  B.SetInsertPoint(Nest.Begin);
  Value *Length = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateSub(Whole, Done),
      B.CreateBinaryIntrinsic(Intrinsic::umin, Chunk,
                              B.getInt64(abi::PortableTeamSize * Terms)));
  Nest.setTripCount(Length);
  B.SetInsertPoint(Nest.Next->getNextNode());
  Value *InRow =
      B.CreateAdd(Nest.Next, B.CreateTrunc(Done, Nest.Next->getType()));
  Nest.Next->replaceUsesWithIf(InRow,
                               [&](Use &U) { return U.getUser() != InRow; });

  for (auto [Sum, Its] : zip(Sums, Stages)) {
    for (const unsigned Factor : seq(Its.Factors.size())) {
      Value *Stored = emitFactor(
          Sum, Sum.Carried->getIncomingValueForBlock(Latch), Factor == 1);
      B.SetInsertPoint(Latch->getTerminator());
      B.CreateStore(Stored, Its.at(B, Factor, Nest.Next));
    }
    B.SetInsertPoint(Exit->getFirstInsertionPt());
    Sum.Carried->replaceUsesWithIf(
        B.CreateLoad(Sum.Carried->getType(), Its.Total),
        [&](Use &U) { return !L.contains(cast<Instruction>(U.getUser())); });
    Sum.Carried->replaceAllUsesWith(PoisonValue::get(Sum.Carried->getType()));
    Sum.Carried->eraseFromParent();
  }

  B.SetInsertPoint(Add);
  Value *Reached = B.CreateAdd(Done, Length);
  Instruction *Backedge = B.CreateBr(Chunks);
  Done->addIncoming(Reached, Add);
  forbidReordering(*Backedge);
  // The memory would be idle while the group adds.
  B.SetInsertPoint(Backedge);
  Value *Ahead =
      B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::umin,
                                            B.CreateSub(Whole, Reached), Chunk),
                    B.getInt32Ty());
  for (const auto [Start, Stride] : Streams)
    callRuntime(
        B, Runtime::PrefetchTogether,
        {B.CreatePtrAdd(Start, B.CreateMul(Reached, B.getInt64(Stride))),
         B.CreateMul(Ahead, B.getInt32(Stride)), groupWidth(B, OfLanes)});
  syncGroupBefore(Backedge, OfLanes);
  B.SetInsertPoint(Backedge);
  Value *Index =
      createLoop(B, Level::Own, Length, B.getInt32Ty(), nullptr).Next;
  for (const Stage &Its : Stages)
    Its.add(B, Index);
  syncGroupBefore(Backedge, OfLanes);
}

} // namespace xteam::fuse
