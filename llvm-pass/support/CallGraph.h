// Which functions of a module may run during a call of another.

#ifndef XTEAM_SUPPORT_CALLGRAPH_H
#define XTEAM_SUPPORT_CALLGRAPH_H

#include "LLVM.h"

namespace xteam {

using FunctionSet = SetVector<Function *>;

/// `Roots`, and transitively the functions that they name in those operands
/// that `Follows` accepts.
FunctionSet
findReached(ArrayRef<Function *> Roots,
            function_ref<bool(const Use &, const Function &)> Follows);

/// `Root` and all that it calls or names, as it names a parallel region.
FunctionSet findReached(Function &Root);

/// `Roots` and what their own thread calls directly: no parallel region or
/// task, and nothing in the runtime.
FunctionSet findCalled(ArrayRef<Function *> Roots);

/// `Root` and all that call or name it.
FunctionSet findUsers(Function &Root);

/// Whether the program could call `F` through a pointer.
bool hasAddressInUse(const Function &F);

/// As findReached, but a call through a pointer leads to all functions that
/// have its type and whose address is in use.
class WholeCallGraph {
public:
  explicit WholeCallGraph(Module &M);

  /// Holds `Start` only if that is recursive.
  FunctionSet from(Function &Start);
  bool isRecursive(Function &F) { return from(F).contains(&F); }

  /// What `Call`, which goes through a pointer, may run.
  ArrayRef<Function *> targetsOf(const CallBase &Call) {
    return Addressed[Call.getFunctionType()];
  }

private:
  const FunctionSet &successorsOf(Function &F);

  DenseMap<Type *, std::vector<Function *>> Addressed;
  DenseMap<Function *, FunctionSet> Successors;
};

} // namespace xteam

#endif
