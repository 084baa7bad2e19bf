#include "reduce/support/TeamCode.h"

#include "frontend/Marks.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Flow.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

SmallVector<Function *> findTeamCode(Function &Kernel) {
  SmallVector<Function *> Parts = {&Kernel};
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    for (CallInst *Call : callsTo(*Parts[Next], Kernel.getName()))
      if (const StringRef Name = calleeName(*Call);
          Name.ends_with("_omp_outlined") || Name.ends_with("_debug__"))
        Parts.push_back(Call->getCalledFunction());
  return Parts;
}

bool isVariable(const Instruction &I) {
  return isa<AllocaInst>(I) || calleeName(I) == "__kmpc_alloc_shared";
}

SmallVector<Value *> findTalkedThrough(Function &Kernel) {
  SmallVector<Value *> Variables;
  if (!getAssumptions(Kernel).contains(frontend::ThreadsTalk))
    return Variables;
  for (Function *Part : findTeamCode(Kernel))
    for (Instruction &I : make_filter_range(instructions(Part), isVariable))
      if (const Flow Address = followAddress(I);
          (Address.ReadAtomically ||
           (Address.WrittenInRegion && isa<AllocaInst>(I))) &&
          !Address.ReducedByTeams)
        Variables.push_back(&I);
  return Variables;
}

} // namespace xteam
