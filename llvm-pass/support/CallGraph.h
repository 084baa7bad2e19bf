// Which functions of a module may run during a call of another.

#ifndef XTEAM_SUPPORT_CALLGRAPH_H
#define XTEAM_SUPPORT_CALLGRAPH_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace xteam {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// `Roots`, and transitively the functions that they name in those operands
/// that `Follows` accepts.
FunctionSet
findReached(llvm::ArrayRef<llvm::Function *> Roots,
            llvm::function_ref<bool(const llvm::Use &, const llvm::Function &)>
                Follows);

/// `Root` and all that it calls or names, as it names a parallel region.
FunctionSet findReached(llvm::Function &Root);

/// `Roots` and what their own thread calls directly: no parallel region or
/// task, and nothing in the runtime.
FunctionSet findCalled(llvm::ArrayRef<llvm::Function *> Roots);

/// `Root` and all that call or name it.
FunctionSet findUsers(llvm::Function &Root);

/// Whether the program could call `F` through a pointer.
bool hasAddressInUse(const llvm::Function &F);

/// As findReached, but a call through a pointer leads to all functions that
/// have its type and whose address is in use.
class WholeCallGraph {
public:
  explicit WholeCallGraph(llvm::Module &M);

  /// Holds `Start` only if that is recursive.
  FunctionSet from(llvm::Function &Start);
  bool isRecursive(llvm::Function &F) { return from(F).contains(&F); }

  /// What `Call`, which goes through a pointer, may run.
  llvm::ArrayRef<llvm::Function *> targetsOf(const llvm::CallBase &Call) {
    return Addressed[Call.getFunctionType()];
  }

private:
  const FunctionSet &successorsOf(llvm::Function &F);

  llvm::DenseMap<llvm::Type *, std::vector<llvm::Function *>> Addressed;
  llvm::DenseMap<llvm::Function *, FunctionSet> Successors;
};

} // namespace xteam

#endif
