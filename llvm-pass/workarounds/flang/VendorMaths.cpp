// Flang leaves calls of maths functions that no GPU's back end can compile.
// This turns them into the vendor's, after the intrinsics have been simplified
// and before they are vectorised.

#include "LLVM.h"
#include "workarounds/Workarounds.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

namespace xteam::workarounds {

static cl::list<std::string>
    Libraries("xteam-maths-library", cl::value_desc("file"),
              cl::desc("Link this bitcode into flang's device code"));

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

void useVendorMaths(Module &M) {
  bool UsesAny = false;
  for (Function &F : make_early_inc_range(M))
    if (const std::string Name = vendorName(F); !Name.empty()) {
      F.replaceAllUsesWith(
          M.getOrInsertFunction(Name, F.getFunctionType()).getCallee());
      F.eraseFromParent();
      UsesAny = true;
    }
  if (UsesAny)
    for (StringRef File : Libraries)
      linkLibrary(M, File);
}

} // namespace xteam::workarounds
