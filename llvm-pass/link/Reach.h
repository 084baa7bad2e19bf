// Which functions of a module may run during a call of another.

#ifndef XTEAM_PASS_LINK_REACH_H
#define XTEAM_PASS_LINK_REACH_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace xteam {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Whether `F` is one of the runtime's that are inlined at the link. Through a
/// pointer, they call only functions that they are passed.
bool isInlinedRuntime(const llvm::Function &F);

/// Whether the program could call `F` through a pointer.
bool hasAddressInUse(const llvm::Function &F);

/// A function leads to those that it calls or names, as it names a parallel
/// region. A call through a pointer leads to all that have its type and whose
/// address is in use.
class Reach {
public:
  explicit Reach(llvm::Module &M);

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
