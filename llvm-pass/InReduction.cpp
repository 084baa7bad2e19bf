#include "InReduction.h"

#include "CallByName.h"
#include "reduce/support/Calls.h"
#include "repair/Repair.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {
namespace {

/// Arguments of the calls that allocate a task.
constexpr unsigned LocationOperand = 0, ThreadOperand = 1, EntryOperand = 5;
constexpr StringLiteral FindCopy = "__kmpc_task_reduction_get_th_data";

/// Whether the address is at most kept in a local that is never read.
bool isIgnored(const Value *Address) {
  return all_of(Address->users(), [](const User *U) {
    if (isa<GetElementPtrInst>(U))
      return isIgnored(U);
    const auto *Store = dyn_cast<StoreInst>(U);
    return Store && isa<AllocaInst>(Store->getPointerOperand()) &&
           Store->getPointerOperand()->hasOneUse();
  });
}

/// The function that holds the task's code, if the task has private copies and
/// ignores them all.
Function *findBody(CallInst &Allocation) {
  auto *Entry = dyn_cast<Function>(Allocation.getArgOperand(EntryOperand));
  if (!Entry)
    return nullptr;
  for (CallInst *Call : callsTo(*Entry, ".omp_outlined.")) {
    Function *Body = Call->getCalledFunction();
    if (const auto Copies = callsTo(*Body, FindCopy);
        !Copies.empty() && all_of(Copies, isIgnored))
      return Body;
  }
  return nullptr;
}

/// The launch, and the call of the region's host version.
SmallVector<CallBase *> findRuns(Function &Body) {
  SmallVector<CallBase *> Runs;
  for (Instruction &I : instructions(Body))
    if (isa<CallInst>(I) && (calleeName(I) == "__tgt_target_kernel" ||
                             calleeName(I).starts_with("__omp_offloading_")))
      Runs.push_back(cast<CallBase>(&I));
  return Runs;
}

/// Has libomptarget wait for the kernel.
void clearNoWait(CallBase &Launch) {
  constexpr unsigned ArgumentsOperand = 5, FlagsOffset = 64;
  IRBuilder<> B(&Launch);
  Value *Flags = B.CreateConstInBoundsGEP1_64(
      B.getInt8Ty(), Launch.getArgOperand(ArgumentsOperand), FlagsOffset);
  B.CreateStore(B.CreateAnd(B.CreateLoad(B.getInt64Ty(), Flags), ~uint64_t{1}),
                Flags);
}

void runUnderLock(CallBase &Run, Value *Location) {
  Module &M = *Run.getModule();
  IRBuilder<> B(&Run);
  // As clang makes the lock of a named `critical`.
  auto *LockType = ArrayType::get(B.getInt32Ty(), 8);
  GlobalVariable *Lock =
      M.getOrInsertGlobal(".xteam.in_reduction.lock", LockType);
  Lock->setInitializer(Constant::getNullValue(LockType));
  Lock->setLinkage(GlobalValue::CommonLinkage);
  Lock->setAlignment(Align(8));

  Value *const Args[] = {Location, Run.getFunction()->getArg(0), Lock};
  callByName(B, "__kmpc_critical", B.getVoidTy(), Args);
  B.SetInsertPoint(Run.getNextNode());
  callByName(B, "__kmpc_end_critical", B.getVoidTy(), Args);
}

/// Emits what clang does for a target construct without `nowait`.
void runAtOnce(CallInst &Allocation) {
  Value *Location = Allocation.getArgOperand(LocationOperand);
  Value *Thread = Allocation.getArgOperand(ThreadOperand);
  auto *Entry = cast<Function>(Allocation.getArgOperand(EntryOperand));
  IRBuilder<> B(&Allocation);
  // The last argument, the device, makes it a task for the helper threads.
  CallInst *Task =
      callByName(B, "__kmpc_omp_task_alloc", Allocation.getType(),
                 SmallVector<Value *>(drop_end(Allocation.args())));
  Allocation.replaceAllUsesWith(Task);
  Allocation.eraseFromParent();

  for (User *U : SmallVector<User *>(Task->users())) {
    auto *Submit = dyn_cast<CallInst>(U);
    const StringRef Name = Submit ? calleeName(*Submit) : "";
    const bool HasDependences = Name == "__kmpc_omp_task_with_deps";
    if (!HasDependences && Name != "__kmpc_omp_task")
      continue;
    B.SetInsertPoint(Submit);
    if (HasDependences) {
      SmallVector<Value *> Args = {Location, Thread};
      append_range(Args, drop_begin(Submit->args(), 3));
      Args.push_back(/*HasNoWait=*/B.getInt32(0));
      callByName(B, "__kmpc_omp_taskwait_deps_51", B.getVoidTy(), Args);
    }
    callByName(B, "__kmpc_omp_task_begin_if0", B.getVoidTy(),
               {Location, Thread, Task});
    Submit->replaceAllUsesWith(B.CreateCall(Entry, {Thread, Task}));
    callByName(B, "__kmpc_omp_task_complete_if0", B.getVoidTy(),
               {Location, Thread, Task});
    Submit->eraseFromParent();
  }
}

/// Returns whether the task is a target task with `in_reduction`.
bool mendBody(CallInst &Allocation) {
  Function *Body = findBody(Allocation);
  const auto Runs = Body ? findRuns(*Body) : SmallVector<CallBase *>();
  if (Runs.empty())
    return false;
  for (CallBase *Run : Runs) {
    if (calleeName(*Run) == "__tgt_target_kernel")
      clearNoWait(*Run);
    runUnderLock(*Run, Allocation.getArgOperand(LocationOperand));
  }
  // For a section of a pointer, clang passes an address that libomp aborts on.
  for (CallInst *Copy : callsTo(*Body, FindCopy)) {
    Copy->replaceAllUsesWith(Copy->getArgOperand(2));
    Copy->eraseFromParent();
  }
  return true;
}

} // namespace

PreservedAnalyses InReductionPass::run(Module &M, ModuleAnalysisManager &) {
  if (M.getTargetTriple().isGPU() || !M.getFunction(FindCopy))
    return PreservedAnalyses::all();
  for (CallInst *Allocation : repair::allCallsTo(M, "__kmpc_omp_task_alloc"))
    mendBody(*Allocation);
  for (CallInst *Allocation :
       repair::allCallsTo(M, "__kmpc_omp_target_task_alloc"))
    if (mendBody(*Allocation))
      runAtOnce(*Allocation);
  return PreservedAnalyses::none();
}

} // namespace xteam
