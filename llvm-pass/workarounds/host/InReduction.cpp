// For `in_reduction` on a target construct, clang asks libomp for a private
// copy of each item. It then maps and updates the original, which other tasks
// may be updating too.
//
// So the task is not deferred, and the thread that meets it, which may be
// updating the same storage, waits. A lock holds off other threads' targets.

#include "kmpc/Offloading.h"
#include "kmpc/Outlined.h"
#include "kmpc/Tasks.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

using kmpc::TaskAllocation;
using kmpc::TaskReductionCopy;

/// Whether the address is at most kept in a local that is never read.
static bool isIgnored(const Value *Address) {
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
static Function *findBody(TaskAllocation Task) {
  auto *Entry = dyn_cast<Function>(Task.entry());
  if (!Entry)
    return nullptr;
  for (CallInst *Call : findCalls(*Entry, kmpc::isHostTaskBody)) {
    Function *Body = Call->getCalledFunction();
    if (const auto Copies = kmpc::callsTo(*Body, Fn::TaskReductionCopy);
        !Copies.empty() && all_of(Copies, isIgnored))
      return Body;
  }
  return nullptr;
}

/// The launch, or the region's version for the host.
static bool runsRegion(const Function &Callee) {
  return kmpc::identify(&Callee) == Fn::Launch ||
         kmpc::isNamedAfterTarget(Callee);
}

/// Returns whether the task is a target task with `in_reduction`.
static bool runRegionUnderLock(TaskAllocation Task) {
  Function *Body = findBody(Task);
  const auto Runs =
      Body ? findCalls(*Body, runsRegion) : SmallVector<CallInst *>();
  if (Runs.empty())
    return false;
  for (CallInst *Run : Runs) {
    if (const auto Launch = kmpc::LaunchCall::match(Run))
      Launch->clearNoWait();
    kmpc::runInCritical(
        *Run, Task.location(), kmpc::threadOfTaskBody(*Body),
        kmpc::getCriticalLock(*Body->getParent(), ".xteam.in_reduction.lock"));
  }
  // For a section of a pointer, clang passes an address that libomp aborts on.
  for (const TaskReductionCopy Copy : TaskReductionCopy::in(*Body)) {
    Copy->replaceAllUsesWith(Copy.original());
    Copy->eraseFromParent();
  }
  return true;
}

void serialiseInReductions(Module &M) {
  for (const TaskAllocation Task : TaskAllocation::in(M)) {
    if (!runRegionUnderLock(Task))
      continue;
    if (Task.isDeferredTarget())
      Task.runAtOnce();
  }
}

} // namespace xteam::workarounds
