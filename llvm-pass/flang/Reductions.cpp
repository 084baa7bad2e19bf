// Mends the identities of flang's reductions, and supplies a clause that
// `teams` lacks, as the clang plugin does for C.

#include "flang/Passes.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Kernel.h"
#include "repair/Repair.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace xteam::flang {

/// The loop that starts an array is followed by the code for the next items.
static bool startsPrivateCopies(const BasicBlock &Block) {
  const BasicBlock *Named = Block.getName().starts_with("omp.region.cont")
                                ? Block.getSinglePredecessor()
                                : &Block;
  return Block.getName().starts_with("omp.reduction.init") ||
         (Named && Named->getName().starts_with("omp.reduction.neutral"));
}

/// Flang starts the private copies of `min` and `max` from the largest finite
/// number, which then wins over infinite values.
static void startExtremesAtInfinity(Module &M) {
  // Only these reductions become the intrinsics. Their flags say whether the
  // program may hold infinities.
  const auto IsIdentity = [&](const ConstantFP &Start) {
    const Function *Combiner = Intrinsic::getDeclarationIfExists(
        &M, Start.isNegative() ? Intrinsic::maxnum : Intrinsic::minnum,
        Start.getType());
    return Start.getValueAPF().isLargest() && Combiner &&
           none_of(Combiner->users(), [](const User *Call) {
             return cast<Instruction>(Call)->hasNoInfs();
           });
  };
  for (Function &F : M)
    for (BasicBlock &Block : F) {
      if (!startsPrivateCopies(Block))
        continue;
      for (Instruction &I : make_filter_range(Block, IsaPred<StoreInst>))
        if (const auto *Start = dyn_cast<ConstantFP>(I.getOperand(0));
            Start && IsIdentity(*Start))
          I.setOperand(0, ConstantFP::getInfinity(Start->getType(),
                                                  Start->isNegative()));
    }
}

namespace {

/// A scalar in the reduction of a parallel loop.
struct Item {
  AllocaInst *Private;
  Value *Identity, *Original;
};

/// Positions of the arguments of the reduction within a team.
enum ReduceArgument : unsigned {
  BytesArgument = 1,
  ListArgument,
  ShuffleArgument,
  GatherArgument
};

} // namespace

static CallInst *onlyUse(Function &F) {
  return F.hasOneUse() ? dyn_cast<CallInst>(F.user_back()) : nullptr;
}

/// Whether the loop in `Distribute` is all that its teams do, and they do not
/// reduce. Nothing can then read a result or tell one team's item from
/// another's.
static bool isAloneInTeams(Function &Distribute) {
  CallInst *Entry = onlyUse(Distribute);
  CallInst *Fork = Entry ? onlyUse(*Entry->getFunction()) : nullptr;
  if (!Fork || !repair::findEnvironment(Distribute) ||
      callsTo(Distribute, "__kmpc_distribute_for_static_loop").empty() ||
      !callsTo(*Entry->getFunction(), "__kmpc_nvptx_teams_reduce").empty() ||
      !callsTo(*Entry->getFunction(), "omp_get_team_num").empty())
    return false;
  for (Instruction &I : instructions(Fork->getFunction()))
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && &I != Fork &&
        calleeName(I) != "__kmpc_global_thread_num")
      return false;
  for (BasicBlock *Block : depth_first(Fork->getParent()))
    for (Instruction &I : *Block)
      if (I.mayWriteToMemory() && !I.isLifetimeStartOrEnd() &&
          (Block != Fork->getParent() || Fork->comesBefore(&I)))
        return false;
  return true;
}

/// Empty unless `Merge` has one store for each item, and all are scalars.
static SmallVector<Item> findScalars(CallInst &Reduce, BasicBlock &Merge) {
  const SmallVector<StoreInst *> Listed =
      repair::storesIntoList(Reduce, ListArgument);
  const auto Results = to_vector(
      make_pointer_range(make_filter_range(Merge, IsaPred<StoreInst>)));
  if (Listed.size() != Results.size() ||
      Merge.getSingleSuccessor() !=
          Reduce.getParent()->getTerminator()->getSuccessor(1))
    return {};
  SmallVector<Item> Items;
  for (auto [Entry, Result] : zip(Listed, Results)) {
    Item Found{repair::storedLocal(*Entry), nullptr, Result->getOperand(1)};
    for (Instruction &I : instructions(Reduce.getFunction()))
      if (auto *Start = dyn_cast<StoreInst>(&I);
          Start && startsPrivateCopies(*I.getParent()) &&
          Start->getPointerOperand()->stripPointerCasts() == Found.Private)
        Found.Identity = Start->getValueOperand();
    if (!isa_and_nonnull<Constant>(Found.Identity) ||
        Found.Identity->getType() != Result->getOperand(0)->getType())
      return {};
    Items.push_back(Found);
  }
  return Items;
}

/// Emits what flang would for the clause on `teams`:
///
///   Team = Identity;
///   if (parallel_reduce(Private)) Team += Private;
///   if (teams_reduce(Team)) Original += Team;
static void reduceAcrossTeams(CallInst &Reduce, BasicBlock &Merge,
                              ArrayRef<Item> Items) {
  constexpr unsigned Records = 1024;
  Function &F = *Reduce.getFunction();
  Module &M = *F.getParent();
  ValueToValueMapTy Clones;
  BasicBlock *TeamsMerge = CloneBasicBlock(&Merge, Clones, ".teams", &F);
  remapInstructionsInBlocks(TeamsMerge, Clones);
  BasicBlock *Between = Merge.getSingleSuccessor();
  BasicBlock *Done = Between->splitBasicBlock(Between->begin());
  TeamsMerge->getTerminator()->setSuccessor(0, Done);
  Between->getTerminator()->eraseFromParent();

  IRBuilder<> Start(&F.getEntryBlock(), F.getEntryBlock().begin()), B(Between);
  B.SetCurrentDebugLocation(Reduce.getDebugLoc());
  const auto AddLocal = [&](Type *Kind) {
    return Start.CreateAddrSpaceCast(Start.CreateAlloca(Kind), B.getPtrTy());
  };
  auto *ListType = ArrayType::get(B.getPtrTy(), Items.size());
  Value *List = AddLocal(ListType);
  for (auto [Index, Scalar] : enumerate(Items)) {
    Value *Team = AddLocal(Scalar.Private->getAllocatedType());
    IRBuilder<>(F.getEntryBlock().getTerminator())
        .CreateStore(Scalar.Identity, Team);
    for (Instruction &I : Merge)
      I.replaceUsesOfWith(Scalar.Original, Team);
    for (Instruction &I : *TeamsMerge)
      if (isa<LoadInst>(I) &&
          I.getOperand(0)->stripPointerCasts() == Scalar.Private)
        I.setOperand(0, Team);
    B.CreateStore(Team, B.CreateConstInBoundsGEP2_64(ListType, List, 0, Index));
  }

  Value *Buffer = B.CreateCall(
      M.getOrInsertFunction("__kmpc_reduction_get_fixed_buffer", B.getPtrTy()));
  SmallVector<Value *> Arguments = {Reduce.getArgOperand(0),
                                    Buffer,
                                    B.getInt32(Records),
                                    Reduce.getArgOperand(BytesArgument),
                                    List,
                                    Reduce.getArgOperand(ShuffleArgument)};
  // xteam-repair makes all five other helpers anew from the shuffle helper.
  Arguments.append(5, Reduce.getArgOperand(GatherArgument));
  const auto Types = map_to_vector(Arguments, std::mem_fn(&Value::getType));
  Value *IsLast = B.CreateCall(
      M.getOrInsertFunction("__kmpc_nvptx_teams_reduce_nowait_v2",
                            FunctionType::get(B.getInt32Ty(), Types, false)),
      Arguments);
  B.CreateCondBr(B.CreateICmpEQ(IsLast, B.getInt32(1)), TeamsMerge, Done);
  writeField(*repair::findEnvironment(F), ReductionRecordsField, Records);
}

PreservedAnalyses MendReductionsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isFromFlang(M))
    return PreservedAnalyses::all();
  startExtremesAtInfinity(M);
  for (CallInst *Reduce :
       repair::allCallsTo(M, "__kmpc_nvptx_parallel_reduce_nowait_v2")) {
    Function &F = *Reduce->getFunction();
    if (!isAloneInTeams(F) || !callsTo(F, "__kmpc_nvptx_teams_reduce").empty())
      continue;
    BasicBlock &Merge = *Reduce->getParent()->getTerminator()->getSuccessor(0);
    if (const SmallVector<Item> Items = findScalars(*Reduce, Merge);
        !Items.empty())
      reduceAcrossTeams(*Reduce, Merge, Items);
  }
  return PreservedAnalyses::none();
}

} // namespace xteam::flang
