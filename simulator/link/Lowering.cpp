// The linked module stops just short of a GPU's code generator. This makes the
// choices that it would make, where x86's would differ.

#include "Steps.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace xteam::sim {

/// Both vendors fuse a multiply-add, and order the two zeros.
static Intrinsic::ID asOnGPU(Intrinsic::ID Loose) {
  switch (Loose) {
  case Intrinsic::fmuladd:
    return Intrinsic::fma;
  case Intrinsic::minnum:
    return Intrinsic::minimumnum;
  case Intrinsic::maxnum:
    return Intrinsic::maximumnum;
  default:
    return Intrinsic::not_intrinsic;
  }
}

static void lowerInlineAssembly(CallInst &Call) {
  const auto *Assembly = cast<InlineAsm>(Call.getCalledOperand());
  const StringRef Text = Assembly->getAsmString().trim();
  const bool IsOneInstruction = Text.count(';') == 1;
  IRBuilder<> B(&Call);
  if (IsOneInstruction && Text.starts_with("nanosleep.")) {
    B.CreateIntrinsic(Intrinsic::nvvm_nanosleep, B.getInt32(0));
  } else if (IsOneInstruction && Text.starts_with("fence.")) {
    B.CreateFence(AtomicOrdering::SequentiallyConsistent);
  } else if (Text == "atom.acq_rel.gpu.add.u32 $0, [$1], $2;") {
    Call.replaceAllUsesWith(B.CreateAtomicRMW(
        AtomicRMWInst::Add, Call.getArgOperand(0), Call.getArgOperand(1), {},
        AtomicOrdering::AcquireRelease));
  } else if ((IsOneInstruction && Text.starts_with("or.b") &&
              Text.ends_with(" $0, $1, 0;")) ||
             (Text.empty() && Assembly->getConstraintString() == "=r,0")) {
    Call.replaceAllUsesWith(Call.getArgOperand(0));
  } else if (IsOneInstruction && Text.starts_with("prefetch.")) {
    // Only a hint.
  } else if (!Text.empty() || !Call.use_empty()) {
    linkError("the simulator cannot run the inline assembly '" + Text +
              "' in " + Call.getFunction()->getName());
  }
  Call.eraseFromParent();
}

static void lowerReflection(CallInst &Call) {
  unsigned Answer = 0;
  const auto *Question =
      cast<GlobalVariable>(Call.getArgOperand(0)->stripPointerCasts());
  if (cast<ConstantDataArray>(Question->getInitializer())->getAsCString() ==
      "__CUDA_ARCH")
    Call.getFunction()
        ->getFnAttribute("target-cpu")
        .getValueAsString()
        .drop_until(isDigit)
        .take_while(isDigit)
        .getAsInteger(10, Answer);
  Call.replaceAllUsesWith(ConstantInt::get(Call.getType(), Answer * 10));
  Call.eraseFromParent();
}

static void lowerCall(CallInst &Call) {
  if (Call.isInlineAsm())
    return lowerInlineAssembly(Call);
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return;
  if (Callee->getIntrinsicID() == Intrinsic::nvvm_reflect ||
      Callee->getName() == "__nvvm_reflect")
    return lowerReflection(Call);
  if (const Intrinsic::ID Exact = asOnGPU(Callee->getIntrinsicID()))
    Call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
        Call.getModule(), Exact, Call.getType()));
}

void finishLowering(Module &M) {
  ModuleAnalysisManager Analyses;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(M, Analyses);

  // On AMD these call the host through a server that only GPU plugins run. The
  // engine has its own.
  for (const char *Name : {"printf", "__assertfail"})
    if (Function *F = M.getFunction(Name); F && M.getTargetTriple().isAMDGPU())
      F->deleteBody();

  // ROCm's device libraries would define it.
  if (GlobalVariable *Version = M.getNamedGlobal("__oclc_ABI_version"))
    if (Version->isDeclaration())
      Version->setInitializer(ConstantInt::get(Version->getValueType(), 600));

  for (Instruction *I : instructionsOf(M))
    if (auto *Call = dyn_cast<CallInst>(I))
      lowerCall(*Call);
  for (Function &F : M)
    if (!F.isDeclaration())
      removeUnreachableBlocks(F);

  // The later steps then find every use of a variable in an instruction.
  removeFromUsedLists(M, [](Constant *) { return true; });
  SmallVector<Constant *> Variables;
  append_range(Variables, make_pointer_range(M.globals()));
  convertUsersOfConstantsToInstructions(Variables);
}

} // namespace xteam::sim
