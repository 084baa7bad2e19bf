// Stands in for ld.lld and clang-nvlink-wrapper at the device link. It has the
// real tool link and optimise the device code, and turns the result into an
// x86-64 shared object, which libomptarget's host plugin loads.

#include "Steps.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace xteam::sim {

static ExitOnError Check("xteam-sim: error: ");

static void runTool(StringRef Name, SmallVector<StringRef> Arguments) {
  const std::string Path = (XTEAM_LLVM_BIN "/" + Name).str();
  Arguments.insert(Arguments.begin(), Path);
  std::string Failure;
  const int Status =
      sys::ExecuteAndWait(Path, Arguments, {}, {}, 0, 0, &Failure);
  if (Status < 0)
    linkError(Path + ": " + Failure);
  if (Status != 0)
    std::exit(Status);
}

static std::string findOutput(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Expanded(Arguments);
  Check(cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
            .expandResponseFiles(Expanded));
  for (size_t I = Expanded.size(); I-- > 1;)
    if (StringRef(Expanded[I - 1]) == "-o")
      return Expanded[I];
  linkError("this linker is for clang to call; use --xteam-sim");
}

static StringSet<> exportsOf(StringRef Library) {
  const auto File = Check(object::ObjectFile::createObjectFile(Library));
  StringSet<> Names;
  for (const object::ELFSymbolRef Symbol :
       cast<object::ELFObjectFileBase>(File.getBinary())
           ->getDynamicSymbolIterators())
    if (!(Check(Symbol.getFlags()) & object::SymbolRef::SF_Undefined))
      Names.insert(Check(Symbol.getName()));
  return Names;
}

/// The code is optimised already, and most runs are shorter than their link, so
/// the quickest code generator wins.
static std::unique_ptr<TargetMachine> makeHostMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  const Triple Host("x86_64-unknown-linux-gnu");
  std::string Failure;
  const Target *X86 = TargetRegistry::lookupTarget(Host, Failure);
  if (!X86)
    linkError("the simulator needs an x86-64 host: " + Failure);
  TargetOptions Options;
  Options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      X86->createTargetMachine(Host, "x86-64-v2", "", Options, Reloc::PIC_,
                               std::nullopt, CodeGenOptLevel::None));
}

static void retarget(Module &M, const TargetMachine &Host, StringRef Engine) {
  finishLowering(M);
  const StackNeeds Stacks = countStacks(M);
  trackAbsentLanes(M);
  addChecks(M);
  trackConvergence(M);
  const SharedLayout Shared = layOutSharedMemory(M);
  addLaunchers(M, Shared, Stacks);
  relocateSharedMemory(Shared);
  bindCalls(M, exportsOf(Engine));
  changeDataLayout(M, Host.createDataLayout());

  M.setTargetTriple(Host.getTargetTriple());
  for (Function &F : M) {
    F.setCallingConv(CallingConv::C);
    F.removeFnAttr("target-cpu");
    F.removeFnAttr("target-features");
  }
  for (Instruction *I : instructionsOf(M))
    if (auto *Call = dyn_cast<CallInst>(I))
      Call->setCallingConv(CallingConv::C);
  if (verifyModule(M, &errs()))
    linkError("the module is not valid for the host");
}

static void emitObject(Module &M, TargetMachine &Host, StringRef Path) {
  std::error_code Failure;
  raw_fd_ostream Stream(Path, Failure);
  if (Failure)
    linkError(Path + ": " + Failure.message());
  legacy::PassManager Passes;
  Host.addPassesToEmitFile(Passes, Stream, nullptr,
                           CodeGenFileType::ObjectFile);
  Passes.run(M);
}

static void linkImage(ArrayRef<const char *> Command) {
  // Each stage replaces the output file with the next form of the image.
  const std::string Output = findOutput(Command);
  const StringRef Tool = sys::path::filename(Command.front());
  SmallVector<StringRef> Arguments(Command.drop_front());
  Arguments.append({"--lto-emit-llvm", "--lto-partitions=1"});
  // Merging the shared variables would hide an overrun of one into the next.
  if (Tool == "ld.lld")
    Arguments.append({"-mllvm", "-amdgpu-enable-lower-module-lds=false"});
  runTool(Tool, Arguments);

  LLVMContext Context;
  SMDiagnostic Failure;
  const std::unique_ptr<Module> M = parseIRFile(Output, Failure, Context);
  if (!M)
    linkError("the simulator needs device code as LLVM bitcode: " +
              Failure.getMessage());

  SmallString<256> Engine(sys::fs::getMainExecutable(Command.front(), &Check));
  sys::path::append(Engine, "..", XTEAM_SIM_ENGINE);
  sys::path::remove_dots(Engine, true);
  const std::unique_ptr<TargetMachine> Host = makeHostMachine();
  retarget(*M, *Host, Engine);
  emitObject(*M, *Host, Output);
  // The program has loaded the engine already, so the image needs no rpath.
  runTool("ld.lld", {"-shared", "-Bsymbolic", "--no-undefined", "--threads=1",
                     "--eh-frame-hdr", "-o", Output, Output, Engine,
                     XTEAM_HOST_LIBRARIES});
}

} // namespace xteam::sim

int main(int Count, const char **Arguments) {
  const llvm::InitLLVM Process(Count, Arguments);
  xteam::sim::linkImage({Arguments, Arguments + Count});
}
