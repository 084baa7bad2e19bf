#include "Order.h"

#include "reduce/support/Memory.h"
#include "reduce/support/Record.h"
#include "reduce/support/Simplify.h"
#include "reduce/support/Updates.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {
namespace {

std::optional<Update> asUpdate(Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  return Store ? matchUpdate(*Store) : std::nullopt;
}

/// None unless the combiner applies one operator to each element of the item.
RecurKind operatorOf(const Reduction &R, unsigned Index) {
  Function *Combiner = createCombiner(R, Record(R, Index));
  SmallSetVector<RecurKind, 2> Operators;
  for (Instruction &I : instructions(*Combiner)) {
    if (!I.mayWriteToMemory())
      continue;
    const auto U = asUpdate(I);
    Operators.insert(U && U->source() ? U->Operator : RecurKind::None);
  }
  Combiner->eraseFromParent();
  return Operators.size() == 1 ? Operators.front() : RecurKind::None;
}

class StateFinder {
public:
  explicit StateFinder(const Kernel &K)
      : K(K), DT(K.F), LI(DT), Loops(findLoops(K.F)) {
    for (const Reduction &R : findReductions(K.F))
      for (unsigned I = 0; I < R.numItems(); ++I)
        Items[R.item(I)] = {R, operatorOf(R, I)};
  }

  bool isOnlyUpdated(Value *Variable) const {
    const auto Accesses =
        Items.contains(Variable) ? accessesOf(Variable) : std::nullopt;
    if (!Accesses)
      return false;
    const Item Of = Items.lookup(Variable);
    SmallPtrSet<const Instruction *, 8> Updating;
    for (const Access &A : *Accesses)
      if (const auto U = asUpdate(*A.User); U && U->Operator == Of.Operator)
        Updating.insert({U->Old, U->Store});
    return all_of(*Accesses, [&](const Access &A) {
      return Updating.contains(A.User) ||
             (A.Writes ? !isInLoopOf(Of.Over, A.User)
                       : readsTotal(Of, *A.User));
    });
  }

  bool hasPrivateState() const {
    const bool CarriesValue = any_of(Loops, [&](const WorkLoop &Work) {
      const Loop *L = Work.loop(LI);
      return L && !L->getHeader()->phis().empty();
    });
    return CarriesValue || any_of(instructions(K.F), [&](Instruction &I) {
             return isa<AllocaInst>(I) &&
                    (Items.contains(&I) ? !isOnlyUpdated(&I)
                                        : isWrittenInLoop(I));
           });
  }

private:
  struct Item {
    Reduction Over;
    RecurKind Operator = RecurKind::None;
  };

  bool isWrittenInLoop(Instruction &Variable) const {
    const auto Accesses = accessesOf(&Variable);
    return !Accesses || any_of(*Accesses, [&](const Access &A) {
      return A.Writes && any_of(Loops, [&](const WorkLoop &L) {
               return L.contains(A.User, LI);
             });
    });
  }

  /// A row starts and ends the reductions that it holds.
  bool isInLoopOf(const Reduction &R, const Instruction *I) const {
    return any_of(Loops, [&](const WorkLoop &L) {
      return L.contains(I, LI) && !L.contains(R.Call, LI);
    });
  }

  /// The threads of a `distribute parallel for` reduce only their team's part.
  /// That stays hidden if it goes straight into the reduction across teams.
  bool readsTotal(const Item &Of, Instruction &Read) const {
    if (!DT.dominates(Of.Over.Call, &Read))
      return false;
    if (Of.Over.scope() != Scope::Parallel || !K.ReducesPerThread)
      return true;
    return Of.Operator != RecurKind::None && isa<LoadInst>(Read) &&
           isOnlyCombined(Read, Of.Operator, [&](StoreInst &Merge) {
             return Items.lookup(objectOf(Merge.getPointerOperand()))
                        .Operator == Of.Operator;
           });
  }

  const Kernel &K;
  DominatorTree DT;
  LoopInfo LI;
  SmallVector<WorkLoop> Loops;
  SmallDenseMap<const Value *, Item> Items;
};

/// Null unless constants and the initial values of `L` decide `V`.
Constant *initialValue(Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  auto *I = dyn_cast<Instruction>(V);
  if (isa<PHINode>(V) && I->getParent() == L.getHeader())
    V = cast<PHINode>(V)->getIncomingValueForBlock(L.getLoopPreheader());
  else if (isa<CastInst, CmpInst, BinaryOperator>(V) && Depth < MaxDepth) {
    SmallVector<Constant *, 2> Operands;
    for (Value *Operand : I->operands())
      if (!Operands.emplace_back(initialValue(Operand, L, Depth + 1)))
        return nullptr;
    return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
  }
  return isa<UndefValue>(V) ? nullptr : dyn_cast<Constant>(V);
}

} // namespace

bool areOnlyUpdated(const Kernel &K, ArrayRef<Value *> Variables) {
  if (Variables.empty())
    return true;
  const StateFinder State(K);
  return all_of(Variables, [&](Value *V) { return State.isOnlyUpdated(V); });
}

void settleSchedules(Kernel &K) {
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  // A GPU starts teams in order, so one that waits for an earlier iteration
  // needs the blocks that clang would give it.
  for (const WorkLoop &Work : Loops)
    if (K.Waits && Work.level() == Level::Teams && !Work.schedule())
      Work.setSchedule({evenChunks(K.F.getContext())});
  if (none_of(Loops, [](const WorkLoop &L) { return bool(L.schedule()); }))
    return;

  // Loops that share a schedule may hand their state on, so they keep or lose
  // their schedules together.
  K.HasPrivateState = StateFinder(K).hasPrivateState();
  if (K.HasPrivateState || K.Writes || !K.Observer.empty())
    return;
  for (const WorkLoop &Work : Loops)
    Work.setSchedule({});
  for (CallInst *Again : findChunkRepeats(K.F)) {
    Again->replaceAllUsesWith(ConstantInt::getFalse(K.F.getContext()));
    Again->eraseFromParent();
  }
  simplify(K.F);
}

bool runsSeveralLoops(const Kernel &K) {
  return K.RepeatsLoop ||
         count_if(findLoops(K.F), std::mem_fn(&WorkLoop::isOuter)) > 1;
}

Reliance relianceOf(const Kernel &K, const WorkLoop &Work) {
  const Schedule Chunks = Work.schedule();
  if (!Chunks)
    return Reliance::Never;
  // Threads divide only their team's chunks into blocks, and nothing says how
  // long those are. A program that counts its teams expects one chunk for each.
  if (Work.isOuter() && !Chunks.OfTeams && isEven(Chunks.OfThreads))
    return K.HasPrivateState ? Reliance::InFixedLaunch : Reliance::InOneTeam;
  // In any launch, the same iteration of two loops goes to the same team.
  const bool PairsLoops = Chunks.OfTeams && runsSeveralLoops(K);
  return K.HasPrivateState || K.Waits || !K.Observer.empty() || PairsLoops ||
                 mayExceedOne(Chunks.OfTeams) || mayExceedOne(Chunks.OfThreads)
             ? Reliance::Always
             : Reliance::InFixedLaunch;
}

SmallPtrSet<const BasicBlock *, 4> findBlocksOfFirstIteration(const Loop &L) {
  SmallPtrSet<const BasicBlock *, 4> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Test || !Test->isConditional())
      continue;
    if (const auto *Truth = dyn_cast_or_null<ConstantInt>(
            initialValue(Test->getCondition(), L)))
      if (BasicBlock *Taken = Test->getSuccessor(Truth->isZero());
          Taken->getSinglePredecessor() && L.contains(Taken))
        Blocks.insert(Taken);
  }
  return Blocks;
}

} // namespace xteam
