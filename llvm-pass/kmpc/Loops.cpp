#include "kmpc/Loops.h"

namespace xteam::kmpc {

using omp::OMPScheduleType;

CallInst *LoopStart::fetch() const {
  for (BasicBlock *Next : successors(Call->getParent()))
    for (Instruction &I : *Next)
      if (isCall(&I, Fn::DispatchNext))
        return cast<CallInst>(&I);
  return nullptr;
}

Value *LoopStart::lastFlag() const {
  return isDynamic() ? fetch()->getArgOperand(2) : operand(3).get();
}

Value *LoopStart::lowerBound() const {
  return isDynamic() ? fetch()->getArgOperand(3) : operand(4).get();
}

Value *LoopStart::emitLastIndex(IRBuilderBase &B) const {
  return isDynamic() ? operand(4).get() : B.CreateLoad(indexType(), operand(5));
}

bool LoopStart::hasChunkOfTeamSize() const {
  Value *Size = nullptr;
  return PatternMatch::match(chunk().get(),
                             m_ZExtOrSExtOrSelf(m_Value(Size))) &&
         isCall(Size, Fn::HardwareTeamSize);
}

OMPScheduleType LoopStart::scheduleWithModifier() const {
  const auto *Code = dyn_cast<ConstantInt>(operand(2));
  return Code ? static_cast<OMPScheduleType>(Code->getZExtValue())
              : OMPScheduleType::None;
}

OMPScheduleType LoopStart::schedule() const {
  return scheduleWithModifier() & ~OMPScheduleType::MonotonicityMask;
}

static bool isLoadOf(Value *V, Value *Slot) {
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && Load->getPointerOperand()->stripPointerCasts() ==
                     Slot->stripPointerCasts();
}

/// The variable that the lower bound is copied to.
static Value *findIndex(LoopStart Start, const DominatorTree &DT) {
  Value *Lower = Start.lowerBound();
  for (StoreInst *Copy : allOf<StoreInst>(*Start->getFunction()))
    if (isLoadOf(Copy->getValueOperand(), Lower) &&
        DT.dominates(Start.Call, Copy))
      return Copy->getPointerOperand();
  return nullptr;
}

BasicBlock *exitOf(const Loop &L) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  erase_if(Exits, [](BasicBlock *Exit) {
    return isa<UnreachableInst>(Exit->getTerminator());
  });
  return Exits.size() == 1 && Exits.front()->phis().empty() ? Exits.front()
                                                            : nullptr;
}

/// The one region in `L`, if `L` passes it the lower bound as a captured value.
static CallInst *findChunkRegion(LoopStart Start, const Loop &L) {
  SmallVector<CallInst *> Regions =
      callsTo(*Start->getFunction(), Fn::Parallel);
  erase_if(Regions, [&](CallInst *Open) { return !L.contains(Open); });
  if (Regions.size() != 1 || !L.isInnermost())
    return nullptr;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Passed = nullptr;
          match(&I, m_IntToPtr(m_ZExtOrSExtOrSelf(m_Value(Passed)))) &&
          isLoadOf(Passed, Start.lowerBound()))
        return Regions.front();
  return nullptr;
}

/// Whether `L` is entered from one block, and leaves from its header.
static bool testsAtTop(const Loop &L) {
  const auto *Test = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  return L.getLoopPredecessor() && Test && Test->isConditional() &&
         Test->getSuccessor(1) == exitOf(L);
}

std::optional<LoopsOfStart>
findLoopsOf(LoopStart Start, const DominatorTree &DT, const LoopInfo &LI) {
  Value *Index =
      !Start.isDynamic() || Start.fetch() ? findIndex(Start, DT) : nullptr;
  if (!Index)
    return std::nullopt;

  const Loop *Around = LI.getLoopFor(Start->getParent());
  LoopsOfStart Found;
  for (Instruction &I : instructions(*Start->getFunction())) {
    Value *Old = nullptr;
    if (!match(&I,
               m_Store(m_Add(m_Value(Old), m_Value()), m_Specific(Index))) ||
        !isLoadOf(Old, Index) || !DT.dominates(Start.Call, &I))
      continue;
    Loop *L = LI.getLoopFor(I.getParent());
    if (!L || L == Around || !testsAtTop(*L))
      return std::nullopt;

    CallInst *ChunkRegion = findChunkRegion(Start, *L);
    Found.Indexed.push_back(
        {Index, L->getLoopPredecessor(), L->getHeader(), ChunkRegion});
    if (ChunkRegion)
      Found.OverChunks.insert(L);
    else if (L->getParentLoop() != Around)
      Found.OverChunks.insert(L->getParentLoop());
  }
  if (Found.Indexed.empty())
    return std::nullopt;
  return Found;
}

Use *CallbackLoop::teamChunk() const {
  if (isCall(Call, Fn::ForLoop))
    return nullptr;
  return &operand(isCall(Call, Fn::DistributeForLoop) ? 5 : 4);
}

Use *CallbackLoop::threadChunk() const {
  if (isCall(Call, Fn::DistributeLoop))
    return nullptr;
  return &operand(isCall(Call, Fn::DistributeForLoop) ? 6 : 5);
}

} // namespace xteam::kmpc
