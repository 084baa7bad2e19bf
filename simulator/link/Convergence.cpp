// Lanes run as separate fibers, so the engine must be told which of them would
// execute a wave operation together. Before each such operation a thread writes
// its path: for each call and loop that it is inside, the place in program
// order, and for a loop also the iteration. Lanes with equal paths are
// together, and those with the least path go first, because the others may wait
// for them.

#include "Steps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace xteam::sim {

/// The address that `I` reads, if a spin loop could be made of it.
static Value *polledAddress(Instruction &I) {
  if (I.use_empty())
    return nullptr;
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Value *Address = Load->getPointerOperand();
    return Load->isSimple() || isa<AllocaInst>(getUnderlyingObject(Address))
               ? nullptr
               : Address;
  }
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(0) : nullptr;
}

static void addPolls(Function &F, const LoopInfo &Loops) {
  SmallSetVector<BasicBlock *, 4> SpinExits;
  for (Instruction &I : instructions(F)) {
    Value *Address = polledAddress(I);
    if (!Address)
      continue;
    IRBuilder<> B(I.getNextNode());
    callEngine(B, "poll", B.getVoidTy(),
               {Address, B.getInt64(F.getDataLayout().getTypeStoreSize(
                             I.getAccessType()))});
    if (const Loop *Spin = Loops.getLoopFor(I.getParent())) {
      SmallVector<BasicBlock *> Exits;
      Spin->getExitBlocks(Exits);
      SpinExits.insert_range(Exits);
    }
  }
  // In lock step, a lane that has taken a lock cannot run ahead and free it
  // while its neighbours still spin.
  if (F.getParent()->getTargetTriple().isAMDGPU())
    for (BasicBlock *Exit : SpinExits) {
      IRBuilder<> B(Exit, Exit->getFirstInsertionPt());
      callEngine(B, "reconverge", B.getVoidTy());
    }
}

/// Whether the engine may compare the paths of threads that call `F`.
static bool needsPath(const Function &F) {
  switch (F.getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
    return F.getName() == "sim.poll" || F.getName() == "sim.reconverge";
  case Intrinsic::amdgcn_s_sleep:
  case Intrinsic::nvvm_nanosleep:
  case Intrinsic::nvvm_activemask:
    return true;
  default:
    return F.isConvergent() && F.getParent()->getTargetTriple().isAMDGPU();
  }
}

namespace {

/// The calls that may lead to a function that needs a path.
class SiteFinder {
public:
  explicit SiteFinder(Module &M) {
    for (Instruction *I : instructionsOf(M))
      if (auto *Call = dyn_cast<CallInst>(I))
        (Call->getCalledFunction() ? Callers[Call->getCalledFunction()]
                                   : IndirectCalls)
            .push_back(Call);
    for (Function &F : M)
      if (needsPath(F))
        Reached.insert(&F);
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to the set.
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const Function *F = Reached[Next];
      addSites(Callers.lookup(F));
      if (F->hasAddressTaken())
        addSites(std::exchange(IndirectCalls, {}));
    }
  }

  bool hasSites(Function &F) const { return Reached.contains(&F); }
  bool isSite(const Instruction &I) const { return Sites.contains(&I); }

private:
  void addSites(ArrayRef<CallInst *> Calls) {
    for (CallInst *Call : Calls) {
      Sites.insert(Call);
      Reached.insert(Call->getFunction());
    }
  }

  DenseMap<const Function *, SmallVector<CallInst *>> Callers;
  SmallVector<CallInst *> IndirectCalls;
  SetVector<Function *> Reached;
  DenseSet<const Instruction *> Sites;
};

} // namespace

static Value *countIterations(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  IRBuilder<> B(Header, Header->begin());
  PHINode *Count = B.CreatePHI(B.getInt32Ty(), 2);
  B.SetInsertPoint(Header->getFirstInsertionPt());
  Value *Next = B.CreateAdd(Count, B.getInt32(1));
  for (BasicBlock *From : predecessors(Header))
    Count->addIncoming(L.contains(From) ? Next : B.getInt32(0), From);
  return Count;
}

static void writePaths(Function &F, const SiteFinder &Finder) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  // Reverse post-order puts a loop's header after all that leads to the loop,
  // and before all that follows it.
  DenseMap<const Value *, uint32_t> Places;
  SmallVector<Instruction *> Sites;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Places.try_emplace(Block, Places.size());
    for (Instruction &I : *Block)
      if (Finder.isSite(I)) {
        Places.try_emplace(&I, Places.size());
        Sites.push_back(&I);
      }
  }

  IRBuilder<> B(&F.getEntryBlock(), bodyStart(F));
  Value *PathEnd = registerAddress(B, offsetof(Registers, PathEnd));
  Value *CallersEnd = B.CreateLoad(B.getPtrTy(), PathEnd);
  DenseMap<const Loop *, Value *> Iterations;
  for (Instruction *Site : Sites) {
    SmallVector<Value *> Reversed = {B.getInt32(Places[Site])};
    for (const Loop *L = Loops.getLoopFor(Site->getParent()); L;
         L = L->getParentLoop()) {
      Value *&Iteration = Iterations[L];
      if (!Iteration)
        Iteration = countIterations(*L);
      Reversed.append({Iteration, B.getInt32(Places[L->getHeader()])});
    }
    B.SetInsertPoint(Site);
    Value *End = CallersEnd;
    for (Value *Step : reverse(Reversed)) {
      B.CreateStore(Step, End);
      End = B.CreatePtrAdd(End, B.getInt64(sizeof(uint32_t)));
    }
    B.CreateStore(End, PathEnd);
  }
}

void trackConvergence(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration())
      addPolls(F, LoopInfo(DominatorTree(F)));
  // NVIDIA's other wave operations name their lanes.
  if (M.getTargetTriple().isNVPTX() &&
      !Intrinsic::getDeclarationIfExists(&M, Intrinsic::nvvm_activemask))
    return;
  const SiteFinder Finder(M);
  for (Function &F : M)
    if (!F.isDeclaration() && Finder.hasSites(F))
      writePaths(F, Finder);
}

} // namespace xteam::sim
