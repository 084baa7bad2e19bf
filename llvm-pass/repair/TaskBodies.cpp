// The runtime would call a task's body through a pointer, and the body calls
// the runtime. NVIDIA's linker takes that for recursion and cannot size the
// stack. This passes the body to the calls that run a task, which are inlined.

#include "repair/Repair.h"

#include "llvm/IR/Module.h"

using namespace llvm;

static void passBody(CallInst &Run, Value *Body) {
  SmallVector<Value *> Arguments = {Body};
  append_range(Arguments, Run.args());
  const SmallVector<Type *> Types(
      map_range(Arguments, [](Value *V) { return V->getType(); }));
  Run.replaceAllUsesWith(IRBuilder<>(&Run).CreateCall(
      Run.getModule()->getOrInsertFunction(
          (xteam::calleeName(Run) + "_with_body").str(),
          FunctionType::get(Run.getType(), Types, /*isVarArg=*/false)),
      Arguments));
  Run.eraseFromParent();
}

bool xteam::repair::callTasksDirectly(Module &M) {
  constexpr unsigned BodyArgument = 5;
  bool Changed = false;
  for (CallInst *Creation : allCallsTo(M, "__kmpc_omp_task_alloc")) {
    Use &Body = Creation->getArgOperandUse(BodyArgument);
    if (isa<ConstantPointerNull>(Body))
      continue;
    for (User *U : to_vector(Creation->users()))
      if (is_contained({"__kmpc_omp_task", "__kmpc_omp_task_with_deps",
                        "__kmpc_omp_task_complete_if0", "__kmpc_taskloop",
                        "__kmpc_taskloop_5"},
                       calleeName(*cast<Instruction>(U))))
        passBody(*cast<CallInst>(U), Body);
    Body.set(Constant::getNullValue(Body->getType()));
    Changed = true;
  }
  return Changed;
}
