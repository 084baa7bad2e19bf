// Tasks, and the constructs that libomp runs on the host.

#ifndef XTEAM_KMPC_TASKS_H
#define XTEAM_KMPC_TASKS_H

#include "kmpc/Functions.h"

namespace xteam::kmpc {

/// Returns the task, which a later call submits.
struct TaskAllocation
    : CallView<TaskAllocation, Fn::TaskAlloc, Fn::TargetTaskAlloc> {
  /// Whether it is a `nowait` region, which libomp gives to its helper threads.
  bool isDeferredTarget() const { return isCall(Call, Fn::TargetTaskAlloc); }
  Value *location() const { return operand(0); }
  Value *thread() const { return operand(1); }
  /// With the task's private variables.
  Use &bytes() const { return operand(3); }
  /// The function that the runtime calls, which calls the task's body.
  Use &entry() const { return operand(5); }

  /// Turns a deferred target task into what clang emits without `nowait`.
  void runAtOnce() const;
};

/// The global thread number, which a task's body is passed.
inline Value *threadOfTaskBody(Function &Body) { return Body.getArg(0); }

/// Returns a task's private copy of an `in_reduction` item.
struct TaskReductionCopy : CallView<TaskReductionCopy, Fn::TaskReductionCopy> {
  Value *original() const { return operand(2); }
};

/// Starts a league of teams on the host.
struct TeamsFork : CallView<TeamsFork, Fn::ForkTeams> {
  /// Null in an unfamiliar form.
  Function *region() const { return dyn_cast<Function>(operand(2)); }
  /// Takes the place of any `thread_limit` clause.
  void setThreadLimit(unsigned Threads) const;
};

/// Begins or ends a reduction on the host. The beginning returns 1 to a thread
/// that is to merge its items.
struct HostReduceCall
    : CallView<HostReduceCall, Fn::HostReduce, Fn::HostEndReduce> {
  bool begins() const { return isCall(Call, Fn::HostReduce); }
  /// Takes or releases the reduction's lock, and does nothing else.
  void emitLocking(IRBuilderBase &B) const;
};

/// Adds a lock for `critical` that all translation units share.
GlobalVariable *getCriticalLock(Module &M, StringRef Name);
void runInCritical(CallInst &Call, Value *Location, Value *Thread,
                   GlobalVariable *Lock);

} // namespace xteam::kmpc

#endif
