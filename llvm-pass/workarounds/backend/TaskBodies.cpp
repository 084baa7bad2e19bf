// The runtime would call a task's body through a pointer, and the body calls
// the runtime. NVIDIA's linker takes that for recursion and cannot size the
// stack. This passes the body to the calls that run a task, which are inlined.

#include "kmpc/Tasks.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// The runtime has a second form of each such function, which takes the body.
static void passBody(CallInst &Run, Value *Body) {
  SmallVector<Value *> Args = {Body};
  append_range(Args, Run.args());
  const auto Types = map_to_vector(Args, std::mem_fn(&Value::getType));
  Run.replaceAllUsesWith(IRBuilder<>(&Run).CreateCall(
      Run.getModule()->getOrInsertFunction(
          (calleeName(Run) + "_with_body").str(),
          FunctionType::get(Run.getType(), Types, /*isVarArg=*/false)),
      Args));
  Run.eraseFromParent();
}

void callTasksDirectly(Module &M) {
  for (const kmpc::TaskAllocation Task : kmpc::TaskAllocation::in(M)) {
    Use &Body = Task.entry();
    if (Task.isDeferredTarget() || isa<ConstantPointerNull>(Body))
      continue;
    for (User *U : to_vector(Task->users()))
      if (kmpc::isCall(U, {Fn::Task, Fn::TaskWithDependences, Fn::TaskEndAtOnce,
                           Fn::Taskloop}))
        passBody(*cast<CallInst>(U), Body);
    Body.set(Constant::getNullValue(Body->getType()));
  }
}

} // namespace xteam::workarounds
