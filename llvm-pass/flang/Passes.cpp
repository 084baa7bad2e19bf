#include "flang/Passes.h"

#include "reduce/support/Calls.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace xteam::flang {

static cl::list<std::string>
    Libraries("xteam-maths-library", cl::value_desc("file"),
              cl::desc("Link this bitcode into flang's device code"));

bool isFromFlang(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Producer) {
           return cast<MDString>(Producer->getOperand(0))
               ->getString()
               .contains("flang version");
         });
}

static bool isFlangDeviceCode(const Module &M) {
  return M.getTargetTriple().isGPU() && isFromFlang(M);
}

PreservedAnalyses CountMapChangesPass::run(Module &M, ModuleAnalysisManager &) {
  // The host's code is compiled twice. Only the second time, with the device's
  // code in it, can launches be redirected.
  if (!isFromFlang(M) || none_of(M.globals(), [](const GlobalVariable &Global) {
        return Global.getSection() == ".llvm.offloading";
      }))
    return PreservedAnalyses::all();
  for (Function &F : M)
    for (const StringRef Prefix :
         {"__tgt_target_data_begin", "__tgt_target_data_update",
          "__tgt_target_kernel"})
      for (CallInst *Call : callsTo(F, Prefix)) {
        IRBuilder<> B(Call);
        B.CreateAtomicRMW(
            AtomicRMWInst::Add,
            M.getOrInsertGlobal("__xteam_map_changes", B.getInt64Ty()),
            B.getInt64(1), Align(8), AtomicOrdering::SequentiallyConsistent);
      }
  return PreservedAnalyses::none();
}

PreservedAnalyses MendDebugLocationsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  if (!isFlangDeviceCode(M))
    return PreservedAnalyses::all();
  for (Function &F : M) {
    DISubprogram *Own = F.getSubprogram();
    auto IsForeign = [&](const DebugLoc &Place) {
      return Place && Place->getInlinedAtScope()->getSubprogram() != Own;
    };
    for (Instruction &I : instructions(F)) {
      for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange()))
        if (IsForeign(Record.getDebugLoc()))
          Record.eraseFromParent();
      if (const DebugLoc &Place = I.getDebugLoc(); IsForeign(Place))
        I.setDebugLoc(Own ? DILocation::get(M.getContext(), Place.getLine(),
                                            Place.getCol(), Own)
                          : nullptr);
    }
  }
  return PreservedAnalyses::none();
}

/// The vendor's name for a maths intrinsic or C function; empty for others.
static std::string vendorName(const Function &F) {
  static constexpr StringLiteral Functions[] = {
      "acos",  "acosh",  "asin", "asinh", "atan", "atan2", "atanh",  "cbrt",
      "cos",   "cosh",   "erf",  "erfc",  "exp",  "exp10", "exp2",   "expm1",
      "fmod",  "hypot",  "j0",   "j1",    "jn",   "ldexp", "lgamma", "log",
      "log10", "log1p",  "log2", "pow",   "powi", "sin",   "sinh",   "tan",
      "tanh",  "tgamma", "y0",   "y1",    "yn"};
  const bool IsFloat = F.getReturnType()->isFloatTy();
  if (!F.isDeclaration() || !(IsFloat || F.getReturnType()->isDoubleTy()) ||
      any_of(F.args(), [](const Argument &Parameter) {
        Type *Kind = Parameter.getType();
        return !Kind->isFloatingPointTy() && !Kind->isIntegerTy(32);
      }))
    return "";
  // For AMDGPU, flang leaves only the intrinsics that the back end has.
  const bool IsAmd = F.getParent()->getTargetTriple().isAMDGCN();
  if (IsAmd && F.isIntrinsic())
    return "";
  StringRef Name = F.getName();
  if (Name.consume_front("llvm."))
    Name = Name.split('.').first;
  else if (IsFloat && !Name.consume_back("f"))
    return "";
  if (!is_contained(Functions, Name))
    return "";
  if (IsAmd)
    return ("__ocml_" + Name + (IsFloat ? "_f32" : "_f64")).str();
  return ("__nv_" + Name + (IsFloat ? "f" : "")).str();
}

static void linkLibrary(Module &M, StringRef File) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Library =
      getLazyIRFileModule(File, Problem, M.getContext());
  if (!Library) {
    M.getContext().emitError(File + ": " + Problem.getMessage());
    return;
  }
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  Linker::linkModules(M, std::move(Library), Linker::LinkOnlyNeeded,
                      [](Module &Linked, const StringSet<> &Added) {
                        internalizeModule(Linked, [&](const GlobalValue &G) {
                          return !Added.contains(G.getName());
                        });
                      });
}

PreservedAnalyses UseVendorMathsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isFlangDeviceCode(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Function &F : make_early_inc_range(M))
    if (const std::string Name = vendorName(F); !Name.empty()) {
      F.replaceAllUsesWith(
          M.getOrInsertFunction(Name, F.getFunctionType()).getCallee());
      F.eraseFromParent();
      Changed = true;
    }
  if (!Changed)
    return PreservedAnalyses::all();
  for (StringRef File : Libraries)
    linkLibrary(M, File);
  return PreservedAnalyses::none();
}

PreservedAnalyses ReportRuntimeCallsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  if (!isFlangDeviceCode(M))
    return PreservedAnalyses::all();
  for (Function &F : M) {
    if (!F.isDeclaration() || !F.getName().starts_with("_FortranA"))
      continue;
    for (User *Use : F.users())
      if (auto *Call = dyn_cast<Instruction>(Use)) {
        M.getContext().emitError(
            "the device code in '" + Call->getFunction()->getName() +
            "' needs " + F.getName() +
            " from the Fortran runtime, which LLVM's packages lack for GPUs; "
            "write the operation as a loop or an expression, or move it out "
            "of the target region");
        break;
      }
  }
  return PreservedAnalyses::all();
}

} // namespace xteam::flang
