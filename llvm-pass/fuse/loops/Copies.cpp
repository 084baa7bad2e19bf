#include "fuse/loops/Copies.h"

#include "fuse/model/Deferred.h"
#include "support/Emit.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::fuse {

BodyCopier::BodyCopier(IRBuilderBase &B, const LoopNest &Nest,
                       const LoopBody &Body)
    : B(B), Nest(Nest), Body(Body) {
  for (Instruction *I : Body.Invariant)
    Hoisted[I] = copyWith(I, [&](Value *V) { return invariant(V); });
}

Value *BodyCopier::copyWith(Instruction *I,
                            function_ref<Value *(Value *)> Replace) {
  Instruction *Copy = I->clone();
  for (Use &Operand : Copy->operands())
    Operand.set(Replace(Operand));
  Copy->insertBefore(B.GetInsertPoint());
  return Copy;
}

Value *BodyCopier::valueAt(Value *V, const Replacements &With) {
  for (auto [Old, New] : With)
    if (V == Old)
      return B.CreateZExtOrTrunc(New, V->getType());
  auto *I = dyn_cast<Instruction>(V);
  if (!Body.Early.contains(I))
    return invariant(V);
  return copyWith(I, [&](Value *Part) { return valueAt(Part, With); });
}

void BodyCopier::beginLoop(function_ref<Value *()> Test) {
  BasicBlock *Before = B.GetInsertBlock();
  After = Before->splitBasicBlock(B.GetInsertPoint());
  Header =
      BasicBlock::Create(B.getContext(), "tiles", After->getParent(), After);
  auto *Top =
      BasicBlock::Create(B.getContext(), "tile", After->getParent(), After);
  Before->getTerminator()->setSuccessor(0, Header);
  B.SetInsertPoint(Header);
  B.CreateCondBr(Test(), Top, After);
  B.SetInsertPoint(Top);
  Backedge = EndOfTop = B.CreateBr(Header);
  Copies.clear();
  goToTop();
}

void BodyCopier::appendCopy(const Replacements &With) {
  ValueToValueMapTy &Map = Copies.emplace_back();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : Body.Blocks) {
    Blocks.push_back(CloneBasicBlock(Block, Map));
    Blocks.back()->insertInto(After->getParent(), After);
    Map[Block] = Blocks.back();
  }
  auto Replace = [&](Value *Old, Value *New) {
    cast<Instruction>(Map[Old])->eraseFromParent();
    Map[Old] = New;
  };
  Replace(Nest.More, B.getTrue());
  // These casts are also the copies of values that would have moved up.
  for (auto [Old, New] : With)
    Replace(Old, B.Insert(CastInst::CreateIntegerCast(New, Old->getType(),
                                                      /*isSigned=*/false)));
  for (Instruction *I : Body.Invariant)
    Replace(I, invariant(I));
  remapInstructionsInBlocks(Blocks, Map);
  // Tiles run only where these are skipped.
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : make_early_inc_range(*Block))
      if (PendingAtomic::match(I))
        I.eraseFromParent();

  BasicBlock *Entry = Blocks.front();
  BasicBlock *Latch = Entry->getSinglePredecessor();
  Instruction *Test = Entry->getTerminator();
  ReplaceInstWithInst(Test, BranchInst::Create(Test->getSuccessor(0)));
  Backedge->replaceSuccessorWith(Header, Entry);
  Backedge = Latch->getTerminator();
  Backedge->replaceSuccessorWith(Entry, Header);
  Backedge->setMetadata(LLVMContext::MD_loop, nullptr);
}

void BodyCopier::moveUp(Instruction *I) {
  for (const size_t Iteration : seq(Copies.size())) {
    Instruction *Copy = copyOf(I, Iteration);
    if (!Body.Guards.contains(I)) {
      Copy->moveBefore(EndOfTop->getIterator());
      // Its attributes may have held only behind a branch.
      if (!Copy->mayReadOrWriteMemory())
        Copy->dropUBImplyingAttrsAndMetadata();
      continue;
    }
    auto [Condition, RunsIf] = Body.Guards.at(I);
    if (Value *Own = Copies[Iteration].lookup(Condition))
      Condition = Own;
    goToTop();
    Copy->replaceAllUsesWith(emitChoice(
        B, RunsIf ? Condition : B.CreateNot(Condition),
        [&] { return B.Insert(Copy->clone()); },
        [&] { return PoisonValue::get(Copy->getType()); }));
    Copy->eraseFromParent();
  }
}

void BodyCopier::endLoop() {
  forbidReordering(*Backedge);
  goToTop();
  // Without this barrier, LLVM would sink each load to its first use.
  if (Body.EarlyBytes != 0)
    B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                                "~{memory}", /*hasSideEffects=*/true))
        ->setDoesNotThrow();
  B.SetInsertPoint(&After->front());
}

} // namespace xteam::fuse
