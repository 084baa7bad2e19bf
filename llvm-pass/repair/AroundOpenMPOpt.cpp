// Keeps OpenMPOpt from two conclusions about values that do not hold.

#include "repair/Repair.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

static constexpr StringLiteral Temporary = "xteam.temporary";

/// OpenMPOpt takes a value that an earlier call of a function stored for the
/// present call's. In `*least < x ? *least : x` it then compares `x` with
/// itself, and with the identity, and folds the test. It does not follow a
/// choice among several values through a `freeze`.
static void freezeComparedValues(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<CmpInst>(I) || any_of(I.operands(), [](const Value *Side) {
          return isa<Constant>(Side) || Side->getType()->isPtrOrPtrVectorTy();
        }))
      continue;
    for (Use &Side : I.operands()) {
      auto *Frozen = cast<Instruction>(IRBuilder<>(&I).CreateFreeze(Side));
      Frozen->setMetadata(Temporary, MDNode::get(F.getContext(), {}));
      Side.set(Frozen);
    }
  }
}

static void thawComparedValues(Function &F) {
  const unsigned Kind = F.getContext().getMDKindID(Temporary);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!I.hasMetadata(Kind))
      continue;
    I.replaceAllUsesWith(I.getOperand(0));
    I.eraseFromParent();
  }
}

/// Where all callers pass a function a pointer to the stack, OpenMPOpt has it
/// access that memory as private. MemCpyOpt may later pass it the global memory
/// from which that variable was copied. So these accesses are made generic
/// again. They become private once more if the function is inlined.
static void makeAccessesGeneric(Function &F) {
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

/// Empty unless `Pass` is OpenMPOpt, on device code.
static SmallVector<Function *> functionsOf(StringRef Pass, const Any &Unit) {
  SmallVector<Function *> Functions;
  if (Pass == OpenMPOptPass::name())
    for (const Function &F : *any_cast<const Module *>(Unit))
      Functions.push_back(const_cast<Function *>(&F));
  if (Pass == OpenMPOptCGSCCPass::name())
    for (auto &Node : *any_cast<const LazyCallGraph::SCC *>(Unit))
      Functions.push_back(&Node.getFunction());
  if (!Functions.empty() && !omp::isOpenMPDevice(*Functions[0]->getParent()))
    Functions.clear();
  return Functions;
}

// The pipelines have no extension points around each run of OpenMPOpt.
void xteam::repair::doubtOpenMPOpt(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, const Any &Unit) {
        for (Function *F : functionsOf(Pass, Unit))
          freezeComparedValues(*F);
      });
  Callbacks.registerAfterPassCallback(
      [](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        for (Function *F : functionsOf(Pass, Unit)) {
          thawComparedValues(*F);
          makeAccessesGeneric(*F);
        }
      });
}
