// Where all callers pass a function a pointer to the stack, OpenMPOpt has it
// access that memory as private. MemCpyOpt may later pass it the global memory
// from which that variable was copied. So these accesses are made generic
// again. They become private once more if the function is inlined.

#include "repair/Repair.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

static void makeAccessesGeneric(Function &F) {
  if (!omp::isOpenMPDevice(*F.getParent()))
    return;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    Use &Address = I.getOperandUse(isa<StoreInst>(I));
    auto *Cast = dyn_cast<AddrSpaceCastInst>(Address);
    // AMD's private memory has the same number.
    if (Cast && Cast->getDestAddressSpace() == NVPTXAS::ADDRESS_SPACE_LOCAL &&
        !isa<AllocaInst>(getUnderlyingObject(Cast)))
      Address.set(Cast->getPointerOperand());
  }
}

// The pipelines have no extension points after each run of OpenMPOpt.
void xteam::repair::doubtStackPointers(
    PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerAfterPassCallback(
      [](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (Pass == OpenMPOptPass::name())
          for (const Function &F : *any_cast<const Module *>(Unit))
            makeAccessesGeneric(const_cast<Function &>(F));
        if (Pass == OpenMPOptCGSCCPass::name())
          for (auto &Node : *any_cast<const LazyCallGraph::SCC *>(Unit))
            makeAccessesGeneric(Node.getFunction());
      });
}
