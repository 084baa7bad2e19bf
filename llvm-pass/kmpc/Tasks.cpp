#include "kmpc/Tasks.h"

namespace xteam::kmpc {

void TaskAllocation::runAtOnce() const {
  assert(isDeferredTarget() && "only a target task is handed to a helper");
  Value *Location = location(), *Thread = thread();
  auto *Entry = cast<Function>(entry());
  IRBuilder<> B(Call);
  // The last argument is the device.
  CallInst *Task = emitCall(B, Fn::TaskAlloc, Call->getType(),
                            SmallVector<Value *>(drop_end(Call->args())));
  Call->replaceAllUsesWith(Task);
  Call->eraseFromParent();

  for (User *U : SmallVector<User *>(Task->users())) {
    if (!isCall(U, {Fn::Task, Fn::TaskWithDependences}))
      continue;
    auto *Submit = cast<CallInst>(U);
    B.SetInsertPoint(Submit);
    if (isCall(Submit, Fn::TaskWithDependences)) {
      // The dependences follow the location, the thread and the task.
      SmallVector<Value *> Args = {Location, Thread};
      append_range(Args, drop_begin(Submit->args(), 3));
      Args.push_back(/*HasNoWait=*/B.getInt32(0));
      emitCall(B, Fn::AwaitDependences, B.getVoidTy(), Args);
    }
    emitCall(B, Fn::TaskBeginAtOnce, B.getVoidTy(), {Location, Thread, Task});
    Submit->replaceAllUsesWith(B.CreateCall(Entry, {Thread, Task}));
    emitCall(B, Fn::TaskEndAtOnce, B.getVoidTy(), {Location, Thread, Task});
    Submit->eraseFromParent();
  }
}

/// The call before a fork that passes its clauses, if it has any.
static CallInst *findClauses(CallInst &Fork) {
  for (Instruction &I :
       reverse(make_range(Fork.getParent()->begin(), Fork.getIterator()))) {
    if (isCall(&I, Fn::ForkTeams))
      break;
    if (isCall(&I, Fn::PushTeams))
      return cast<CallInst>(&I);
  }
  return nullptr;
}

void TeamsFork::setThreadLimit(unsigned Threads) const {
  IRBuilder<> B(Call);
  if (CallInst *Clauses = findClauses(*Call))
    return Clauses->setArgOperand(Clauses->arg_size() - 1, B.getInt32(Threads));
  Value *Location = operand(0);
  emitCall(B, Fn::PushTeams, B.getVoidTy(),
           {Location, emitGlobalThreadNumber(B, Location),
            /*NumTeams=*/B.getInt32(0), B.getInt32(Threads)});
}

void HostReduceCall::emitLocking(IRBuilderBase &B) const {
  emitCall(B, begins() ? Fn::Critical : Fn::EndCritical, B.getVoidTy(),
           {/*Location=*/operand(0), /*Thread=*/operand(1),
            /*Lock=*/operand(Call->arg_size() - 1)});
}

GlobalVariable *getCriticalLock(Module &M, StringRef Name) {
  auto *Words = ArrayType::get(Type::getInt32Ty(M.getContext()), 8);
  GlobalVariable *Lock = M.getOrInsertGlobal(Name, Words);
  Lock->setInitializer(Constant::getNullValue(Words));
  Lock->setLinkage(GlobalValue::CommonLinkage);
  Lock->setAlignment(Align::Of<void *>());
  return Lock;
}

void runInCritical(CallInst &Call, Value *Location, Value *Thread,
                   GlobalVariable *Lock) {
  IRBuilder<> B(&Call);
  emitCall(B, Fn::Critical, B.getVoidTy(), {Location, Thread, Lock});
  B.SetInsertPoint(Call.getNextNode());
  emitCall(B, Fn::EndCritical, B.getVoidTy(), {Location, Thread, Lock});
}

} // namespace xteam::kmpc
